#pragma once

#include "policy/report.h"

namespace calibrant {

/// What the cost model's thresholds cost over the best ones on the same score, within any capacity.
struct Regret {
    /// These are costs on the cohort. The upper bound holds 19 times in 20. The lower one is three standard errors
    /// down, since it is the largest of hundreds.
    double estimate = 0;
    double lower = 0;
    double upper = 0;
    /// The estimate over every possible cut: the cost model's total less the cohort minimum.
    double onCohort = 0;
    /// What the cost model's mistakes cost, and what they would with no model.
    double mistakes = 0;
    double mistakesWithoutModel = 0;
    double events = 0;

    /// Whether a model makes so few mistakes that a share of them would say nothing. A quarter of the mistakes with no
    /// model is then the yardstick.
    [[nodiscard]] bool hasFewMistakes(double cost) const { return mistakes - cost < mistakesWithoutModel / 4; }
    /// Of the mistakes that would be left without this cost.
    [[nodiscard]] double shareOf(double cost) const {
        return cost > 0 ? cost / std::max(mistakes - cost, mistakesWithoutModel / 4) : 0;
    }
    [[nodiscard]] double upperShare() const { return shareOf(upper); }

    /// The least `max_regret` under which the gate passes.
    [[nodiscard]] double limitNeeded() const { return std::max(shareOf(estimate), upperShare() / 2); }
    [[nodiscard]] bool passes(double limit) const { return !exceeds(limitNeeded(), limit); }
    [[nodiscard]] bool isCostly(double limit) const { return exceeds(shareOf(lower), limit); }
    /// Roughly how many would let a calibrated model pass. 0 if it passes, or is shown to be costly. So few events may
    /// tell too little to work that out, and then it is the least that could do.
    [[nodiscard]] double moreEvents(double limit) const;
    [[nodiscard]] bool isFarFromPassing(double limit) const { return limitNeeded() > 4 * limit; }

    Regret& operator+=(const Regret& other);
};

/// With groups, the members' together. Nothing where there is no threshold to judge, where the rows not held lack an
/// outcome, or for a contract of version 1.
std::optional<Regret> regretOf(const Report& report, const ResolvedPolicy& policy);

} // namespace calibrant
