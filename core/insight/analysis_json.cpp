#include "insight/analysis_json.h"

#include "contract/contract.h"
#include "insight/action_figures.h"
#include "insight/advice.h"
#include "insight/capacity_questions.h"
#include "insight/cost_curve.h"
#include "insight/cost_questions.h"
#include "insight/group_findings.h"
#include "insight/sampling_noise.h"
#include "insight/sensitivity.h"
#include "policy/report_json.h"
#include "policy/verdict.h"
#include "stats/curves.h"

#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

/// What follows from the report's figures, and so is in no contract.
void addDerivedFigures(Json& json, const Analysis& analysis) {
    const Report& report = analysis.report;
    const ActionRates rates = actionRatesOf(report);
    json["rates"] = {{"held", figureJson(rates.heldShare)},
                     {"acted_on", figureJson(rates.actedShare)},
                     {"false_positive", figureJson(rates.falsePositiveRate)},
                     {"false_negative", figureJson(rates.falseNegativeRate)}};
    const ResolvedPolicy* policy = analysis.policy();
    if (policy == nullptr) {
        return;
    }
    const MoveToMinimum move = moveToMinimumOf(report);
    json["policy"]["move_to_minimum"] = {{"more_cases", figureJson(move.moreCases)},
                                         {"more_events", figureJson(move.moreEvents)}};
    if (const auto& capacity = policy->capacity) {
        json["policy"]["capacity"]["demand"] = figureJson(demandOf(*policy, report, *capacity));
        json["policy"]["capacity"]["limit_cost_per_batch"] = figureJson(limitCostPerBatch(*policy, report, *capacity));
    }
}

Json partJson(Json json, const Analysis& analysis) {
    json.update(reportJson(analysis.report, analysis.terms, analysis.qualification));

    addDerivedFigures(json, analysis);
    return json;
}

Json statedSourceJson(const Evidence& evidence) {
    const Cohort& cohort = *evidence.cohort;
    Json json{{"file", fileNameOf(cohort.source.path)}};
    json.update(cohortJson({}, statedSettingsOf(cohort)));
    json.erase("path");
    json["filtered_out"] = cohort.findings.filteredOut;
    return json;
}

std::vector<double> hundredths() {
    std::vector<double> thresholds;
    for (int k = 1; k < 100; ++k) {
        thresholds.push_back(k / 100.0);
    }
    return thresholds;
}

/// One list of rows, each made by `figuresOf`.
template <typename Items, typename FiguresOf>
Json rowsJson(const Items& items, const FiguresOf& figuresOf) {
    Json rows = Json::array();
    for (const auto& item : items) {
        rows.push_back(figuresJson(figuresOf(item)));
    }
    return rows;
}

} // namespace

Json groupsJson(const Evidence& evidence, const std::vector<Population>& groups, const Analysis& whole) {
    Json list = Json::array();
    forEachGroupFinding(evidence, groups, whole, [&](const GroupFinding& group) {
        list.push_back(partJson({{"name", group.name},
                                 {"verdict", kVerdictNames(group.verdict())},
                                 {"hidden_bias", isHiddenByWhole(group, whole)}},
                                group.analysis));
    });
    return list;
}

Json analysisJson(const Evidence& evidence, const Analysis& analysis) {
    Json json =
        identifiedReportJson(analysis.report, analysis.terms, analysis.qualification, evidence.id, evidence.skipped());
    for (std::size_t i = 0; i < analysis.report.bins.size(); ++i) {
        if (const auto needs = needsOf(analysis.report.bins[i], analysis)) {
            json["bins"][i]["needs"] = {
                {"more_rows", figureJson(needs->moreRows)},
                {"cohort_rows", figureJson(needs->cohortRows)},
                {"could_change_action", needs->couldChangeAction ? Json(*needs->couldChangeAction) : Json()}};
        }
    }
    addDerivedFigures(json, analysis);
    const Advice advice = adviceOn(analysis);
    json["groups"] = groupsJson(evidence, evidence.groups, analysis);
    json["qualification"]["message"] = describeVerdict(analysis.qualification, analysis.terms);
    json["calibrator"] = evidence.calibrator ? calibratorJson(*evidence.calibrator) : Json();
    if (evidence.calibrator) {
        // Only `source` depends on a file's name.
        json["calibrator"]["fitted_on"].erase("name");
    }
    if (analysis.terms.hasGroups()) {
        json["policy"]["saving_over_one_threshold"] =
            figureJson(savingOverOneThreshold(evidence, *analysis.policy(), analysis.report));
    }
    json["source"] = statedSourceJson(evidence);
    json["remarks"] = remarksOnCosts(analysis);
    json["advice"] = {{"kind", kAdviceNames(advice.kind)}, {"message", advice.sentence}};
    return json;
}

