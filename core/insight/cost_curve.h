#pragma once

#include "stats/partition.h"
#include "study/analysis.h"

namespace calibrant {

/// What the policy costs with one of its cut-offs anywhere from `from` to `to`, and the other thresholds where they
/// are.
struct CostStep {
    double from = 0;
    double to = 0;
    double cost = 0;
    /// Those at or above the cut-off.
    double rowsAbove = 0;
};

/// Between the threshold's neighbours. Under a capacity, the other end of the limited action's range gives way as far
/// as it must, and the curve stops where the limit would move this cut-off instead. The policy must have no groups.
std::vector<CostStep> costCurveOf(const std::vector<CurveStep>& steps, const ResolvedPolicy& policy,
                                  const Report& report, std::size_t cut);

} // namespace calibrant
