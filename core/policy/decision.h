#pragma once

#include "policy/resolved.h"

namespace calibrant {

/// The one function that decides, in its two halves. Both rise with the probability, so sorted rows can be shared
/// out by binary search, and then agree row for row with deciding each one.
class Decider {
public:
    explicit Decider(const EvaluationTerms& terms);

    /// The index of the action for a probability, or nothing where the policy holds. Capacity plays no part.
    [[nodiscard]] std::optional<std::size_t> decide(double probability) const;

    /// -1 below the first edge, and the number of bins above the last.
    [[nodiscard]] std::ptrdiff_t binOf(double probability) const;
    [[nodiscard]] bool holds(std::ptrdiff_t bin) const;

    /// The action, were the probability not held.
    [[nodiscard]] std::size_t actionFor(double probability) const;
    [[nodiscard]] bool isTie(double probability) const;

private:
    [[nodiscard]] double effective(double probability) const;
    [[nodiscard]] bool ties(double probability, double threshold) const;

    std::vector<double> edges_;
    std::vector<bool> held_;
    std::vector<double> thresholds_;
    Tie tie_;
    Numeric numeric_;
};

/// What a case stands to gain from the action that capacity limits, and what it gets instead.
class CapacityRule {
public:
    /// The policy must have a capacity.
    explicit CapacityRule(const ResolvedPolicy& policy);

    [[nodiscard]] std::size_t limitedAction() const { return limited_; }
    /// Under the cost model only a case that saves something wants a slot. Under any other rule all do that lie between
    /// its thresholds, though their saving may be negative, and those who win none get a neighbouring action.
    [[nodiscard]] bool followsCosts() const { return followsCosts_; }

    /// Over the next best action. It is the lesser of two parts, one that rises with the probability and one that
    /// falls.
    [[nodiscard]] double saving(double probability) const {
        return std::min(risingSaving(probability), fallingSaving(probability));
    }
    [[nodiscard]] double risingSaving(double probability) const { return leastOf(rising_, probability); }
    [[nodiscard]] double fallingSaving(double probability) const { return leastOf(falling_, probability); }

    /// It rises with the probability.
    [[nodiscard]] std::size_t nextBest(double probability) const;

private:
    static double leastOf(const std::vector<Price>& savings, double probability);

    std::size_t limited_;
    bool followsCosts_;
    /// The actions that a case may get instead, in order.
    std::vector<std::size_t> fallbacks_;
    std::vector<Price> rising_;
    std::vector<Price> falling_;
    Decider others_;
};

} // namespace calibrant
