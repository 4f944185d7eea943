#include "contract/summary.h"

#include "base/format.h"
#include "policy/cutoffs.h"
#include "policy/decision.h"
#include "policy/private_filters.h"
#include "policy/verdict.h"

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
    const std::string names = listed(scope.names, kScopeFields);
    return names + (names.empty() ? "" : " · ") +
           (scope.horizonDays ? "Outcome known after " + counted(static_cast<double>(*scope.horizonDays), "day")
                              : "Days until the outcome is known: not stated");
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
    return (costs.version.empty() ? "A table with no version yet" : "Table " + costs.version) +
           (costs.unit.empty() ? "" : ", in " + costs.unit) + ": " + join(parts, "; ") + ".";
}

std::string describeThreshold(const Contract& contract) {
    const Report& report = contract.report;
    const ResolvedRule& rule = contract.terms.rule;
    const Bill bill = report.bill(contract.terms);
    std::string text = "From " + describeSource(rule.source) + (rule.reason.empty() ? "" : " (" + rule.reason + ")") +
                       ". On this cohort it costs " + amount(bill.total());
    if (!rule.followsCosts()) {
        text += "; the cost model's threshold costs " + amount(bill.costModelTotal);
    }
    // A contract of version 1 took its minimum without the limit.
    const char* room = contract.terms.gates.version == 1 ? " with no limit" : " within the limit";
    return text + "; the cheapest in hindsight" + (contract.terms.capacity ? room : "") + " costs " +
           amount(bill.minimumTotal) + ".";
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
    std::string text = counted(report.all.rows, "row") + " with " + counted(report.all.events, "event");
    if (const auto& window = contract.terms.scope.window) {
        text += ", from " + toText(window->from) + " to " + toText(window->to);
    }
    text += ". Brier score " + format::probability(report.metrics.brier.value) + ".";
    if (contract.skipped > 0) {
        text += " Skipped: " + counted(contract.skipped, "bad row") + ".";
    }
    return text;
}

std::string describeScore(const ImportSettings& settings) {
    constexpr Names<Scale, 4> scales{{"probabilities", "percentages", "log-odds", "raw scores"}};
    const char* reversed = settings.scale == Scale::Raw ? " that fall as the risk rises" : " of no event";
    return "Scores from " + inQuotes(settings.score) + ", as " + scales(settings.scale) +
           (settings.reverse ? reversed : "") + ".";
}

std::string describeOutcome(const ImportSettings& settings) {
    if (!settings.count.empty()) {
        return "Each row counts the cases in " + inQuotes(settings.count) + " and their events in " +
               inQuotes(settings.events) + ".";
    }
    return "Outcomes from " + inQuotes(settings.label) + ", where " +
           (settings.positive.empty() ? "1, true or yes" : inQuotes(settings.positive)) + " is the event" +
           (settings.negative.empty() ? "." : " and " + inQuotes(settings.negative) + " is not.");
}

std::string describeLoosenedGates(const Gates& gates) {
    std::vector<std::string> parts;
    for (const GateLimit& limit : kGateLimits) {
        if (limit.isLooserThanDefault(gates)) {
            parts.push_back(std::string(limit.label) + ": " +
                            (std::isinf(gates.*limit.value) ? "no limit" : format::exact(gates.*limit.value)) +
                            " instead of " + format::exact(gates.defaults().*limit.value) + ".");
        }
    }
    return parts.empty() ? "None." : join(parts, " ");
}

std::string describeSlices(const Contract& contract, const SliceFindings& found) {
    const SliceAnswers& answers = contract.terms.slices;
    std::vector<std::string> parts{
        found.columnsSearched == 0
            ? "The cohort has no other column to search."
            : "A search of " + counted(found.columnsSearched, "other column") + " found " +
                  (found.slices.empty() ? "none." : amount(static_cast<double>(found.slices.size())) + '.')};
    for (const Slice& slice : found.slices) {
        const auto reason = answers.accepted.find(slice.description);
        parts.push_back(describeSlice(slice, contract.report, &contract.terms) +
                        (reason != answers.accepted.end() ? "; ACCEPTED because: " + reason->second : "") + '.');
    }
    if (!answers.afterOutcome.empty()) {
        parts.push_back("Left out as known only after the outcome: " +
                        join({answers.afterOutcome.begin(), answers.afterOutcome.end()}) + '.');
    }
    return join(parts, " ");
}

std::string describeAttestations(const Declarations& terms) {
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
    constexpr Names<Source, 6> phrases{{"the cost model", "the cohort minimum", "a regulation", "an experiment",
                                        "a choice by hand", "the cost model within the limit"}};
    return phrases(source);
}

std::string describeImport(const std::string& fileName, const ImportSettings& settings) {
    const ImportSettings shown = withoutPrivateValues(settings);
    std::vector<std::string> parts{printable(fileName) +
                                       (shown.sheet.empty() ? "" : ", sheet " + inQuotes(shown.sheet)) + ".",
                                   describeScore(shown), describeOutcome(shown)};
    if (!shown.id.empty() && shown.id[0] != kNoId) {
        parts.push_back("Ids from " + quotedList(shown.id) + ".");
    }
    for (const auto& [role, column] : {std::pair("Entities", shown.entity),
                                       {"Dates", shown.time},
                                       {"Weights", shown.weight},
                                       {"Groups", shown.by}}) {
        if (!column.empty()) {
            parts.push_back(role + (" from " + inQuotes(column)) + ".");
        }
    }
    if (shown.scoreDigits > 0) {
        parts.push_back("A query rounded the scores down to " + std::to_string(shown.scoreDigits) +
                        " significant digits.");
    }
    std::vector<std::string> filters = shown.queryWhere;
    filters.insert(filters.end(), shown.where.begin(), shown.where.end());
    parts.push_back(filters.empty() ? (shown.scoreDigits > 0 ? "Its result records no filter." : "No filter.")
                                    : "Only rows where " + printable(join(filters, " and ")) + ".");
    if (shown.onePerEntity) {
        parts.emplace_back("One row of each entity.");
    }
    return join(parts, " ");
}

