#pragma once

#include "study/analysis.h"

namespace calibrant {

/// How much of the cost figures is the luck of this cohort. All is seeded, and the intervals are 95%.
struct SamplingNoise {
    Interval totalCost;
    /// Of the cohort minimum, cut by cut. Empty where the terms have groups, each with its own.
    std::vector<Interval> bestThresholds;
    /// The resampled cohorts' first best threshold, sorted.
    std::vector<double> bestThresholdDraws;
    /// What picking the cohort minimum costs on rows that played no part in picking it.
    double crossValidatedCost = 0;
    /// What following the cost model costs over that: the price of miscalibration, with the hindsight taken out.
    double miscalibrationCost = 0;
};

/// Bootstraps, and cross-validates in five folds, over a few thousand cells of the tally, so that the work does not
/// grow with the cohort. The terms must have costs.
SamplingNoise noiseOf(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report, Progress& progress);

} // namespace calibrant
