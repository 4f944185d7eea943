#include "stats/capacity_projection.h"

#include "policy/decision.h"

#include <bit>

namespace calibrant {
namespace {

constexpr double kBeyondAnySaving = 1e101;

class Claims {
public:
    explicit Claims(const Claimant& claimant)
        : partition_(claimant.partition), tally_(claimant.partition.tally()), policy_(claimant.policy),
          capacityRule_(policy_) {
        const Decider decider(policy_);
        const std::size_t action = capacityRule_.limitedAction();
        range_ = {tally_.firstWhere([&](double p) { return decider.actionFor(p) >= action; }),
                  tally_.firstWhere([&](double p) { return decider.actionFor(p) > action; })};
        // Ties lie at the range's two ends, and save nothing.
        claimed_ = range_;
        while (capacityRule_.followsCosts() && claimed_.begin < claimed_.end &&
               decider.isTie(tally_.score(claimed_.begin))) {
            claimed_.begin = tally_.firstAbove(tally_.score(claimed_.begin));
        }
        while (capacityRule_.followsCosts() && claimed_.begin < claimed_.end &&
               decider.isTie(tally_.score(claimed_.end - 1))) {
            claimed_.end = tally_.firstAtLeast(tally_.score(claimed_.end - 1));
        }
    }

    /// A case wants a slot if it saves more than this.
    [[nodiscard]] double floor() const { return capacityRule_.followsCosts() ? 0 : -kBeyondAnySaving; }

    [[nodiscard]] Span savingMoreThan(double bar) const {
        const std::size_t begin =
            std::clamp(tally_.firstWhere([&](double p) { return capacityRule_.risingSaving(p) > bar; }), claimed_.begin,
                       claimed_.end);
        return {begin, std::clamp(tally_.firstWhere([&](double p) { return capacityRule_.fallingSaving(p) <= bar; }),
                                  begin, claimed_.end)};
    }
    [[nodiscard]] double weightOver(double bar) const { return partition_.decided(savingMoreThan(bar)).weight(); }

    /// All who save more than `bar` get the action, and `share` of those who save more than `lowerBar` only.
    [[nodiscard]] Allocation allocation(double bar, double lowerBar, double share) const {
        const std::vector<Sums> sure = withAction(savingMoreThan(bar));
        const std::vector<Sums> marginal = withAction(savingMoreThan(lowerBar));
        Allocation result{sure, bar == floor() ? 0 : bar, share};
        for (std::size_t i = 0; i < sure.size(); ++i) {
            result.actions[i] = sure[i].blendedWith(marginal[i], share);
        }
        const Span granted = savingMoreThan(share > 0 ? lowerBar : bar);
        result.cutoff = granted.begin < granted.end ? tally_.score(granted.begin) : kInfinity;
        result.turnedAway =
            partition_.decided(savingMoreThan(floor())).rows - result.actions[capacityRule_.limitedAction()].rows;
        return result;
    }

private:
    [[nodiscard]] std::vector<Sums> withAction(Span granted) const {
        std::vector<Sums> actions = partition_.byAction(policy_);
        actions[capacityRule_.limitedAction()] = partition_.decided(granted);
        for (std::size_t other = 0; other < actions.size(); ++other) {
            const Span own{tally_.firstWhere([&](double p) { return capacityRule_.nextBest(p) >= other; }),
                           tally_.firstWhere([&](double p) { return capacityRule_.nextBest(p) > other; })};
            for (const Span denied : {Span{range_.begin, granted.begin}, Span{granted.end, range_.end}}) {
                actions[other] +=
                    partition_.decided({std::max(denied.begin, own.begin), std::min(denied.end, own.end)});
            }
        }
        return actions;
    }

    const Partition& partition_;
    const Tally& tally_;
    const ResolvedPolicy& policy_;
    CapacityRule capacityRule_;
    Span range_;
    Span claimed_;
};

} // namespace

std::vector<Allocation> allocate(const std::vector<Claimant>& claimants, double slots) {
    const std::vector<Claims> all(claimants.begin(), claimants.end());

    const auto wanted = [&](double bar) {
        double total = 0;
        std::ranges::for_each(all, [&](const Claims& claims) { total += claims.weightOver(bar); });
        return total;
    };
    // The least bar that leaves enough slots, by halving over all doubles in their order.
    const double floor = all.at(0).floor();
    std::uint64_t tooLow = rankOf(floor);
    std::uint64_t enough = exceeds(wanted(floor), slots) ? rankOf(kBeyondAnySaving) : tooLow;
    while (enough > tooLow + 1) {
        const std::uint64_t middle = tooLow + (enough - tooLow) / 2;
        (exceeds(wanted(valueOf(middle)), slots) ? tooLow : enough) = middle;
    }
    const double bar = valueOf(enough) + 0.0;
    const double lowerBar = bar == floor ? bar : std::nextafter(bar, -kInfinity);
    const double share =
        bar != floor && exceeds(slots, wanted(bar)) ? (slots - wanted(bar)) / (wanted(lowerBar) - wanted(bar)) : 0;
    std::vector<Allocation> allocations;
    std::ranges::transform(all, std::back_inserter(allocations),
                           [&](const Claims& claims) { return claims.allocation(bar, lowerBar, share); });
    return allocations;
}

Allocation allocateAt(const Claimant& claimant, const Allocation& whole) {
    const Claims claims(claimant);
    return whole.binds()
               ? claims.allocation(whole.slotValue, std::nextafter(whole.slotValue, -kInfinity), whole.marginalShare)
               : claims.allocation(claims.floor(), claims.floor(), 0);
}

} // namespace calibrant
