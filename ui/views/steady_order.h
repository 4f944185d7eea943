#pragma once

#include "policy/costs.h"

namespace calibrant {

/// The order in which a view lists actions. An edit may reorder the cost table, and the next number typed must still
/// land on the action that was beside it, so this changes only when actions come or go.
class SteadyOrder {
public:
    void follow(const std::vector<Action>& actions);
    void forget() { names_.clear(); }

    /// The place in the cost table of the action on this line.
    [[nodiscard]] std::size_t actionOn(std::size_t line) const { return destinations_.at(line); }

private:
    std::vector<std::string> names_;
    std::vector<std::size_t> destinations_;
};

} // namespace calibrant
