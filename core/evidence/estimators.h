#pragma once

#include "evidence/population.h"

namespace calibrant {

WeightSpread weightSpreadOf(const Tally& tally);

/// Needs the population's tally, hull and spread.
Metrics metricsOf(const Population& population, Progress& progress);

} // namespace calibrant
