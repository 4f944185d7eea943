#pragma once

#include "policy/terms.h"

namespace calibrant {

/// The one function that decides, in its two halves. Both rise with the probability, so sorted rows can be shared
/// out by binary search, and then agree row for row with deciding each one.
class Decider {
public:
    explicit Decider(const Terms& resolved);

    /// The index of the action for a probability, or nothing where the policy holds.
    [[nodiscard]] std::optional<std::size_t> decide(double probability) const;

    /// -1 below the first edge, and the number of bins above the last.
    [[nodiscard]] std::ptrdiff_t binOf(double probability) const;
    [[nodiscard]] bool holds(std::ptrdiff_t bin) const;

    /// The action, were the probability not held.
    [[nodiscard]] std::size_t actionFor(double probability) const;

private:
    std::vector<double> edges_;
    std::vector<bool> held_;
    std::vector<double> thresholds_;
    Tie tie_;
    Numeric numeric_;
};

} // namespace calibrant
