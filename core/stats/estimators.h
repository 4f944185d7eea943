#pragma once

#include "stats/population.h"

namespace calibrant {

Figure aucOf(const Tally& tally);

/// Needs the population's tally, hull and weighting.
Metrics metricsOf(const Population& population, Progress& progress);

/// Only those that the order of the scores decides.
Metrics rankingMetricsOf(const Population& population);

} // namespace calibrant
