#pragma once

#include "stats/partition.h"

namespace calibrant {

/// So much weight may get one action.
struct Limit {
    std::size_t action = 0;
    double slots = 0;
};

/// Neighbouring rows that get one action together.
struct ScoreCell {
    Sums sums;
    double lowestScore = 0;
    /// Whether some of them may get the last slots, as rows with one score may.
    bool isDivisible = true;
};

/// For each cell, the share that gets the limited action, and the action that the rest get.
struct CellAction {
    std::size_t otherwise = 0;
    double limitedShare = 0;
};

/// The cheapest ordered cuts between these cells that keep to the limit.
std::vector<CellAction> cheapestWithin(const std::vector<ScoreCell>& cells, const CostTable& costs, Limit limit);

/// Each is the lowest score above its cut, and infinite where there is none.
std::vector<double> thresholdsOf(const std::vector<CellAction>& given, const std::vector<double>& lowestScores,
                                 std::size_t actions, std::size_t limited);

/// A search of a large cohort stops refining at this many cells, so that it keeps up with a slider.
inline constexpr std::size_t kSearchCells = 6'000;

/// The cheapest cuts that keep to the limit. They need not be corners of the ROC hull, so they are found by branch and
/// bound: a range of scores is split for as long as a cut inside it could beat the best so far.
CohortMinimum cheapestWithin(const Partition& partition, const CostTable& costs, std::optional<Limit> limit,
                             std::size_t mostCells = kSearchCells);

/// The policy's capacity on a cohort of this total weight.
std::optional<Limit> limitOf(const ResolvedPolicy& policy, double weight);

} // namespace calibrant
