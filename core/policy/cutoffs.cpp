#include "policy/cutoffs.h"

#include <bit>

namespace calibrant {
namespace {

/// The least probability from `low` up for which `reached` holds, or else `high`. The bits of doubles that are not
/// negative are in their order.
template <typename Reached>
double leastProbability(double low, double high, const Reached& reached) {
    auto first = std::bit_cast<std::uint64_t>(low + 0.0);
    for (auto last = std::bit_cast<std::uint64_t>(high); first < last;) {
        const std::uint64_t middle = first + (last - first) / 2;
        reached(std::bit_cast<double>(middle)) ? last = middle : first = middle + 1;
    }
    return std::bit_cast<double>(first);
}

} // namespace

Interval limitedRangeOf(const ResolvedPolicy& policy) {
    const std::vector<double>& cuts = policy.rule.thresholds;
    const std::size_t limited = policy.limitedAction();
    return {limited == 0 ? 0 : std::clamp(cuts[limited - 1], 0.0, 1.0),
            limited == cuts.size() ? 1 : std::clamp(cuts[limited], 0.0, 1.0)};
}

std::vector<double> cutoffsOf(const ResolvedPolicy& policy, const std::optional<Allocation>& allocation) {
    std::vector<double> cuts = policy.rule.thresholds;
    if (!allocation || !allocation->binds()) {
        return cuts;
    }
    const CapacityRule capacityRule(policy);
    const std::size_t limited = capacityRule.limitedAction();
    const double from = limitedRangeOf(policy).low;
    const double to = limitedRangeOf(policy).high;
    const double bar =
        allocation->marginalShare > 0 ? std::nextafter(allocation->slotValue, -kInfinity) : allocation->slotValue;
    const double lowest = capacityRule.risingSaving(from) > bar ? from : allocation->cutoff;
    const auto actionAt = [&](double p) {
        if (std::isinf(allocation->cutoff)) {
            return capacityRule.nextBest(p);
        }
        if (p < lowest) {
            return std::min(capacityRule.nextBest(p), limited - 1);
        }
        return capacityRule.fallingSaving(p) > bar ? limited : std::max(capacityRule.nextBest(p), limited + 1);
    };
    for (std::size_t i = 0; i < cuts.size(); ++i) {
        const bool isBelow = i < limited;
        if (!within(std::clamp(cuts[i], 0.0, 1.0), from, to) || (isBelow ? actionAt(from) > i : actionAt(to) <= i)) {
            continue;
        }
        const double top = limited == cuts.size() ? kInfinity : cuts[limited];
        cuts[i] = actionAt(to) <= i ? top : leastProbability(from, to, [&](double p) { return actionAt(p) > i; });
    }
    return cuts;
}

bool startsAbove(const ResolvedTerms& terms, const Report& report, std::size_t cut) {
    if (terms.policy() == nullptr || !report.allocation || !report.allocation->binds()) {
        return terms->rule.tie == Tie::Lower;
    }
    return report.allocation->marginalShare > 0 && cut == terms.policy()->limitedAction();
}

ResolvedPolicy underCostModel(ResolvedPolicy policy) {
    policy.rule = {
        sourceNameOf(CostModelRule{}, policy.capacity.has_value()), policy.rule.tie, policy.costs.thresholds(), {}};
    return policy;
}

std::vector<double> costModelCutoffs(const ResolvedPolicy& policy, const Report& report) {
    return policy.hasGroups() ? std::vector<double>() : cutoffsOf(underCostModel(policy), report.costModelAllocation);
}

Decider pricedDecider(EvaluationTerms terms, const Report& report) {
    terms.rule.thresholds = report.cutoffs;
    if (report.allocation && report.allocation->binds()) {
        // A cut-off under a limit is the first score that gets the action, and need not be a round number.
        terms.rule.tie = Tie::Upper;
    }
    return Decider(terms);
}

} // namespace calibrant
