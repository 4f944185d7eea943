#pragma once

#include "cohort/cohort.h"
#include "stats/tally.h"

namespace calibrant {

/// Every calibrator rises with the score, so one that falls as the risk rises would become a flat map. This throws
/// InputError where the events rank below the non-events by more than chance explains. `parts` are tallies of
/// different rows of `source`.
void requireRisingScores(const CohortSource& source, std::initializer_list<const Tally*> parts);

} // namespace calibrant
