#pragma once

#include "evidence/tally.h"
#include "policy/weighting.h"

namespace calibrant {

/// What the weights show of how the rows were sampled.
Weighting weightingOf(const Tally& tally);

} // namespace calibrant
