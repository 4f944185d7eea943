#include "policy/report.h"

namespace calibrant {
namespace {

BinStatus statusOf(const Bin& bin, const Gates& gates) {
    if (bin.sums.rows == 0) {
        return BinStatus::Empty;
    }
    if (bin.sums.rows < gates.minSupport) {
        return BinStatus::Thin;
    }
    if (!exceeds(bin.sums.gap(), gates.maxGap)) {
        return BinStatus::Ok;
    }
    return within(bin.sums.meanScore(), bin.interval.low, bin.interval.high) ? BinStatus::Inconclusive
                                                                             : BinStatus::Miscalibrated;
}

} // namespace

Sums Report::decided() const {
    Sums total;
    for (const Sums& range : ranges) {
        total += range;
    }
    return total;
}

double Report::largestOpenGap() const {
    double largest = kUndefined;
    for (const Bin& bin : bins) {
        largest = bin.status == BinStatus::Held ? largest : std::fmax(largest, bin.sums.gap());
    }
    return largest;
}

double Bill::total() const {
    double sum = held;
    for (const Price& action : actions) {
        sum += action.ifEvent + action.ifNoEvent;
    }
    return sum;
}

double Report::costOf(const std::vector<Sums>& byAction, const CostTable& costs) const {
    double total = costs.holdPrice().of(held);
    for (std::size_t i = 0; i < byAction.size(); ++i) {
        total += costs.actions.at(i).price.of(byAction[i]);
    }
    return total;
}

Bill Report::bill(const CostTable& costs) const {
    if (pooledBill) {
        return *pooledBill;
    }
    Bill own{{},
             costs.holdPrice().of(held),
             costOf(costModelAllocation ? costModelAllocation->actions : costModelRanges, costs),
             costOf(minimum.actions, costs),
             costOf(ranges, costs),
             costOf(costModelRanges, costs)};
    for (std::size_t i = 0; i < costs.actions.size(); ++i) {
        const Price& price = costs.actions[i].price;
        own.actions.push_back(
            {price.ifEvent * actions().at(i).eventWeight, price.ifNoEvent * actions().at(i).nonEventWeight});
    }
    return own;
}

void Report::pool(std::vector<Report> memberReports, const Sums& others, const Terms& resolved) {
    members = std::move(memberReports);
    held = otherGroups = others;
    tenths = {};
    cutoffs.clear();
    const CostTable& shared = resolved.costs.value();
    ranges = costModelRanges = minimum.actions = std::vector<Sums>(shared.actions.size());
    allocation = resolved.capacity ? std::optional(Allocation{ranges}) : std::nullopt;
    const double heldCost = shared.holdPrice().of(others);
    Bill sum{std::vector<Price>(shared.actions.size()), heldCost, heldCost, heldCost, heldCost, heldCost};
    const auto add = [](auto& totals, const auto& parts) {
        for (std::size_t i = 0; i < totals.size(); ++i) {
            totals[i] += parts.at(i);
        }
    };
    auto member = members.begin();
    for (const auto& part : partsOf(resolved)) {
        held += member->held;
        add(tenths, member->tenths);
        add(ranges, member->ranges);
        add(costModelRanges, member->costModelRanges);
        add(minimum.actions, member->minimum.actions);
        if (const auto& own = member->allocation; own && allocation) {
            add(allocation->actions, own->actions);
            allocation = {allocation->actions, own->slotValue, own->marginalShare,
                          std::min(allocation->cutoff, own->cutoff), allocation->turnedAway + own->turnedAway};
        }
        const Bill own = (member++)->bill(part.second.costs.value());
        add(sum.actions, own.actions);
        sum = {sum.actions,
               sum.held + own.held,
               sum.costModelTotal + own.costModelTotal,
               sum.minimumTotal + own.minimumTotal,
               sum.unlimitedTotal + own.unlimitedTotal,
               sum.unlimitedCostModelTotal + own.unlimitedCostModelTotal};
    }
    pooledBill = sum;
}

double Report::avoidableCost(const CostTable& costs) const {
    const double total = totalCost(costs);
    return exceeds(total, minimumCost(costs)) ? total - minimumCost(costs) : 0;
}

void Report::setBins(const std::vector<Sums>& sums, const Terms& resolved) {
    bins.assign(sums.size(), {});
    double weight = 0;
    double weightedGaps = 0;
    double largestGap = 0;
    for (std::size_t i = 0; i < bins.size(); ++i) {
        Bin& bin = bins[i];
        bin.lower = resolved.bins.edges.at(i);
        bin.upper = resolved.bins.edges.at(i + 1);
        bin.isLast = i + 1 == bins.size();
        bin.sums = sums[i];
        if (bin.sums.rows > 0) {
            const double rate = bin.sums.eventRate();
            bin.interval = wilsonInterval(rate, weighting.effectiveCount(bin.sums, rate));
            weight += bin.sums.weight();
            weightedGaps += bin.sums.weight() * bin.sums.gap();
            largestGap = std::max(largestGap, bin.sums.gap());
        }
        bin.status = resolved.heldBins.contains(i) ? BinStatus::Held : statusOf(bin, resolved.gates);
    }
    const Figure noRows = Figure::undefined("no bin has rows");
    metrics.ece = weight > 0 ? weightedGaps / weight : noRows;
    metrics.maxGap = weight > 0 ? largestGap : noRows;
}

} // namespace calibrant
