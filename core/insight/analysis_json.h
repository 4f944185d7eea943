#pragma once

#include "insight/comparison.h"
#include "study/recalibration.h"

namespace calibrant {

/// What `report --json` prints.
Json analysisJson(const Evidence& evidence, const Analysis& analysis);

/// The parts that are added on request.
Json groupsJson(const Evidence& evidence, const std::vector<Population>& groups, const Analysis& whole);
Json curvesJson(const Evidence& evidence, const Analysis& analysis, Progress& progress);
Json comparisonJson(const ModelComparison& comparison);

Json candidatesJson(const std::vector<Candidate>& candidates, const Terms& terms, Instant now);

/// Sensitivity, net benefit, the event rate, sampling noise and what other limits would cost.
Json sensitivityJson(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report, Progress& progress);
Json scenariosJson(const Evidence& evidence, const Study& study, Instant now, const SliceSearch* search);

} // namespace calibrant
