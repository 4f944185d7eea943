#pragma once

#include "policy/sums.h"

#include <optional>
#include <string>
#include <vector>

namespace calibrant {

inline constexpr std::size_t kMaxActions = 8;

/// What one case costs, by its outcome. A gain is negative.
struct Price {
    double ifEvent = 0;
    double ifNoEvent = 0;

    [[nodiscard]] double expected(double probability) const {
        return probability * ifEvent + (1 - probability) * ifNoEvent;
    }
    [[nodiscard]] double of(const Sums& cases) const {
        return cases.eventWeight * ifEvent + cases.nonEventWeight * ifNoEvent;
    }
    Price& operator+=(const Price& other) { return *this = {ifEvent + other.ifEvent, ifNoEvent + other.ifNoEvent}; }
    bool operator==(const Price&) const = default;
};

struct Action {
    std::string name;
    Price price;
    /// Where the owner is unsure of a cost, the range in which it lies.
    std::optional<Interval> eventRange = {};
    std::optional<Interval> noEventRange = {};
    bool operator==(const Action&) const = default;
};

struct CostTable {
    std::string version;
    std::string unit;
    /// From the action for low probabilities to the one for high.
    std::vector<Action> actions;
    std::optional<Price> hold;

    /// The usual table: no action or act, with the two correct outcomes free.
    static CostTable ofErrors(double falsePositive, double falseNegative);

    /// Throws InputError for a table that breaks a rule.
    void check() const;

    /// An action, and an earlier one that suits higher probabilities than it does.
    [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> firstOutOfOrder() const;

    /// The declared price of a held case, or else the dearest action for each outcome.
    [[nodiscard]] Price holdPrice() const;

    /// Where the cheapest action changes: one threshold between each two actions. An action that is never the
    /// cheapest gets an empty range, which at either end of the list takes an infinite threshold.
    [[nodiscard]] std::vector<double> thresholds() const;

    [[nodiscard]] std::vector<std::string> neverCheapest() const;

    /// The tables with each uncertain cost at one end of its range. Empty if none is uncertain.
    [[nodiscard]] std::vector<CostTable> corners() const;
    /// Widens any range that its cost has left.
    void widenRanges();

    bool operator==(const CostTable&) const = default;
};

} // namespace calibrant
