#include "insight/sensitivity.h"

#include "stats/limited_minimum.h"
#include "stats/partition.h"

namespace calibrant {
namespace {

constexpr double kNearBest = 1.01;

/// Each corner of the hull demands errors.x + r·errors.y ≤ 1.01 (corner.x + r·corner.y), a bound on r from one side.
Interval ratiosNearBest(const Sensitivity& sensitivity) {
    Interval ratios{0, kInfinity};
    for (const CurvePoint& corner : sensitivity.hullErrors) {
        const double slope = sensitivity.errors.y - kNearBest * corner.y;
        const double room = kNearBest * corner.x - sensitivity.errors.x;
        if (slope > 0) {
            ratios.high = std::min(ratios.high, room / slope);
        } else if (room < 0) {
            ratios.low = std::max(ratios.low, slope < 0 ? room / slope : kInfinity);
        }
    }
    return ratios.low <= ratios.high && std::isfinite(ratios.low) ? ratios : Interval{};
}

/// The cuts, from the first to the last, that keep two actions within any capacity.
Span cutsWithin(const Partition& partition, const std::optional<Limit>& limit) {
    const Tally& tally = partition.tally();
    if (!limit) {
        return tally.whole();
    }
    if (limit->action == 1) {
        return {tally.firstWhere([&](double score) {
                    return !exceeds(partition.decided({tally.firstAtLeast(score), tally.size()}).weight(),
                                    limit->slots);
                }),
                tally.size()};
    }
    return {0, tally.firstWhere([&](double score) {
                return exceeds(partition.decided({0, tally.firstAbove(score)}).weight(), limit->slots);
            })};
}

/// What the wrong one of two actions adds to the right one, from its least to its most.
Interval rangeOfError(const std::vector<CostTable>& corners, std::size_t wrong, double Price::* outcome) {
    Interval range{kInfinity, -kInfinity};
    for (const CostTable& corner : corners) {
        const double added = corner.actions[wrong].price.*outcome - corner.actions[1 - wrong].price.*outcome;
        range = {std::min(range.low, added), std::max(range.high, added)};
    }
    return range;
}

/// The best cut need not be a corner of the hull, so all are searched, by branch and bound.
class MinimaxSearch {
public:
    MinimaxSearch(const Partition& partition, std::vector<CostTable> corners, const std::optional<Limit>& limit)
        : partition_(partition), tally_(partition.tally()), corners_(std::move(corners)) {
        for (const CostTable& corner : corners_) {
            const std::vector<Sums> best = cheapestWithin(partition, corner, limit).actions;
            least_.push_back(costOf(corner, best[0], best[1]));
        }
        const Span cuts = cutsWithin(partition, limit);
        const Sums above = partition.decided({cuts.end, tally_.size()});
        consider(cuts.end, partition.decided({0, cuts.end}), above);
        search(cuts, partition.decided({0, cuts.begin}), above);
    }

    std::size_t cut = 0;
    double worst = kInfinity;

private:
    static double costOf(const CostTable& costs, const Sums& below, const Sums& above) {
        return costs.actions[0].price.of(below) + costs.actions[1].price.of(above);
    }

    /// The least that the worst case can be, were each row of `undecided` to get its cheaper action.
    [[nodiscard]] double bound(const Sums& below, const Sums& undecided, const Sums& above) const {
        double most = 0;
        for (std::size_t i = 0; i < corners_.size(); ++i) {
            const Price& lower = corners_[i].actions[0].price;
            const Price& upper = corners_[i].actions[1].price;
            const Price cheaper{std::min(lower.ifEvent, upper.ifEvent), std::min(lower.ifNoEvent, upper.ifNoEvent)};
            most = std::max(most, costOf(corners_[i], below, above) + cheaper.of(undecided) - least_[i]);
        }
        return most;
    }

    void consider(std::size_t at, const Sums& below, const Sums& above) {
        if (const double here = bound(below, {}, above);
            exceeds(worst, here) || (nearlyEqual(worst, here) && at > cut)) {
            worst = here;
            cut = at;
        }
    }

    /// The cuts from the span's first entry up to, but not at, its end.
    void search(Span span, const Sums& below, const Sums& above) {
        const Sums inside = partition_.decided(span);
        if (inside.rows == 0 || exceeds(bound(below, inside, above), worst)) {
            return;
        }
        const double middleScore = tally_.score((span.begin + span.end) / 2);
        const std::size_t middle =
            middleScore > tally_.score(span.begin) ? tally_.firstAtLeast(middleScore) : tally_.firstAbove(middleScore);
        if (middle == span.end) {
            consider(span.begin, below, Sums(inside) += above);
            return;
        }
        const Sums belowMiddle = partition_.decided({span.begin, middle}) += below;
        const Sums aboveMiddle = partition_.decided({middle, span.end}) += above;
        const auto lower = [&] { search({span.begin, middle}, below, aboveMiddle); };
        const auto upper = [&] { search({middle, span.end}, belowMiddle, above); };
        // The likelier half first, so that the other is more often ruled out.
        if (bound(below, partition_.decided({span.begin, middle}), aboveMiddle) <
            bound(belowMiddle, partition_.decided({middle, span.end}), above)) {
            lower();
            upper();
        } else {
            upper();
            lower();
        }
    }

