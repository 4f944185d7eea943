#pragma once

#include "policy/weighting.h"
#include "stats/tally.h"

namespace calibrant {

/// What the weights show of how the rows were sampled.
Weighting weightingOf(const Tally& tally);

} // namespace calibrant
