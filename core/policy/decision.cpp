#include "policy/decision.h"

namespace calibrant {

Decider::Decider(const Terms& resolved)
    : edges_(resolved.bins.edges), held_(resolved.bins.count), thresholds_(resolved.rule.thresholds),
      tie_(resolved.rule.tie), numeric_(resolved.numeric) {
    for (const std::size_t bin : resolved.heldBins) {
        held_.at(bin) = true;
    }
}

std::optional<std::size_t> Decider::decide(double probability) const {
    if (!within(probability, 0, 1) || holds(binOf(probability))) {
        return std::nullopt;
    }
    return actionFor(probability);
}

std::ptrdiff_t Decider::binOf(double probability) const {
    if (probability == edges_.back()) {
        return std::ssize(held_) - 1;
    }
    return std::ranges::upper_bound(edges_, probability) - edges_.begin() - 1;
}

bool Decider::holds(std::ptrdiff_t bin) const {
    return bin < 0 || bin >= std::ssize(held_) || held_[static_cast<std::size_t>(bin)];
}

std::size_t Decider::actionFor(double probability) const {
    if (numeric_.belowResolution == BelowResolution::Zero && probability < numeric_.resolution) {
        probability = 0;
    }
    const double tolerance = probability == 0 || probability == 1 ? 0 : numeric_.tieTolerance;
    return static_cast<std::size_t>(std::ranges::count_if(thresholds_, [&](double threshold) {
        return std::abs(probability - threshold) <= tolerance ? tie_ == Tie::Upper : probability > threshold;
    }));
}

} // namespace calibrant