std::string describeFallback(const ResolvedPolicy& policy) {
    if (policy.hasGroups()) {
        return "the next cheapest action for its group";
    }
    const CapacityRule capacityRule(policy);
    const Interval range = limitedRangeOf(policy);
    CostTable ends;
    ends.actions = {policy.costs.actions[capacityRule.nextBest(range.low)],
                    policy.costs.actions[capacityRule.nextBest(range.high)]};
    const auto& [lower, upper] = std::tie(ends.actions[0].name, ends.actions[1].name);
    return lower == upper
               ? lower
               : lower + " under " + format::probability(ends.thresholds()[0]) + ", and " + upper + " from there";
}

std::string describeLimit(const ResolvedPolicy& policy, const Report& report) {
    const Capacity& capacity = policy.capacity.value();
    const Allocation& allocation = report.allocation.value();
    std::string text = "At most " + amount(capacity.limit) + " of a batch of about " + amount(capacity.batchSize) +
                       " get " + capacity.action + ": those for whom it saves most. A case that wins no slot gets " +
                       describeFallback(policy) + ". ";
    if (!allocation.binds()) {
        return text + "On this cohort there is room for all; in a busier batch the cut-offs close in.";
    }
    text += "On this cohort the limit turns away " + counted(allocation.turnedAway, "case") +
            ", and the cut-offs stated are those that it leads to";
    if (allocation.marginalShare > 0) {
        text += ", with a slot for " + format::percent(allocation.marginalShare) + " of the cases just at the edge";
    }
    text += ". In service they move with each batch";
    if (policy.hasGroups()) {
        return text + ".";
    }
    return text + "; with room for all, " + capacity.action + " would cover " +
           format::interval(limitedRangeOf(policy), format::probability) + ".";
}

std::string describeRule(const ResolvedPolicy& policy, const Report& report) {

    const std::vector<Action>& actions = policy.costs.actions;

    std::string text;
    for (std::size_t i = actions.size() - 1; i > 0; --i) {
        const double threshold = report.cutoffs[i - 1];
        const bool hasNoRange = i < report.cutoffs.size() && report.cutoffs[i] <= threshold;
        if (threshold <= 1 && !hasNoRange) {
            text += actions[i].name + " when the probability is " +
                    (startsAbove(policy, report, i - 1) ? "above " : "at least ") +
                    format::exact(format::significant(std::max(0.0, threshold), 6)) + ", otherwise ";
        }
    }
    return (text.empty() ? "Always " : text) + actions[0].name + ".";
}

std::vector<SummaryLine> summarize(const Contract& contract) {
    const ResolvedPolicy& terms = contract.terms;
    std::vector<SummaryLine> lines{{"Policy", terms.policyName + ", version " + std::to_string(contract.version),
                                    SummaryLine::Topic::VersionAndDates},
                                   {"Decision", terms.hasGroups()
                                                    ? "By " + terms.groupColumn + ", as below. Any other group is held."
                                                    : describeRule(terms, contract.report)}};
    if (terms.capacity) {
        lines.push_back({"Capacity", describeLimit(terms, contract.report), SummaryLine::Topic::Capacity});
    }
    auto member = contract.report.members.begin();
    for (const ResolvedPolicy& own : terms.members) {
        const Report& figures = *member++;
        lines.push_back({"Group " + own.group,
                         describeRule(own, figures) + ' ' + describeCosts(own.costs) + ' ' + describeHolds(figures)});
    }
    const Report& report = contract.report;
    lines.push_back({"Held", terms.hasGroups()
                                 ? counted(report.held.rows, "row") + ", " +
                                       format::percent(report.held.weight() / report.all.weight()) + " of the cohort."
                                 : describeHolds(report)});
    lines.push_back({"Valid", "From " + toMinute(contract.notBefore) + " until " + toMinute(contract.expires) + ".",
                     SummaryLine::Topic::VersionAndDates});
    lines.push_back({"Costs", describeCosts(terms.costs) +
                                  (report.worstCase ? ' ' + describeRanges(terms.costs, *report.worstCase) : "")});
    lines.push_back({"Threshold", describeThreshold(contract)});
    if (terms.auditShare > 0) {
        lines.push_back({"Audit", "The outcome of " + format::percent(terms.auditShare) +
                                      " of cases is collected whatever the action."});
    }
    if (contract.calibrator) {
        lines.push_back({"Calibrator", describeCalibrator(*contract.calibrator)});
    }
    const Qualification qualification = qualify(report, terms, contract.notBefore);
    lines.push_back({"Verdict", titleOf(qualification.verdict()) + ". " + describeVerdict(qualification, terms),
                     SummaryLine::Topic::Verdict});
    if (report.slices) {
        lines.push_back({"Hidden slices", describeSlices(contract, *report.slices)});
    }
    lines.insert(lines.end(), {{"Evidence", describeEvidence(contract)},
                               {"Read from", describeImport(contract.cohortName, contract.settings)},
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
