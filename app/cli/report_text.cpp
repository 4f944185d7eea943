#include "cli/report_text.h"

#include "base/format.h"
#include "cli/text_table.h"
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
        out << "  Unchecked, for want of input: " << join(unchecked) << ".\n";
    }
}

void printBins(std::ostream& out, const Report& report) {
    Rows rows{{"#", "Bin", "Rows", "Events", "Predicted", "Observed", "95% interval", "Gap", "Status"}};
    for (const Bin& bin : report.bins) {
        rows.push_back(
            {std::to_string(rows.size() - 1), bin.label(), amount(bin.sums.rows), amount(bin.sums.events),
             probability(bin.sums.meanScore()), probability(bin.sums.eventRate()),
             bin.sums.rows > 0 ? probability(bin.interval.low) + " to " + probability(bin.interval.high) : "–",
             probability(bin.sums.gap()), kBinStatusNames(bin.status)});
    }
    out << "\nBins\n";
    printTable(out, "rlrrrrrrl", rows);
}

void printMetrics(std::ostream& out, const Metrics& metrics) {
    Rows rows;
    for (const MetricField& field : kMetricFields) {
        const Figure& figure = metrics.*field.figure;
        const bool isCount = field.figure == &Metrics::rowsLeftOutOfFit;
        std::string note = figure.whyUndefined.empty() ? "" : "undefined: " + figure.whyUndefined;
        if (field.figure == &Metrics::auc && figure.value < 0.5) {
            note = "below 0.5: the score may be reversed";
        }
        rows.push_back(
            {std::string(field.label), isCount ? amount(figure.value) : format::fixed(figure.value, 4), note});
    }
    out << "\nMetrics\n";
    printTable(out, "lrl", rows);
}

std::string listed(const std::vector<double>& thresholds) {
    std::vector<std::string> parts;
    std::ranges::transform(thresholds, std::back_inserter(parts),
                           [](double t) { return t > 1 ? "none (never act)" : probability(std::max(0.0, t)); });
    return join(parts);
}

void printPolicy(std::ostream& out, const Analysis& analysis, const CostTable& costs) {
    const Report& report = analysis.report;
    out << "\nPolicy, from " << describeSource(analysis.terms.rule.source) << ": "
        << printable(describeRule(analysis.terms)) << '\n';
    Rows rows{{"Action", "Rows", "Events", "Non-events", costs.unit.empty() ? "Cost" : "Cost (" + costs.unit + ")"}};
    const auto add = [&](const std::string& name, const Sums& sums, double cost) {
        rows.push_back({name, amount(sums.rows), amount(sums.events), amount(sums.nonEvents()), amount(cost)});
    };
    for (std::size_t i = 0; i < costs.actions.size(); ++i) {
        add(costs.actions[i].name, report.ranges[i], costs.actions[i].price.of(report.ranges[i]));
    }
    if (report.held.rows > 0) {
        add("hold", report.held, costs.holdPrice().of(report.held));
    }
    add("Total", report.all, report.totalCost(costs));
    printTable(out, "lrrrr", rows);
    out << '\n';
    printTable(
        out, "lrl",
        {{"Cost model", amount(report.costOf(report.costModelRanges, costs)),
          "at threshold " + listed(costs.thresholds())},
         {"Cohort minimum", amount(report.minimumCost(costs)), "at threshold " + listed(report.minimum.thresholds)},
         {"Avoidable cost", amount(report.avoidableCost(costs))}});
    for (const std::string& name : costs.neverCheapest()) {
        out << "  The action " << inQuotes(name) << " is never the cheapest, so this table cannot be signed.\n";
    }
}

void printGroups(std::ostream& out, const Evidence& evidence, const Terms& terms, Instant now) {
    Rows rows{{"Group", "Rows", "Events", "Brier", "Largest gap", "AUC", "Cost", "Failed gates"}};
    for (const Population& group : evidence.groups) {
        const Analysis part = priceGroup(evidence, group, terms, now);
        const Metrics& metrics = part.report.metrics;
        std::vector<std::string> failed;
        for (const Failure& failure : part.qualification.failures) {
            failed.push_back(kGateNames(failure.gate));
        }
        failed.erase(std::ranges::unique(failed).begin(), failed.end());
        rows.push_back({group.name.empty() ? "(blank)" : group.name, amount(part.report.all.rows),
                        amount(part.report.all.events), probability(metrics.brier.value),
                        probability(metrics.maxGap.value), probability(metrics.auc.value),
                        amount(terms.costs ? part.report.totalCost(*terms.costs) : kUndefined),
                        failed.empty() ? "none" : join(failed)});
    }
    out << "\nGroups\n";
    printTable(out, "lrrrrrrl", rows);
}

} // namespace

void printReport(std::ostream& out, const Evidence& evidence, const Analysis& analysis, Instant now) {
    const Report& report = analysis.report;
    out << printable(fileNameOf(evidence.cohort->source.path)) << ": " << counted(report.all.rows, "row") << ", "
        << counted(report.all.events, "event") << " (" << format::percent(report.all.eventRate())
        << (evidence.whole.tally.isWeighted() ? " by weight)" : ")")
        << (evidence.skipped() > 0 ? ", " + amount(evidence.skipped()) + " skipped" : "") << '\n';
    printVerdict(out, analysis.qualification);
    printBins(out, report);
    printMetrics(out, report.metrics);
    if (analysis.terms.costs) {
        printPolicy(out, analysis, *analysis.terms.costs);
    } else {
        out << "\nNo costs are declared, so no threshold is priced. Give --cost-fp and --cost-fn.\n";
    }
    if (!evidence.groups.empty()) {
        printGroups(out, evidence, analysis.terms, now);
    }
    out << "\nEvidence " << evidence.id << "\nReport   " << reportId(evidence.id, analysis.terms, report) << '\n';
}

} // namespace calibrant::cli
