#include "policy/regret.h"

#include "base/format.h"
#include "policy/bin_status.h"

namespace calibrant {
namespace {

/// What one cut would save over the policy's: the lower bound, the estimate and the upper bound.
using Savings = std::array<double, 3>;

Savings largerOfEach(const Savings& a, const Savings& b) {
    return {std::max(a[0], b[0]), std::max(a[1], b[1]), std::max(a[2], b[2])};
}

Savings sumOfEach(const Savings& a, const Savings& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

/// The threshold between two neighbouring actions. A cut is given by the rows below it.
struct Boundary {
    /// What the wrong action adds to the right one.
    double falseNegative = 0;
    double falsePositive = 0;
    Sums own;
    Sums all;
    double lowerZ = 3;

    [[nodiscard]] double mistakes() const {
        return falseNegative * own.eventWeight + falsePositive * (all.nonEventWeight - own.nonEventWeight);
    }
    [[nodiscard]] double mistakesWithoutModel() const {
        return std::min(falseNegative * all.eventWeight, falsePositive * all.nonEventWeight);
    }

    [[nodiscard]] Savings savingsAt(const Sums& cut) const {
        const double saving = falseNegative * (own.eventWeight - cut.eventWeight) -
                              falsePositive * (own.nonEventWeight - cut.nonEventWeight);
        const double variance = falseNegative * falseNegative * std::abs(own.eventSquares - cut.eventSquares) +
                                falsePositive * falsePositive * std::abs(own.nonEventSquares - cut.nonEventSquares);
        if (nearlyEqual(cut.weight(), own.weight())) {
            return {};
        }
        // A score interval, as Wilson's is: it allows for rows of the outcome that would move the bound but, by chance,
        // are not there.
        const auto margin = [variance](double z, double unseenRow) {
            const double half = z * unseenRow / 2;
            return z * (half + std::sqrt(variance + half * half));
        };
        const double event = falseNegative * all.eventSquares / all.eventWeight;
        const double nonEvent = falsePositive * all.nonEventSquares / all.nonEventWeight;
        const bool isLower = cut.weight() < own.weight();
        return {saving - margin(lowerZ, isLower ? nonEvent : event), saving,
                saving + margin(1.645, isLower ? event : nonEvent)};
    }

    [[nodiscard]] Savings largestSavings(const std::vector<Sums>& cuts) const {
        Savings largest{};
        for (const Sums& cut : cuts) {
            largest = largerOfEach(largest, savingsAt(cut));
        }
        return largest;
    }
};

Sums cutAtWeight(const std::vector<Sums>& cuts, double weight) {
    const auto above = std::ranges::lower_bound(cuts.begin() + 1, cuts.end() - 1, weight, {}, &Sums::weight);
    const double width = above->weight() - (above - 1)->weight();
    return (above - 1)->blendedWith(*above,
                                    width > 0 ? std::clamp((weight - (above - 1)->weight()) / width, 0.0, 1.0) : 0);
}

/// Over the two ends of a limited action's range, with at most `slots` between them. An end that is null is that of
/// the cohort.
Savings largestSavingsWithin(const Boundary* low, const Boundary* high, std::vector<Sums> cuts, double slots) {
    const std::vector<Sums> grid = cuts;
    for (const Sums& end : {low != nullptr ? low->own : grid.front(), high != nullptr ? high->own : grid.back()}) {
        cuts.insert(cuts.end(),
                    {end, cutAtWeight(grid, end.weight() - slots), cutAtWeight(grid, end.weight() + slots)});
    }
    std::ranges::sort(cuts, {}, &Sums::weight);
    std::vector<Savings> atTop;
    std::ranges::transform(cuts, std::back_inserter(atTop),
                           [&](const Sums& cut) { return high != nullptr ? high->savingsAt(cut) : Savings{}; });
    Savings largest{};
    for (std::size_t from = 0; from < (low != nullptr ? cuts.size() : 1); ++from) {
        const double reach = cuts[from].weight() + slots;
        if (high == nullptr && exceeds(grid.back().weight(), reach)) {
            continue;
        }
        Savings top = high != nullptr ? high->savingsAt(cutAtWeight(grid, reach)) : Savings{};
        for (std::size_t to = from; to < cuts.size() && !exceeds(cuts[to].weight(), reach); ++to) {
            top = largerOfEach(top, atTop[to]);
        }
        largest = largerOfEach(largest, sumOfEach(top, low != nullptr ? low->savingsAt(cuts[from]) : Savings{}));
    }
    return largest;
}

/// One below each action that is the cheapest somewhere, but for the first. The keys are the two actions.
std::map<std::pair<std::size_t, std::size_t>, Boundary>
boundariesOf(const CostTable& costs, const std::vector<Sums>& byAction, const Sums& all, double peers) {
    const std::vector<std::string> useless = costs.neverCheapest();
    std::map<std::pair<std::size_t, std::size_t>, Boundary> boundaries;
    std::optional<std::size_t> lower;
    Sums below;
    for (std::size_t i = 0; i < costs.actions.size(); below += byAction.at(i++)) {
        if (std::ranges::count(useless, costs.actions[i].name) > 0) {
            continue;
        }
        if (lower) {
            const Price& from = costs.actions[*lower].price;
            const Price& to = costs.actions[i].price;
            boundaries[{*lower, i}] = {from.ifEvent - to.ifEvent, to.ifNoEvent - from.ifNoEvent, below, all,
                                       zBeyondChance(peers)};
        }
        lower = i;
    }
    return boundaries;
}

std::optional<Regret> regretOfOne(const Report& report, const ResolvedPolicy& policy) {
    std::vector<Sums> cuts(1);
    for (const Sums& cell : report.cells) {
        cuts.push_back(Sums(cuts.back()) += cell);
    }
    const auto allocation = policy.capacity ? report.costModelAllocation : std::nullopt;
    const std::vector<Sums>& byAction = allocation ? allocation->actions : report.costModelRanges;
    const auto boundaries = boundariesOf(policy.costs, byAction, cuts.back(), report.peers);
    if (boundaries.empty() || cuts.back().eventWeight <= 0 || cuts.back().nonEventWeight <= 0) {
        return std::nullopt;
    }
    Regret regret{.events = report.decided().events};
    Savings savings{};
    const std::size_t limited = policy.limitedAction();
    std::array<const Boundary*, 2> ends{};
    for (const auto& [actions, boundary] : boundaries) {
        regret.mistakes += boundary.mistakes();
        regret.mistakesWithoutModel += boundary.mistakesWithoutModel();
        if (actions.first == limited || actions.second == limited) {
            ends.at(actions.first == limited ? 1 : 0) = &boundary;
        } else {
            savings = sumOfEach(savings, boundary.largestSavings(cuts));
        }
    }
    if (policy.capacity && allocation && (ends[0] != nullptr || ends[1] != nullptr)) {
        const double room = allocation->binds() ? 0 : policy.capacity->slotsFor(report.all.weight());
        savings = sumOfEach(savings,
                            largestSavingsWithin(ends[0], ends[1], cuts, std::max(room, byAction[limited].weight())));
    }
    const Bill bill = report.bill(policy);
    regret.onCohort = exceeds(bill.costModelTotal, bill.minimumTotal) ? bill.costModelTotal - bill.minimumTotal : 0;
    regret.lower = savings[0];
    regret.estimate = savings[1] > kRelativeTolerance * regret.mistakes ? savings[1] : 0;
    regret.upper = std::max(savings[2], regret.onCohort);
    return regret;
}

} // namespace

double Regret::moreEvents(double limit) const {
    const double shortfall = 1.25 * (isFarFromPassing(limit) ? 4 : limitNeeded() / limit);
    return passes(limit) || isCostly(limit)
               ? 0
               : std::ceil(format::significant(events * (shortfall * std::sqrt(shortfall) - 1), 2));
}

Regret& Regret::operator+=(const Regret& other) {
    for (double Regret::* sum : {&Regret::estimate, &Regret::lower, &Regret::upper, &Regret::onCohort,
                                 &Regret::mistakes, &Regret::mistakesWithoutModel, &Regret::events}) {
        this->*sum += other.*sum;
    }
    return *this;
}

std::optional<Regret> regretOf(const Report& report, const ResolvedPolicy& policy) {
    std::optional<Regret> total;
    for (std::size_t i = 0; i < policy.parts().size(); ++i) {
        if (const auto part = regretOfOne(report.parts()[i], policy.parts()[i])) {
            total = total.value_or(Regret{}) += *part;
        }
    }
    return total;
}

} // namespace calibrant
