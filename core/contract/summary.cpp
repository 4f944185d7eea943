#include "contract/summary.h"

#include "base/format.h"

#include <span>

namespace calibrant {
namespace {

using format::amount;
using format::counted;

std::string listed(const FieldTexts& texts, std::span<const TermField> fields) {
    std::vector<std::string> parts;
    for (const TermField& field : fields) {
        if (const auto found = texts.find(field.key); found != texts.end()) {
            parts.push_back(std::string(field.label) + ": " + found->second);
        }
    }
    return join(parts, " · ");
}

std::string describeScope(const Scope& scope) {
    return listed(scope.names, kScopeFields) + " · Outcome known after " +
           counted(static_cast<double>(scope.horizonDays.value_or(0)), "day");
}

std::string describeCosts(const CostTable& costs) {
    std::vector<std::string> parts;
    const auto add = [&](const std::string& name, const Price& price) {
        parts.push_back(name + " costs " + format::exact(price.ifEvent) + " if the event happens and " +
                        format::exact(price.ifNoEvent) + " if not");
    };
    for (const Action& action : costs.actions) {
        add(action.name, action.price);
    }
    if (costs.hold) {
        add("holding", *costs.hold);
    }
    return "Table " + costs.version + (costs.unit.empty() ? "" : ", in " + costs.unit) + ": " + join(parts, "; ") + ".";
}

std::string describeThreshold(const Contract& contract, const CostTable& costs) {
    const Report& report = contract.report;
    const Rule& rule = contract.terms.rule;
    std::string text = "From " + describeSource(rule.source) + (rule.reason.empty() ? "" : " (" + rule.reason + ")") +
                       ". On this cohort it costs " + amount(report.totalCost(costs));
    if (rule.source != Source::CostModel) {
        text += "; the cost model's threshold costs " + amount(report.costModelCost(costs));
    }
    return text + "; the least possible is " + amount(report.minimumCost(costs)) + ".";
}

std::string describeRanges(const CostTable& costs, const WorstCase& worst) {
    std::vector<std::string> parts;
    for (const Action& action : costs.actions) {
        for (const auto& [range, outcome] : {std::pair(action.eventRange, " if the event happens "),
                                             {action.noEventRange, " if there is no event "}}) {
            if (range) {
                parts.push_back(action.name + outcome + format::interval(*range, format::exact));
            }
        }
    }
    return "Uncertain: " + join(parts, "; ") + ". At worst the avoidable cost is " + amount(worst.avoidableCost) +
           ", of a total of " + amount(worst.totalCost) + ".";
}

std::string describeHolds(const Report& report) {
    std::vector<std::string> ranges;
    if (report.bins.front().lower > 0) {
        ranges.push_back("below " + format::edge(report.bins.front().lower));
    }
    for (const Bin& bin : report.bins) {
        if (bin.status == BinStatus::Held) {
            ranges.push_back(bin.lower == 0 && !bin.isLast ? "below " + format::edge(bin.upper) : "in " + bin.label());
        }
    }
    if (report.bins.back().upper < 1) {
        ranges.push_back("above " + format::edge(report.bins.back().upper));
    }
    if (ranges.empty()) {
        return "No range of scores is held.";
    }
    return "Scores " + join(ranges) + " get no decision: " + counted(report.held.rows, "row") + ", " +
           format::percent(report.held.weight() / report.all.weight()) + " of the cohort.";
}

std::string describeEvidence(const Contract& contract) {
    const Report& report = contract.report;
    std::string text =
        contract.cohortName + ": " + counted(report.all.rows, "row") + " with " + counted(report.all.events, "event");
    if (const auto& window = contract.terms.scope.window) {
        text += ", from " + toText(window->from) + " to " + toText(window->to);
    }
    text += ". Brier score " + format::probability(report.metrics.brier.value) + ".";
    if (contract.skipped > 0) {
        text += " Skipped: " + counted(contract.skipped, "bad row") + ".";
    }
    if (const std::int64_t digits = contract.reading.scoreDigits; digits > 0) {
        text += " A query rounded the scores down to " + std::to_string(digits) + " significant digits.";
    }
    if (!contract.reading.where.empty()) {
        text += " Only rows where " + join(contract.reading.where, " and ") + ".";
    }
    return text;
}

std::string describeLoosenedGates(const Gates& gates) {
    std::vector<std::string> parts;
    for (const GateLimit& limit : kGateLimits) {
        if (limit.isLooserThanDefault(gates)) {
            parts.push_back(std::string(limit.label) + ": " + amount(gates.*limit.value) + " instead of " +
                            amount(Gates{}.*limit.value) + ".");
        }
    }
    return parts.empty() ? "None." : join(parts, " ");
}

std::string describeAttestations(const Terms& terms) {
    std::vector<std::string> parts;
    for (const TermField& attestation : kAttestations) {
        if (terms.attest.contains(attestation.key)) {
            parts.push_back(std::string(attestation.label) + ".");
        }
    }
    return join(parts, " ");
}

} // namespace

std::string describeCalibrator(const Calibrator& calibrator) {
    return kMethodNames(calibrator.map.method) + ", fitted on " + counted(calibrator.fitRows, "row") +
           (calibrator.fitShare > 0 ? " set aside from this cohort" : " of " + calibrator.fitName) + ".";
}

std::string describeSource(Source source) {
    constexpr Names<Source, 6> phrases{
        {"the cost model", "the cohort minimum", "a regulation", "an experiment", "a choice by hand", "the capacity"}};
    return phrases(source);
}

std::string describeRule(const Terms& resolved) {
    if (!resolved.costs) {
        return "No costs are declared.";
    }
    const std::vector<Action>& actions = resolved.costs->actions;
    const std::string comparison = resolved.rule.tie == Tie::Upper ? "at least " : "above ";
    std::string text;
    for (std::size_t i = actions.size() - 1; i > 0; --i) {
        const double threshold = resolved.rule.thresholds[i - 1];
        if (threshold <= 1) {
            text += actions[i].name + " when the probability is " + comparison +
                    format::exact(format::significant(std::max(0.0, threshold), 6)) + ", otherwise ";
        }
    }
    return (text.empty() ? "Always " : text) + actions[0].name + ".";
}

std::vector<SummaryLine> summarize(const Contract& contract) {
    const Terms& terms = contract.terms;
    const auto& groups = terms.groups;
    std::vector<SummaryLine> lines{
        {"Policy", terms.policy + ", version " + std::to_string(contract.version)},
        {"Decision", groups ? "By " + groups->column + ", as below. Any other group is held." : describeRule(terms)}};
    if (const auto& capacity = terms.capacity) {
        lines.push_back({"Capacity", "At most " + amount(capacity->limit) + " of a batch of about " +
                                         amount(capacity->batchSize) + " get " + capacity->action +
                                         ": those for whom it saves most."});
    }
    auto member = contract.report.members.begin();
    for (const auto& [name, own] : groups ? partsOf(terms) : decltype(partsOf(terms))()) {
        lines.push_back({"Group " + name,
                         describeRule(own) + ' ' + describeCosts(own.costs.value()) + ' ' + describeHolds(*member++)});
    }
    const Report& report = contract.report;
    lines.push_back({"Held", groups
                                 ? counted(report.held.rows, "row") + ", " +
                                       format::percent(report.held.weight() / report.all.weight()) + " of the cohort."
                                 : describeHolds(report)});
    lines.push_back({"Valid", "From " + toMinute(contract.notBefore) + " until " + toMinute(contract.expires) + "."});
    if (terms.costs) {
        lines.push_back({"Costs", describeCosts(*terms.costs) +
                                      (report.worstCase ? ' ' + describeRanges(*terms.costs, *report.worstCase) : "")});
        lines.push_back({"Threshold", describeThreshold(contract, *terms.costs)});
    }
    if (terms.auditShare > 0) {
        lines.push_back({"Audit", "The outcome of " + format::percent(terms.auditShare) +
                                      " of cases is collected whatever the action."});
    }
    if (contract.calibrator) {
        lines.push_back({"Calibrator", describeCalibrator(*contract.calibrator)});
    }
    lines.insert(lines.end(), {{"Evidence", describeEvidence(contract)},
                               {"Loosened checks", describeLoosenedGates(terms.gates)},
                               {"Scope", describeScope(terms.scope)},
                               {"Owners", listed(terms.owners, kOwnerFields)},
                               {"Attested", describeAttestations(terms)}});
    if (!terms.notes.empty()) {
        lines.push_back({"Notes", terms.notes});
    }
    if (!contract.supersedes.empty()) {
        lines.push_back({"Replaces", "Version " + std::to_string(contract.version - 1) + ", " + contract.supersedes});
    }
    return lines;
}

} // namespace calibrant
