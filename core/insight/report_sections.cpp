#include "insight/report_sections.h"

#include "base/file_names.h"
#include "base/format.h"
#include "insight/action_figures.h"
#include "insight/advice.h"
#include "insight/calibrator_choice.h"
#include "insight/cost_questions.h"
#include "insight/group_findings.h"
#include "policy/cutoffs.h"
#include "policy/report_json.h"
#include "policy/verdict.h"

namespace calibrant {
namespace {

using format::amount;
using format::counted;
using format::probability;

ReportSection cohortSection(const Evidence& evidence, const Sums& all) {
    const std::string file = fileNameOf(evidence.cohort->source.path);
    ReportSection section;
    section.say(file + ": " + counted(all.rows, "row") + ", " + counted(all.events, "event") + " (" +
                format::percent(all.eventRate()) + (evidence.whole.tally.isWeighted() ? " by weight)" : ")") +
                (evidence.skipped() > 0 ? ", " + amount(evidence.skipped()) + " skipped" : ""));
    section.say("Read from " + describeImport(file, statedSettingsOf(*evidence.cohort)));
    if (evidence.calibrator) {
        section.say("Calibrator: " + describeCalibrator(*evidence.calibrator) + " Every figure is of the other rows.");
    }
    return section;
}

ReportSection verdictSection(const Analysis& analysis, bool hasColumnsLeft) {
    const Qualification& qualification = analysis.qualification;
    ReportSection section{titleOf(qualification.verdict()) + ". " + describeVerdict(qualification, analysis.terms)};
    for (const Failure& failure : qualification.failures) {
        section.say('[' + kGateNames(failure.gate) + "] " + failure.finding);
        section.blocks.emplace_back(Paragraph{failure.remedy, true});
    }
    std::vector<std::string> unchecked;
    std::ranges::transform(qualification.unchecked, std::back_inserter(unchecked), kGateNames);
    if (!unchecked.empty()) {
        section.say("Unchecked, for want of input or of rows to judge: " + join(unchecked) + '.');
    }
    if (hasColumnsLeft) {
        section.say("The file's other columns were not searched for hidden slices. Give --slices; export always does.");
    }
    return section;
}

ReportSection slicesSection(const SliceFindings& found, const Analysis& analysis) {
    ReportSection section{"Hidden slices, in " + counted(found.columnsSearched, "other column")};
    for (const Slice& slice : found.slices) {
        section.say(describeSlice(slice, analysis.report, analysis.policy()) + " (" + counted(slice.sums.rows, "row") +
                    (analysis.terms->slices.accepted.contains(slice.description) ? ", accepted)" : ")"));
    }
    for (const auto& accepted : analysis.terms->slices.accepted) {
        if (std::ranges::count(found.slices, accepted.first, &Slice::description) == 0) {
            section.say(inQuotes(accepted.first) + " is accepted, but no slice has that description.");
        }
    }
    section.say(found.slices.empty() ? "None is confirmed."
                                     : "A column that is known only after the outcome always looks like a slice. Name "
                                       "such a column with --after-outcome.");
    return section;
}

ReportSection binsSection(const Analysis& analysis) {
    ReportTable table{"rlrrrrrrl",
                      {"#", "Bin", "Rows", "Events", "Predicted", "Observed", "95% interval", "Gap", "Status"}};
    std::vector<std::string> remarks;
    for (const Bin& bin : analysis.report.bins) {
        table.rows.push_back({std::to_string(table.rows.size()), bin.label(), amount(bin.sums.rows),
                              amount(bin.sums.events), probability(bin.sums.meanScore()),
                              probability(bin.sums.eventRate()), format::interval(bin.interval, probability),
                              probability(bin.sums.gap()), kBinStatusNames(bin.status)});
        if (const auto needs = needsOf(bin, analysis)) {
            remarks.push_back(bin.label() + " is " + kBinStatusNames(bin.status) + ". " + describe(*needs, bin));
        }
    }
    ReportSection section{"Bins", {table}};
    section.say(remarks);
    return section;
}

ReportSection metricsSection(const Metrics& metrics, std::size_t kind, Verdict verdict) {
    ReportTable table{"lll", {}};
    for (const MetricField& field : kMetricFields) {
        if (static_cast<std::size_t>(field.kind) == kind) {
            table.rows.push_back({std::string(field.label), describeFigure(metrics, field),
                                  explainFigure(metrics, field, verdict == Verdict::Wrong)});
        }
    }
    const auto& [name, question] = kMetricKinds.at(kind);
    return {std::string(name) + (question.empty() ? "" : ": " + std::string(question)), {table}};
}

ReportTable actionsTable(const ResolvedPolicy& policy, const Report& report) {
    const std::string& unit = policy.costs.unit;
    std::vector<BillLine> lines = billLinesOf(policy, report);
    if (report.held.rows == 0) {
        lines.pop_back();
    }
    lines.push_back({"Total", {}, report.all, report.bill(policy).total()});
    ReportTable table{"lrrrr",
                      {"Action", "Rows", "Events", "Non-events", unit.empty() ? "Cost" : "Cost (" + unit + ")"}};
    for (const BillLine& line : lines) {
        table.rows.push_back({line.action, amount(line.cases.rows), amount(line.cases.events),
                              amount(line.cases.nonEvents()), amount(line.cost)});
    }
    return table;
}

ReportSection policySection(const Analysis& analysis, const ResolvedPolicy& policy) {
    const Report& report = analysis.report;
    const Bill bill = report.bill(policy);
    ReportSection section{"Policy, from " + describeSource(policy.rule.source) + ": " +
                          (policy.hasGroups() ? "by group." : describeRule(policy, report))};
    for (std::size_t i = 0; i < policy.members.size(); ++i) {
        section.say(policy.members[i].group + ": " + describeRule(policy.members[i], report.members.at(i)));
    }
    if (policy.capacity) {
        section.say(describeLimit(policy, report));
    }
    const auto at = [&](const std::vector<double>& thresholds) {
        return (policy.hasGroups() ? "at each group's own" : "at threshold " + describeThresholds(thresholds)) +
               (policy.capacity ? ", within the limit" : "");
    };
    section.blocks.emplace_back(actionsTable(policy, report));
    section.blocks.emplace_back(
        ReportTable{"lrl",
                    {},
                    {{"Cost model", amount(bill.costModelTotal), at(costModelCutoffs(policy, report))},
                     {"Cohort minimum", amount(bill.minimumTotal), at(report.minimum.thresholds)},
                     {"Avoidable cost", amount(bill.avoidable())}}});
    if (const auto& allocation = report.allocation) {
        section.say("With no limit, the policy would cost " + amount(bill.unlimitedTotal) +
                    ". One more slot is worth " + amount(allocation->slotValue) + '.');
    }
    if (const auto& worst = report.worstCase) {
        section.say("Within the costs' ranges, the avoidable cost is at worst " + amount(worst->avoidableCost) + '.');
    }
    section.say(describeOrigin(analysis));
    section.say(remarksOnCosts(analysis));
    return section;
}

} // namespace

ReportSections reportSections(const Evidence& evidence, const Analysis& analysis) {
    const Report& report = analysis.report;
    ReportSections sections{
        cohortSection(evidence, report.all),
        verdictSection(analysis, !report.slices && hasColumnsToSearch(evidence, analysis.terms->slices)),
        {{}, {Paragraph{"Advice. " + adviceOn(analysis).sentence}}}};
    if (report.slices) {
        sections.push_back(slicesSection(*report.slices, analysis));
    }
    if (!report.bins.empty()) {
        sections.push_back(binsSection(analysis));
    }
    for (std::size_t kind = 0; kind < kMetricKinds.size(); ++kind) {
        sections.push_back(metricsSection(report.metrics, kind, analysis.qualification.verdict()));
    }
    if (const ResolvedPolicy* policy = analysis.policy()) {
        sections.push_back(policySection(analysis, *policy));
    } else if (!report.bins.empty()) {
        sections.emplace_back().say("No costs are declared, so no threshold is priced. Give --cost-fp and --cost-fn.");
    }
    if (!evidence.groups.empty()) {
        sections.push_back(groupsSection("Groups", evidence, evidence.groups, analysis));
        // Its first block is the table, and each of the others names a wrong group.
        if (const std::size_t wrong = sections.back().blocks.size() - 1; wrong > 0) {
            sections[1].say("The model is wrong for " + counted(static_cast<double>(wrong), "group") +
                            "; see Groups below.");
        }
    }
    sections.emplace_back().say(
        std::vector{"Evidence " + evidence.id, "Report   " + reportId(evidence.id, analysis.terms, report)});
    return sections;
}

ReportSection groupsSection(const std::string& title, const Evidence& evidence, const std::vector<Population>& groups,
                            const Analysis& whole) {
    std::vector<std::string> warnings;
    ReportTable table{"lrrrrrrl", {"Group", "Rows", "Events", "Brier", "Largest gap", "AUC", "Cost", "Verdict"}};
    forEachGroupFinding(evidence, groups, whole, [&](const GroupFinding& group) {
        const Report& report = group.analysis.report;
        if (group.verdict() == Verdict::Wrong) {
            warnings.push_back(describeWrongGroup(group));
        }
        table.rows.push_back({group.name.empty() ? "(blank)" : group.name, amount(report.all.rows),
                              amount(report.all.events), probability(report.metrics.brier.value),
                              probability(report.metrics.maxGap.value), probability(report.metrics.auc.value),
                              amount(group.analysis.totalCost()), titleOf(group)});
    });
    ReportSection section{title, {table}};
    section.say(warnings);
    return section;
}

ReportSection sensitivitySection(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report,
                                 Progress& progress) {
    const SamplingNoise noise = noiseOf(evidence, policy, report, progress);
    ReportSection section{"How sure we are"};
    section.say("The total cost's 95% interval is " + format::interval(noise.totalCost, amount) + '.');
    section.say(describe(noise, policy, report));
    if (const auto sensitivity = sensitivityOf(evidence, policy, report)) {
        section.say(describe(*sensitivity, policy, report));
    }
    return section;
}

ReportSection scenariosSection(const Evidence& evidence, const Study& study, Instant now, const SliceSearch* search) {
    ReportTable table{"llrl", {"Scenario", "Threshold", "Total cost", "Verdict"}};
    for (const Scenario& scenario : study.scenarios) {
        const Analysis analysis = price(evidence, withScenario(study.terms, scenario), now, search);
        table.rows.push_back({scenario.name, describeThresholds(analysis.report.cutoffs), amount(analysis.totalCost()),
                              titleOf(analysis.qualification.verdict())});
    }
    return {"Scenarios", {table}};
}

ReportSection comparisonSection(const ModelComparison& comparison) {
    ReportTable table{"lrrrr", {"Figure", "This", "Other", "Difference", "95% interval"}};
    for (const Difference& each : comparison.differences) {
        table.rows.push_back({std::string(each.label), format::metric(each.current), format::metric(each.other),
                              format::metric(each.other - each.current),
                              format::interval(each.interval, format::metric)});
    }
    const Cohort& other = *comparison.other.evidence->cohort;
    return {"Comparison, " + (comparison.isPaired
                                  ? "row by row on the " + counted(other.rows, "row") + " that both have"
                                  : "as separate samples of " + amount(comparison.own.analysis.report.all.rows) +
                                        " and " + counted(other.rows, "row")),
            {Paragraph{"The other: " + describeImport(fileNameOf(other.source.path), statedSettingsOf(other)) +
                       (comparison.other.evidence->calibrator ? " It is recalibrated in the same way." : "")},
             table}};
}

ReportSection candidatesSection(const std::vector<Candidate>& candidates, const Terms& terms, const Analysis& current,
                                Instant now) {
    ReportTable table{"lrrrrl", {"Calibrator", "Brier", "Log loss", "Largest gap", "Cost", "Verdict"}};
    const std::vector<Analysis> analyses = priceCandidates(candidates, terms, now);
    for (const Candidate& candidate : candidates) {
        const Analysis& analysis = analyses[table.rows.size()];
        const Metrics& metrics = analysis.report.metrics;
        table.rows.push_back(
            {candidate.method ? kMethodNames(*candidate.method) : "none", format::metric(metrics.brier.value),
             format::metric(metrics.logLoss.value), format::metric(metrics.maxGap.value), amount(analysis.totalCost()),
             candidate.evidence ? titleOf(analysis.qualification.verdict()) + caveatOnCandidate(analysis, current)
                                : candidate.fault});
    }
    return {"Calibrators, all in the same bins, on the rows that none was fitted on", {table}};
}

} // namespace calibrant
