#include "policy/weighting.h"

namespace calibrant {

WeightSpread Weighting::spreadOf(const Sums& sums) const {
    if (outcomeRatios.empty() || sums.weight() <= 0) {
        return pooled;
    }
    const double ratio = outcomeRatioAt(sums.meanScore());
    const double events = sums.eventWeight > 0 ? sums.eventSquares / sums.eventWeight
                                               : ratio * sums.nonEventSquares / sums.nonEventWeight;
    const double nonEvents = sums.nonEventWeight > 0 ? sums.nonEventSquares / sums.nonEventWeight : events / ratio;
    const auto padded = [](double seen, double weight, double implied) {
        const double added = kZ95 * kZ95 / 2 * implied;
        return std::max(seen, std::lerp(seen, implied, added / (weight + added)));
    };
    return {padded(events, sums.eventWeight, ratio * nonEvents),
            padded(nonEvents, sums.nonEventWeight, events / ratio)};
}

} // namespace calibrant