Json curvesJson(const Evidence& evidence, const Analysis& analysis, Progress& progress) {
    const Tally& tally = evidence.whole.tally;
    const Sums& all = tally.total();
    Json json{{"ranking", rowsJson(rankingCuts(tally, 400), [&](const Cut& cut) {
                   return std::vector{cut.score, cut.above.nonEventWeight / all.nonEventWeight,
                                      cut.above.eventWeight / all.eventWeight, cut.above.eventRate()};
               })}};
    if (!evidence.isRankingOnly()) {
        std::vector<double> edges;
        for (int k = 0; k <= 50; ++k) {
            edges.push_back(k / 50.0);
        }
        json["corp"] =
            rowsJson(corpCurve(evidence.whole), [](const CurvePoint& point) { return std::vector{point.x, point.y}; });
        json["band"] = rowsJson(consistencyBand(evidence.whole, progress),
                                [](const BandPoint& point) { return std::vector{point.score, point.low, point.high}; });
        json["histogram"] = rowsJson(histogram(tally, tally.whole(), edges),
                                     [](const Sums& bar) { return std::vector{bar.nonEvents(), bar.events}; });
    }
    if (const ResolvedPolicy* policy = analysis.policy(); policy != nullptr && !policy->hasGroups()) {
        const std::vector<CurveStep> steps = curveSteps(Partition(evidence.whole, *policy), hundredths());
        for (std::size_t cut = 0; cut < analysis.report.cutoffs.size(); ++cut) {
            json["cost"].push_back(
                rowsJson(costCurveOf(steps, *policy, analysis.report, cut),
                         [](const CostStep& step) { return std::vector{step.from, step.to, step.cost}; }));
        }
    }
    return json;
}

Json comparisonJson(const ModelComparison& comparison) {
    Json differences;
    for (const Difference& each : comparison.differences) {
        differences[std::string(each.key)] = {{"difference", figureJson(each.other - each.current)},
                                              {"interval", intervalJson(each.interval)}};
    }
    return partJson({{"evidence_id", comparison.other.evidence->id},
                     {"source", statedSourceJson(*comparison.other.evidence)},
                     {"paired", comparison.isPaired},
                     {"differences", differences}},
                    comparison.other.analysis);
}

Json candidatesJson(const std::vector<Candidate>& candidates, const Terms& terms, Instant now) {
    Json list = Json::array();
    const std::vector<Analysis> analyses = priceCandidates(candidates, terms, now);
    for (const Candidate& candidate : candidates) {
        Json entry{{"method", candidate.method ? kMethodNames(*candidate.method) : "none"},
                   {"fault", candidate.evidence ? Json() : Json(candidate.fault)}};
        list.push_back(candidate.evidence ? partJson(entry, analyses[list.size()]) : entry);
    }
    return list;
}

Json sensitivityJson(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report, Progress& progress) {
    const SamplingNoise noise = noiseOf(evidence, policy, report, progress);
    const auto sensitivity = sensitivityOf(evidence, policy, report);
    Json thresholds = Json::array();
    std::ranges::transform(noise.bestThresholds, std::back_inserter(thresholds), intervalJson);

    return {{"cost_ratios_within_1_percent", sensitivity ? intervalJson(sensitivity->ratios) : Json()},
            {"false_positive_range", sensitivity ? intervalJson(sensitivity->falsePositiveRange) : Json()},
            {"false_negative_range", sensitivity ? intervalJson(sensitivity->falseNegativeRange) : Json()},
            {"cost_by_limit", policy.capacity
                                  ? rowsJson(costByLimit(evidence, policy, report, *policy.capacity, progress),
                                             [](const CurvePoint& point) { return std::vector{point.x, point.y}; })
                                  : Json()},
            {"minimax_threshold", figureJson(sensitivity ? sensitivity->minimaxThreshold : kUndefined)},
            {"minimax_avoidable_cost", figureJson(sensitivity ? sensitivity->minimaxAvoidable : kUndefined)},
            {"total_cost_interval", intervalJson(noise.totalCost)},
            {"min_threshold_intervals", thresholds},
            {"cross_validated_cost", figureJson(noise.crossValidatedCost)},
            {"miscalibration_cost", figureJson(noise.miscalibrationCost)},
            {"net_benefit", rowsJson(decisionCurve(evidence.whole.tally, hundredths()),
                                     [](const NetBenefit& point) {
                                         return std::vector{point.threshold, point.model, point.actingOnAll};
                                     })},
            {"event_rate", sensitivity ? rowsJson(eventRateCurve(evidence, policy, report),
                                                  [](const RateShift& point) {
                                                      return std::vector{point.eventRate, point.costPerCase,
                                                                         point.leastCostPerCase};
                                                  })
                                       : Json()}};
}

Json scenariosJson(const Evidence& evidence, const Study& study, Instant now, const SliceSearch* search) {
    Json list = Json::array();
    for (const Scenario& scenario : study.scenarios) {
        const Json figures =
            partJson(Json::object(), price(evidence, withScenario(study.terms, scenario), now, search));
        list.push_back(
            {{"name", scenario.name}, {"policy", figures["policy"]}, {"qualification", figures["qualification"]}});
    }
    return list;
}

} // namespace calibrant
