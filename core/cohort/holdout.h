#pragma once

#include "base/progress.h"
#include "cohort/cohort.h"

namespace calibrant {

/// How many of `cases` are marked, if they are drawn from a pool of which `share` is. Splitting equal rows in exact
/// proportion would make the two sides agree better than chance lets them.
double drawnOf(double cases, double share, std::uint64_t seed, double pool = kInfinity);

struct SplitCohort {
    Cohort fit;
    Cohort rest;
};

/// By a hash of the entity, else of the id, else at seeded random. The order of the rows plays no part.
SplitCohort splitByShare(const Cohort& cohort, double fitShare, Progress& progress);

} // namespace calibrant
