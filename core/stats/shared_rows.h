#pragma once

#include "base/progress.h"
#include "cohort/cohort.h"
#include "stats/tally.h"

namespace calibrant {

/// How many of `evaluated`'s rows have an id or an entity that `fit` has.
double rowsWithSharedKeys(const Cohort& evaluated, const Cohort& fit, Progress& progress);

/// How many rows two cohorts have in common, as far as their contents show: all, if they are the same; and otherwise
/// the scores that each has exactly once, if their outcomes agree far beyond chance.
double rowsSharedByContent(const Tally& evaluated, const Tally& fit);

/// The same, where a query has kept only so many significant digits of either one's probabilities.
double rowsSharedOnGrid(const Tally& evaluated, const Tally& fit, std::int64_t digits);

/// For two readings of one file.
double rowsOnSharedLines(const Cohort& evaluated, const Cohort& fit);

} // namespace calibrant
