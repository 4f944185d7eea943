#include "cli/report_text.h"

#include "base/format.h"
#include "cli/text_table.h"
#include "insight/advice.h"
#include "insight/cost_questions.h"
#include "insight/sampling_noise.h"
#include "insight/sensitivity.h"
#include "policy/cutoffs.h"
#include "policy/report_json.h"

#include <ostream>

namespace calibrant::cli {
namespace {

using format::amount;
using format::counted;
using format::probability;
using Rows = std::vector<std::vector<std::string>>;

void printVerdict(std::ostream& out, const Qualification& qualification) {
    out << (qualification.qualified() ? "\nQualified: no gate fails.\n" : "\nNot qualified.\n");
    for (const Failure& failure : qualification.failures) {
        out << "  [" << kGateNames(failure.gate) << "] " << failure.finding << "\n    " << failure.remedy << '\n';
    }
    std::vector<std::string> unchecked;
    std::ranges::transform(qualification.unchecked, std::back_inserter(unchecked), kGateNames);
    if (!unchecked.empty()) {
        out << "  Unchecked, for want of input or of rows to judge: " << join(unchecked) << ".\n";
    }
}

void printBins(std::ostream& out, const Analysis& analysis) {
    const Report& report = analysis.report;
    Rows rows{{"#", "Bin", "Rows", "Events", "Predicted", "Observed", "95% interval", "Gap", "Status"}};
    for (const Bin& bin : report.bins) {
        rows.push_back({std::to_string(rows.size() - 1), bin.label(), amount(bin.sums.rows), amount(bin.sums.events),
                        probability(bin.sums.meanScore()), probability(bin.sums.eventRate()),
                        format::interval(bin.interval, probability), probability(bin.sums.gap()),
                        kBinStatusNames(bin.status)});
    }
    out << "\nBins\n";
    printTable(out, "rlrrrrrrl", rows);
    for (const Bin& bin : report.bins) {
        if (const auto needs = needsOf(bin, analysis)) {
            out << "  " << bin.label() << " is " << kBinStatusNames(bin.status) << ". " << describe(*needs, bin)
                << '\n';
        }
    }
}

void printMetrics(std::ostream& out, const Metrics& metrics) {
    for (std::size_t kind = 0; kind < kMetricKindTitles.size(); ++kind) {
        Rows rows;
        for (const MetricField& field : kMetricFields) {
            if (static_cast<std::size_t>(field.kind) == kind) {
                rows.push_back(
                    {std::string(field.label), describeFigure(metrics, field), explainFigure(metrics, field)});
            }
        }
        out << '\n' << kMetricKindTitles.at(kind) << '\n';
        printTable(out, "lll", rows);
    }
}

void printPolicy(std::ostream& out, const Analysis& analysis, const CostTable& costs) {
    const Report& report = analysis.report;
    const Bill bill = report.bill(costs);
    out << "\nPolicy, from " << describeSource(analysis.terms.rule.source) << ": "
        << (analysis.terms.groups ? "by group." : printable(describeRule(analysis.terms, report))) << '\n';
    for (const auto& [name, terms] : analysis.terms.groups ? partsOf(analysis.terms) : decltype(partsOf({}))()) {
        out << "  "
            << printable(name + ": " + describeRule(terms, report.members.at(memberIndex(analysis.terms, name))))
            << '\n';
    }
    if (analysis.terms.capacity) {
        out << "  " << printable(describeLimit(analysis.terms, report)) << '\n';
    }
    Rows rows{{"Action", "Rows", "Events", "Non-events", costs.unit.empty() ? "Cost" : "Cost (" + costs.unit + ")"}};
    const auto add = [&](const std::string& name, const Sums& sums, double cost) {
        rows.push_back({name, amount(sums.rows), amount(sums.events), amount(sums.nonEvents()), amount(cost)});
    };
    for (std::size_t i = 0; i < costs.actions.size(); ++i) {
        add(costs.actions[i].name, report.actions()[i], bill.actions[i].ifEvent + bill.actions[i].ifNoEvent);
    }
    if (report.held.rows > 0) {
        add("hold", report.held, bill.held);
    }
    add("Total", report.all, report.totalCost(costs));
    printTable(out, "lrrrr", rows);
    out << '\n';
    const auto at = [&](const std::vector<double>& thresholds) {
        return analysis.terms.groups ? "at each group's own" : "at threshold " + describeThresholds(thresholds);
    };
    const std::string room = report.allocation ? ", within the limit" : "";
    printTable(out, "lrl",
               {{"Cost model", amount(bill.costModelTotal), at(costModelCutoffs(analysis.terms, report)) + room},
                {"Cohort minimum", amount(report.minimumCost(costs)), at(report.minimum.thresholds) + room},
                {"Avoidable cost", amount(report.avoidableCost(costs))}});
    if (const auto& allocation = report.allocation) {
        out << "  With no limit, the policy would cost " << amount(bill.unlimitedTotal) << ". One more slot is worth "
            << amount(allocation->slotValue) << ".\n";
    }
    if (const auto& worst = report.worstCase) {
        out << "  Within the costs' ranges, the avoidable cost is at worst " << amount(worst->avoidableCost) << ".\n";
    }
    out << "  " << describeOrigin(analysis) << '\n';
    for (const std::string& remark : remarksOnCosts(analysis)) {
        out << "  " << remark << '\n';
    }
}

} // namespace

void printGroups(std::ostream& out, const std::string& title, const Evidence& evidence,
                 const std::vector<Population>& groups, const Analysis& whole, Instant now) {

    std::string warnings;
    Rows rows{{"Group", "Rows", "Events", "Brier", "Largest gap", "AUC", "Cost", "Failed gates"}};
    for (const Population& group : groups) {
        const Analysis part = priceGroup(evidence, group, whole, now);
        const Metrics& metrics = part.report.metrics;
        if (const auto bias = hiddenBias(part, whole)) {
            warnings += "  " + inQuotes(group.name) + " is biased, though the whole is not. " + *bias + '\n';
        }
        std::vector<std::string> failed;
        for (const Failure& failure : part.qualification.failures) {
            failed.push_back(kGateNames(failure.gate));
        }
        failed.erase(std::ranges::unique(failed).begin(), failed.end());
        rows.push_back({group.name.empty() ? "(blank)" : group.name, amount(part.report.all.rows),
                        amount(part.report.all.events), probability(metrics.brier.value),
                        probability(metrics.maxGap.value), probability(metrics.auc.value), amount(part.totalCost()),
                        failed.empty() ? "none" : join(failed)});
    }
    out << '\n' << title << '\n';
    printTable(out, "lrrrrrrl", rows);
    out << warnings;
}

void printSensitivity(std::ostream& out, const Evidence& evidence, const Analysis& analysis, Progress& progress) {
    const SamplingNoise noise = noiseOf(evidence, analysis, progress);
    std::vector<std::string> sentences = describe(noise, analysis);
    if (const auto sensitivity = sensitivityOf(evidence, analysis)) {
        std::ranges::copy(describe(*sensitivity, analysis), std::back_inserter(sentences));
    }
    out << "\nHow sure we are\n  The total cost's 95% interval is " << format::interval(noise.totalCost, amount)
        << ".\n  " << join(sentences, "\n  ") << '\n';
}

void printScenarios(std::ostream& out, const Evidence& evidence, const Study& study, Instant now) {
    Rows rows{{"Scenario", "Threshold", "Total cost", "Qualifies"}};
    for (const Scenario& scenario : study.scenarios) {
        const Analysis analysis = price(evidence, withScenario(study.terms, scenario), now);
        rows.push_back({scenario.name, describeThresholds(analysis.report.cutoffs), amount(analysis.totalCost()),
                        analysis.qualification.qualified() ? "yes" : "no"});
    }
    out << "\nScenarios\n";
    printTable(out, "llrl", rows);
}

void printComparison(std::ostream& out, const ModelComparison& comparison) {
    Rows rows{{"Figure", "This", "Other", "Difference", "95% interval"}};
    for (const Difference& each : comparison.differences) {
        rows.push_back({std::string(each.label), format::metric(each.current), format::metric(each.other),
                        format::metric(each.other - each.current), format::interval(each.interval, format::metric)});
    }
    const Cohort& other = *comparison.other.evidence->cohort;
    out << "\nComparison, "
        << (comparison.isPaired ? "row by row on the " + counted(other.rows, "row") + " that both have"
                                : "as separate samples of " + amount(comparison.own.analysis.report.all.rows) +
                                      " and " + counted(other.rows, "row"))
        << "\n  The other: " << describeImport(fileNameOf(other.source.path), statedSettingsOf(other))
        << (comparison.other.evidence->calibrator ? " It is recalibrated in the same way.\n" : "\n");
    printTable(out, "lrrrr", rows);
}

void printCandidates(std::ostream& out, const std::vector<Candidate>& candidates, const Terms& terms, Instant now) {
    Rows rows{{"Calibrator", "Brier", "Log loss", "Largest gap", "Cost", ""}};
    const std::vector<Analysis> analyses = priceCandidates(candidates, terms, now);
    for (const Candidate& candidate : candidates) {
        const Analysis& analysis = analyses[rows.size() - 1];
        const Metrics& metrics = analysis.report.metrics;
        rows.push_back({candidate.method ? kMethodNames(*candidate.method) : "none",
                        format::metric(metrics.brier.value), format::metric(metrics.logLoss.value),
                        format::metric(metrics.maxGap.value), amount(analysis.totalCost()), candidate.fault});
    }
    out << "\nCalibrators, all in the same bins, on the rows that none was fitted on\n";
    printTable(out, "lrrrrl", rows);
}

void printReport(std::ostream& out, const Evidence& evidence, const Analysis& analysis, Instant now) {
    const Report& report = analysis.report;
    out << printable(fileNameOf(evidence.cohort->source.path)) << ": " << counted(report.all.rows, "row") << ", "
        << counted(report.all.events, "event") << " (" << format::percent(report.all.eventRate())
        << (evidence.whole.tally.isWeighted() ? " by weight)" : ")")
        << (evidence.skipped() > 0 ? ", " + amount(evidence.skipped()) + " skipped" : "") << '\n';
    out << "Read from " << describeImport(fileNameOf(evidence.cohort->source.path), statedSettingsOf(*evidence.cohort))
        << '\n';
    if (evidence.calibrator) {
        out << "Calibrator: " << printable(describeCalibrator(*evidence.calibrator))
            << " Every figure is of the other rows.\n";
    }
    printVerdict(out, analysis.qualification);
    out << "\nAdvice. " << adviceOn(analysis).sentence << '\n';
    if (!report.bins.empty()) {
        printBins(out, analysis);
    }
    printMetrics(out, report.metrics);
    if (analysis.terms.costs) {
        printPolicy(out, analysis, *analysis.terms.costs);
    } else if (!report.bins.empty()) {
        out << "\nNo costs are declared, so no threshold is priced. Give --cost-fp and --cost-fn.\n";
    }
    if (!evidence.groups.empty()) {
        printGroups(out, "Groups", evidence, evidence.groups, analysis, now);
    }
    out << "\nEvidence " << evidence.id << "\nReport   " << reportId(evidence.id, analysis.terms, report) << '\n';
}

} // namespace calibrant::cli
