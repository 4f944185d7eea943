#include "study/recalibration.h"
#include "study/bin_edits.h"

namespace calibrant {

std::vector<Candidate> tryCalibrators(const CohortPtr& cohort, const CalibratorPlan& plan, Progress& progress) {
    const CalibrationTrial trial(cohort, plan, progress);
    std::vector<Candidate> candidates;
    for (const std::optional<Method> method : std::initializer_list<std::optional<Method>>{
             std::nullopt, Method::Platt, Method::Temperature, Method::Beta, Method::Isotonic}) {
        try {
            candidates.push_back({method, std::make_shared<Evidence>(trial.evidence(method, progress)), {}});
        } catch (const InputError& error) {
            candidates.push_back({method, nullptr, error.what()});
        }
    }
    return candidates;
}

Terms termsForCalibrator(Terms terms, const std::optional<Calibrator>& next) {
    terms = withoutHolds(terms);
    if (terms.bins.kind == BinScheme::Kind::Edges) {
        terms.bins = BinScheme::parse("auto");
    }
    terms.scope.names["calibrator"] =
        next ? kMethodNames(next->map.method) + '-' + next->map.id().substr(7, 8) : "none";
    return terms;
}

std::vector<Analysis> priceCandidates(const std::vector<Candidate>& candidates, const Terms& terms, Instant now) {
    std::vector<Analysis> analyses(candidates.size());
    const auto fitted =
        std::ranges::find_if(candidates, [](const Candidate& each) { return each.method && each.evidence; });
    Terms common = termsForCalibrator(terms, std::nullopt);
    const bool holdsWhatIsThin = common.bins.kind == BinScheme::Kind::Auto;
    if (!candidates.empty()) {
        common.bins = BinScheme::ofEdges(
            price(*(fitted != candidates.end() ? *fitted : candidates[0]).evidence, common, now).terms->edges);
    }
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const EvidencePtr& evidence = candidates[i].evidence;
        if (!evidence) {
            continue;
        }
        analyses[i] = price(*evidence, common, now);
        Terms held = common;
        for (const Failure& failure : analyses[i].qualification.failures) {
            if (holdsWhatIsThin && failure.gate == Gate::Support) {
                held = withBinsHeld(held, analyses[i].terms, failure.bins, true);
            }
        }
        if (!held.heldBins.empty()) {
            analyses[i] = price(*evidence, held, now);
        }
    }
    return analyses;
}

} // namespace calibrant
