#include "study/analysis_json.h"

#include "contract/contract.h"
#include "evidence/curves.h"
#include "policy/report_json.h"
#include "study/advice.h"

#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

Json partJson(Json json, const Analysis& analysis) {
    json.update(reportJson(analysis.report, analysis.terms, analysis.qualification));
    json.erase("gate_inputs");
    return json;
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

Json groupsJson(const Evidence& evidence, const std::vector<Population>& groups, const Analysis& whole, Instant now) {
    Json list = Json::array();
    for (const Population& group : groups) {
        const Analysis part = priceGroup(evidence, group, whole.terms, now);
        list.push_back(partJson({{"name", group.name}, {"hidden_bias", hiddenBias(part, whole).has_value()}}, part));
    }
    return list;
}

Json analysisJson(const Evidence& evidence, const Analysis& analysis, Instant now) {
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
    const Advice advice = adviceOn(analysis);
    json["groups"] = groupsJson(evidence, evidence.groups, analysis, now);
    json["calibrator"] = evidence.calibrator ? calibratorJson(*evidence.calibrator) : Json();
    if (evidence.calibrator) {
        // Nothing in a report depends on a file's name.
        json["calibrator"]["fitted_on"].erase("name");
    }
    json["advice"] = {{"kind", kAdviceNames(advice.kind)}, {"message", advice.sentence}};
    return json;
}

Json curvesJson(const Evidence& evidence, Progress& progress) {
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
    return json;
}

Json comparisonJson(const Evidence& other, const Comparison& comparison) {
    Json differences;
    for (const Difference& each : comparison.differences) {
        differences[std::string(each.key)] = {{"difference", figureJson(each.other - each.current)},
                                              {"interval", intervalJson(each.interval)}};
    }
    return partJson({{"evidence_id", other.id}, {"paired", comparison.isPaired}, {"differences", differences}},
                    comparison.other);
}

Json candidatesJson(const std::vector<Candidate>& candidates, const Terms& terms, Instant now) {
    Json list = Json::array();
    for (const Candidate& candidate : candidates) {
        Json entry{{"method", candidate.method ? kMethodNames(*candidate.method) : "none"},
                   {"fault", candidate.evidence ? Json() : Json(candidate.fault)}};
        list.push_back(candidate.evidence ? partJson(entry, priceCandidate(candidate, terms, now)) : entry);
    }
    return list;
}

} // namespace calibrant
