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

Analysis priceCandidate(const Candidate& candidate, const Terms& terms, Instant now) {
    return candidate.evidence
               ? price(*candidate.evidence, termsForCalibrator(terms, candidate.evidence->calibrator), now)
               : Analysis{};
}

} // namespace calibrant
