#pragma once

#include "policy/sums.h"

#include <vector>

namespace calibrant {

/// Σw²/Σw over some events and over some non-events: what one such row stands for. Both are 1 without weights.
struct WeightSpread {
    double events = 1;
    double nonEvents = 1;

    bool operator==(const WeightSpread&) const = default;
};

/// How many times an event outweighs a non-event with a like score, from this score up: 1 where rows were sampled by
/// their score alone, and 0.01 where 1 in 100 of the non-events was kept.
struct OutcomeRatio {
    double from = 0;
    double ratio = 1;
};

/// How a cohort was sampled, as far as its weights show.
struct Weighting {
    /// Over the whole cohort.
    WeightSpread pooled;
    /// Empty without weights, and in a contract of version 1, which took every range of scores to be weighted like the
    /// whole.
    std::vector<OutcomeRatio> outcomeRatios;

    [[nodiscard]] double outcomeRatioAt(double score) const {
        const auto above = std::ranges::upper_bound(outcomeRatios, score, {}, &OutcomeRatio::from);
        return outcomeRatios.empty() ? 1 : (above == outcomeRatios.begin() ? above : above - 1)->ratio;
    }

    /// Of these rows themselves. A rare outcome may be absent by chance among the heaviest rows, so about two rows of
    /// each outcome are added, at the weight that the other outcome implies (after Agresti and Coull).
    [[nodiscard]] WeightSpread spreadOf(const Sums& sums) const;

    /// How many unweighted rows would know a rate near `rate` as well as these rows do.
    [[nodiscard]] double effectiveCount(const Sums& sums, double rate) const {
        const WeightSpread spread = spreadOf(sums);
        return sums.weight() / ((1 - rate) * spread.events + rate * spread.nonEvents);
    }
};

} // namespace calibrant
