#pragma once

#include "stats/curves.h"
#include "study/analysis.h"

namespace calibrant {

/// How many of a batch would get the limited action were there no limit.
double demandOf(const ResolvedPolicy& policy, const Report& report, const Capacity& capacity);

/// What the limit adds to the cost of one batch.
double limitCostPerBatch(const ResolvedPolicy& policy, const Report& report, const Capacity& capacity);

/// The highest limit that is worth looking at: a little over the demand.
double highestLimitOf(const ResolvedPolicy& policy, const Report& report, const Capacity& capacity);

/// The total cost under limits from 0 to that, with the capacity's action and batch size.
std::vector<CurvePoint> costByLimit(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report,
                                    Capacity capacity, Progress& progress);

} // namespace calibrant
