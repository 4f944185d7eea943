#pragma once

#include "policy/report.h"
#include "stats/tally.h"

namespace calibrant {

/// Whether most scores are so small that a linear scale would crowd them into its first twentieth.
bool isRareEvent(const Sums& all);

inline bool wantsLogScale(const Report& report) {
    return !report.bins.empty() && isRareEvent(report.all);
}

/// The lowest probability that logarithmic scales show: a power of ten under nearly all scores and under the
/// thresholds. `rows` is null for a contract, which has only its bins.
double logFloorOf(const Report& report, const EvaluationTerms& terms, const Tally* rows);

/// Where no one has chosen the scale. It is 0 for a linear one.
inline double usualLogFloor(const Report& report, const EvaluationTerms& terms) {
    return wantsLogScale(report) ? logFloorOf(report, terms, nullptr) : 0;
}

} // namespace calibrant
