#include "study/priced_parts.h"

#include "policy/cutoffs.h"
#include "stats/capacity_projection.h"

namespace calibrant {
namespace {

std::vector<Allocation> allocationsOf(const std::vector<PricedPart>& parts, double slots, bool byCostModel) {
    std::vector<ResolvedPolicy> policies;
    std::vector<Claimant> claimants;
    policies.reserve(parts.size());
    for (const PricedPart& part : parts) {
        claimants.push_back(
            {part.partition, policies.emplace_back(byCostModel ? underCostModel(part.policy) : part.policy)});
    }
    return allocate(claimants, slots);
}

/// Each part keeps the slots that `allocations` gave it, and the spare ones are shared out by size.
std::vector<CohortMinimum> minimaWithin(const std::vector<PricedPart>& parts, Limit limit,
                                        const std::vector<Allocation>& allocations) {
    double spare = limit.slots;
    double weight = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        spare -= allocations[i].actions[limit.action].weight();
        weight += parts[i].partition.tally().total().weight();
    }
    std::vector<CohortMinimum> minima;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const double share = weight > 0 ? parts[i].partition.tally().total().weight() / weight : 0;
        const double slots = allocations[i].actions[limit.action].weight() + std::max(0.0, spare) * share;
        minima.push_back(cheapestWithin(parts[i].partition, parts[i].policy.costs, Limit{limit.action, slots},
                                        kSearchCells / parts.size()));
    }
    return minima;
}

double totalOf(const std::vector<PricedPart>& parts, const std::vector<CohortMinimum>& minima) {
    double total = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        total += parts[i].report.costOf(minima[i].actions, parts[i].policy.costs);
    }
    return total;
}

void takeMinimum(PricedPart& part, const CohortMinimum& minimum) {
    part.report.minimum = minimum;
    if (ResolvedPolicy& policy = part.policy; policy.rule.source == Source::Empirical) {
        policy.rule.thresholds = minimum.thresholds;
        policy.rule.tie = Tie::Upper;
        policy.numeric.tieTolerance = 0;
    }
}

void settleWithin(std::vector<PricedPart>& parts, Limit limit) {
    const ResolvedRule rule = parts[0].policy.rule;
    const std::vector<Allocation> modelled = allocationsOf(parts, limit.slots, true);
    std::vector<Allocation> own = rule.isChosen() ? allocationsOf(parts, limit.slots, false) : modelled;
    std::vector<CohortMinimum> minima;
    double wanted = 0;
    for (const PricedPart& part : parts) {
        wanted += minima.emplace_back(part.report.minimum).actions[limit.action].weight();
    }
    if (exceeds(wanted, limit.slots)) {
        minima = minimaWithin(parts, limit, modelled);
        if (rule.isChosen() && parts.size() > 1) {
            minima = std::min(minima, minimaWithin(parts, limit, own),
                              [&](const auto& a, const auto& b) { return totalOf(parts, a) < totalOf(parts, b); });
        }
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
        takeMinimum(parts[i], minima[i]);
    }
    if (rule.source == Source::Empirical) {
        own = allocationsOf(parts, limit.slots, false);
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i].report.allocation = own[i];
        parts[i].report.costModelAllocation = modelled[i];
    }
}

} // namespace

void settleRules(std::vector<PricedPart>& parts, double weight) {
    const std::optional<Limit> limit = limitOf(parts.at(0).policy, weight);
    for (PricedPart& part : parts) {
        part.report.minimum = part.partition.cheapestCuts(part.policy.costs);
        if (!limit) {
            takeMinimum(part, part.report.minimum);
        }
    }
    if (limit) {
        settleWithin(parts, *limit);
    }
    for (PricedPart& part : parts) {
        part.report.cutoffs = cutoffsOf(part.policy, part.report.allocation);
    }
}

} // namespace calibrant
