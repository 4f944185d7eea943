#pragma once

#include "base/progress.h"
#include "policy/calibrator.h"
#include "stats/tally.h"

namespace calibrant {

/// Throws InputError where these rows cannot settle a map of this kind.
CalibratorMap fitMap(const Tally& tally, Method method, bool isRaw, Progress& progress);

} // namespace calibrant
