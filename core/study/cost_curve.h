#pragma once

#include "evidence/partition.h"
#include "study/analysis.h"

namespace calibrant {

/// What the policy costs with one of its cut-offs anywhere from `from` to `to`, and the others where they are.
struct CostStep {
    double from = 0;
    double to = 0;
    double cost = 0;
    /// Those at or above the cut-off.
    double rowsAbove = 0;
};

/// Between the cut-off's neighbours, and only where the limited action keeps within any capacity. The terms must have
/// costs, and no groups.
std::vector<CostStep> costCurveOf(const std::vector<CurveStep>& steps, const Analysis& analysis, std::size_t cut);

} // namespace calibrant
