#include "insight/cost_curve.h"

#include "policy/decision.h"
#include "stats/limited_minimum.h"

namespace calibrant {
namespace {

/// The rows below the point under which so much weight lies, and the score there.
CurveStep stepAtWeight(const std::vector<CurveStep>& steps, double weight) {
    const auto above = std::ranges::lower_bound(steps.begin() + 1, steps.end() - 1, weight, {},
                                                [](const CurveStep& step) { return step.below.weight(); });
    const Sums& before = (above - 1)->below;
    const double width = above->below.weight() - before.weight();
    return {above->score, before.blendedWith(above->below, width > 0 ? (weight - before.weight()) / width : 0), {}};
}

/// `below` has the rows under each action's range, and then all rows.
double costBetween(const std::vector<Sums>& below, const CostTable& costs) {
    double cost = 0;
    for (std::size_t i = 0; i < costs.actions.size(); ++i) {
        cost += costs.actions[i].price.of(below[i + 1]) - costs.actions[i].price.of(below[i]);
    }
    return cost;
}

} // namespace

std::vector<CostStep> costCurveOf(const std::vector<CurveStep>& steps, const ResolvedPolicy& policy,
                                  const Report& report, std::size_t cut) {
    const CostTable& costs = policy.costs;
    std::optional<Limit> limit = limitOf(policy, report.all.weight());
    if (limit && limit->action != cut && limit->action != cut + 1) {
        limit.reset();
    }
    const std::optional<CapacityRule> capacityRule = limit ? std::optional(CapacityRule(policy)) : std::nullopt;
    const std::vector<double>& others = limit ? policy.rule.thresholds : report.cutoffs;
    const double lowest = cut == 0 ? 0 : std::max(0.0, others[cut - 1]);
    const double highest = cut + 1 == others.size() ? 1 : std::min(1.0, others[cut + 1]);
    std::vector<Sums> fixed(1);
    for (const Sums& range : limit ? report.ranges : report.actions()) {
        fixed.push_back(Sums(fixed.back()) += range);
    }

    std::vector<CostStep> curve;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const double from = std::max(lowest, steps[i].score);
        const double to = std::min(highest, i + 1 < steps.size() ? steps[i + 1].score : 1);
        std::vector<Sums> below = fixed;
        below[cut + 1] = steps[i].below;
        if (limit && exceeds(below[limit->action + 1].weight(), below[limit->action].weight() + limit->slots)) {
            const bool isLowerEnd = limit->action == cut + 1;
            const std::size_t otherEnd = isLowerEnd ? cut + 2 : cut;
            const CurveStep last =
                stepAtWeight(steps, steps[i].below.weight() + (isLowerEnd ? limit->slots : -limit->slots));
            if (otherEnd == 0 || otherEnd == costs.actions.size() ||
                capacityRule->saving(isLowerEnd ? to : from) < capacityRule->saving(last.score)) {
                continue;
            }
            below[otherEnd] = last.below;
        }
        if (from <= to) {
            curve.push_back(
                {from, to, costs.holdPrice().of(report.held) + costBetween(below, costs), steps[i].above.rows});
        }
    }
    return curve;
}

} // namespace calibrant
