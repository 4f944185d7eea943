#pragma once

#include "base/progress.h"
#include "cohort/cohort.h"

namespace calibrant {

struct SplitCohort {
    Cohort fit;
    Cohort rest;
};

/// By a hash of the entity, else of the id, else at seeded random. The order of the rows plays no part.
SplitCohort splitByShare(const Cohort& cohort, double fitShare, Progress& progress);

} // namespace calibrant
