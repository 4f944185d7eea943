#pragma once

#include "study/analysis.h"

namespace calibrant {

/// One way to treat the scores, judged on the rows that no calibrator saw.
struct Candidate {
    /// Absent for the scores as they are.
    std::optional<Method> method;
    /// Null if the method cannot be fitted, and then `fault` says why.
    std::shared_ptr<const Evidence> evidence;
    std::string fault;
};

/// The scores as they are, then each method. The plan's own method plays no part.
std::vector<Candidate> tryCalibrators(const CohortPtr& cohort, const CalibratorPlan& plan, Progress& progress);

/// The terms once the calibrator is `next`. Edges and holds were set on other probabilities, so they start afresh,
/// and the scope names the new calibrator.
Terms termsForCalibrator(Terms terms, const std::optional<Calibrator>& next);

/// All on the same bins, so that none looks better for having wider ones. Edges that follow the cohort are set on the
/// first calibrator's probabilities. One that could not be fitted has only undefined figures.
std::vector<Analysis> priceCandidates(const std::vector<Candidate>& candidates, const Terms& terms, Instant now);

} // namespace calibrant