    const Partition& partition_;
    const Tally& tally_;
    std::vector<CostTable> corners_;
    std::vector<double> least_;
};

} // namespace

double Sensitivity::avoidableShare(double falsePositiveCost, double falseNegativeCost) const {
    const auto costOf = [&](const CurvePoint& point) {
        return point.x * falsePositiveCost + point.y * falseNegativeCost;
    };
    const double least = costOf(std::ranges::min(hullErrors, {}, costOf));
    return exceeds(costOf(errors), least) ? costOf(errors) / least - 1 : 0;
}

std::optional<Sensitivity> sensitivityOf(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report) {
    const CostTable& costs = policy.costs;
    if (costs.actions.size() != 2 || !costs.neverCheapest().empty() || policy.hasGroups()) {
        return std::nullopt;
    }
    const Partition partition(evidence.whole, policy);
    const std::vector<Sums>& actions = report.actions();
    Sensitivity result;
    result.falsePositive = costs.actions[1].price.ifNoEvent - costs.actions[0].price.ifNoEvent;
    result.falseNegative = costs.actions[0].price.ifEvent - costs.actions[1].price.ifEvent;
    result.errors = {actions[1].nonEventWeight, actions[0].eventWeight};
    const std::optional<Limit> limit = limitOf(policy, report.all.weight());
    const Span cuts = cutsWithin(partition, limit);
    result.hullErrors = {{partition.decided({cuts.begin, partition.tally().size()}).nonEventWeight,
                          partition.decided({0, cuts.begin}).eventWeight}};
    for (const Block& block : partition.hull(cuts)) {
        const CurvePoint last = result.hullErrors.back();
        result.hullErrors.push_back({std::max(0.0, last.x - block.nonEventWeight), last.y + block.eventWeight});
    }
    if (limit) {
        // These may share the last slots among equal scores, which no cut does.
        const std::vector<Sums>& least = report.minimum.actions;
        result.hullErrors.insert(result.hullErrors.end(),
                                 {result.errors, {least[1].nonEventWeight, least[0].eventWeight}});
    }
    result.ratios = ratiosNearBest(result);
    if (std::vector<CostTable> corners = costs.corners(); !corners.empty()) {
        result.falsePositiveRange = rangeOfError(corners, 1, &Price::ifNoEvent);
        result.falseNegativeRange = rangeOfError(corners, 0, &Price::ifEvent);
        const MinimaxSearch search(partition, std::move(corners), limit);
        result.minimaxThreshold =
            search.cut < partition.tally().size() ? partition.tally().score(search.cut) : kInfinity;
        result.minimaxAvoidable = search.worst;
    }
    return result;
}

std::vector<NetBenefit> decisionCurve(const Tally& tally, const std::vector<double>& thresholds) {
    std::vector<NetBenefit> curve;
    for (const double t : thresholds) {
        const auto benefitOf = [&](const Sums& actedOn) {
            return (actedOn.eventWeight - actedOn.nonEventWeight * t / (1 - t)) / tally.total().weight();
        };
        curve.push_back({t, benefitOf(tally.sum({tally.firstAtLeast(t), tally.size()})), benefitOf(tally.total())});
    }
    return curve;
}

std::vector<RateShift> eventRateCurve(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report) {
    const Partition partition(evidence.whole, policy);

    const std::optional<Limit> limit = limitOf(policy, report.all.weight());
    std::vector<RateShift> curve;
    for (int step = -16; step <= 16; ++step) {
        // Events that are so many times as common cost as much as events that are so many times as dear.
        const double factor = std::exp2(step / 8.0);
        CostTable costs = policy.costs;
        costs.hold = costs.holdPrice();
        costs.hold->ifEvent *= factor;
        std::ranges::for_each(costs.actions, [factor](Action& action) { action.price.ifEvent *= factor; });
        const double weight = factor * report.all.eventWeight + report.all.nonEventWeight;
        curve.push_back({factor * report.all.eventWeight / weight, report.costOf(report.actions(), costs) / weight,
                         report.costOf(cheapestWithin(partition, costs, limit).actions, costs) / weight});
    }
    return curve;
}

} // namespace calibrant
