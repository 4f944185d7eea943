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

template <typename List>
void addEach(List& totals, const List& parts) {
    for (std::size_t i = 0; i < totals.size(); ++i) {
        totals[i] += parts.at(i);
    }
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

Bill& Bill::operator+=(const Bill& other) {
    addEach(actions, other.actions);
    for (double Bill::* sum : {&Bill::held, &Bill::costModelTotal, &Bill::minimumTotal, &Bill::unlimitedTotal,
                               &Bill::unlimitedCostModelTotal}) {
        this->*sum += other.*sum;
    }
    return *this;
}

double Report::costOf(const std::vector<Sums>& byAction, const CostTable& costs) const {
    double total = costs.holdPrice().of(held);
    for (std::size_t i = 0; i < byAction.size(); ++i) {
        total += costs.actions.at(i).price.of(byAction[i]);
    }
    return total;
}

Bill Report::bill(const ResolvedPolicy& policy) const {
    const CostTable& costs = policy.costs;
    if (policy.hasGroups()) {
        const double others = costs.holdPrice().of(otherGroups);
        Bill sum{std::vector<Price>(costs.actions.size()), others, others, others, others, others};
        for (std::size_t i = 0; i < policy.members.size(); ++i) {
            sum += members.at(i).bill(policy.members[i]);
        }
        return sum;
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

void Report::pool(std::vector<Report> memberReports, const Sums& others, const ResolvedPolicy& policy) {
    members = std::move(memberReports);
    held = otherGroups = others;
    tenths = {};
    cutoffs.clear();
    ranges = costModelRanges = minimum.actions = std::vector<Sums>(policy.costs.actions.size());
    allocation = policy.capacity ? std::optional(Allocation{ranges}) : std::nullopt;
    for (const Report& member : members) {
        held += member.held;
        addEach(tenths, member.tenths);
        addEach(ranges, member.ranges);
        addEach(costModelRanges, member.costModelRanges);
        addEach(minimum.actions, member.minimum.actions);
        if (const auto& own = member.allocation; own && allocation) {
            addEach(allocation->actions, own->actions);
            allocation = {allocation->actions, own->slotValue, own->marginalShare,
                          std::min(allocation->cutoff, own->cutoff), allocation->turnedAway + own->turnedAway};
        }
    }
}

void Report::setBins(const std::vector<Sums>& sums, const EvaluationTerms& terms) {
    bins.assign(sums.size(), {});
    double weight = 0;
    double weightedGaps = 0;
    double largestGap = 0;
    for (std::size_t i = 0; i < bins.size(); ++i) {
        Bin& bin = bins[i];
        bin.lower = terms.edges.at(i);
        bin.upper = terms.edges.at(i + 1);
        bin.isLast = i + 1 == bins.size();
        bin.sums = sums[i];
        if (bin.sums.rows > 0) {
            const double rate = bin.sums.eventRate();
            bin.interval = wilsonInterval(rate, weighting.effectiveCount(bin.sums, rate));
            weight += bin.sums.weight();
            weightedGaps += bin.sums.weight() * bin.sums.gap();
            largestGap = std::max(largestGap, bin.sums.gap());
        }
        bin.status = terms.heldBins.contains(i) ? BinStatus::Held : statusOf(bin, terms.gates);
    }
    const Figure noRows = Figure::undefined("no bin has rows");
    metrics.ece = weight > 0 ? weightedGaps / weight : noRows;
    metrics.maxGap = weight > 0 ? largestGap : noRows;
}

} // namespace calibrant
