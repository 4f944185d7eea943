#pragma once

#include "policy/bins.h"
#include "policy/declarations.h"
#include "policy/weighting.h"

namespace calibrant {

/// The event rates that are within a factor of the odds of `score`, and also within `gap` of it.
Interval ratesNear(double score, double oddsFactor, double gap);

/// How unlikely these rows' event rate is, as minus a logarithm, if the true rate is within the gates' limits of their
/// mean score. It is 0 if their rate is within those limits.
double surpriseOf(const Sums& sums, const Weighting& weighting, const Gates& gates);

/// Of rows that are not held. `tests` is how many ranges of scores are judged in all, since one of many is more likely
/// to look wrong by chance.
BinStatus statusOf(const Sums& sums, const Weighting& weighting, const Gates& gates, double tests);

/// The edges of the fixed bands that the gate `bias` judges, whatever the bins.
std::vector<double> bandEdgesOf(const Gates& gates);

/// The standard errors that put a figure beyond chance: three, and more where it is one of several groups' figures.
double zBeyondChance(double tests);

} // namespace calibrant
