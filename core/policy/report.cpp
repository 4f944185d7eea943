#include "policy/report.h"
#include "policy/bin_status.h"

namespace calibrant {
namespace {

std::vector<Bin> judgedBins(const std::vector<Sums>& sums, const std::vector<double>& edges, const Report& report,
                            const Gates& gates) {
    const auto tests =
        report.peers * static_cast<double>(std::ranges::count_if(sums, [](const Sums& each) { return each.rows > 0; }));
    std::vector<Bin> bins;
    for (const Sums& each : sums) {
        const std::size_t i = bins.size();
        const double rate = each.eventRate();
        bins.push_back({edges.at(i), edges.at(i + 1), i + 1 == sums.size(), each,
                        each.rows > 0 ? wilsonInterval(rate, report.weighting.effectiveCount(each, rate)) : Interval{},
                        statusOf(each, report.weighting, gates, tests)});
    }
    return bins;
}

void poolBins(Report& whole, EvaluationTerms terms) {
    std::vector<Sums> sums(terms.binCount());
    terms.heldBins.clear();
    for (std::size_t bin = 0; bin < sums.size(); ++bin) {
        const auto holds = [bin](const Report& member) { return member.bins.at(bin).status == BinStatus::Held; };
        const bool isHeld = std::ranges::all_of(whole.members, holds);
        for (const Report& member : whole.members) {
            sums[bin] += isHeld || !holds(member) ? member.bins[bin].sums : Sums{};
        }
        if (isHeld) {
            terms.heldBins.insert(bin);
        }
    }
    whole.setBins(sums, terms);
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
    std::vector<Sums> byBand(bands.size());
    cells.clear();
    cutoffs.clear();
    ranges = costModelRanges = minimum.actions = std::vector<Sums>(policy.costs.actions.size());
    allocation = policy.capacity ? std::optional(Allocation{ranges}) : std::nullopt;
    for (const Report& member : members) {
        held += member.held;
        for (std::size_t i = 0; i < byBand.size(); ++i) {
            byBand[i] += member.bands.at(i).sums;
        }
        addEach(ranges, member.ranges);
        addEach(costModelRanges, member.costModelRanges);
        addEach(minimum.actions, member.minimum.actions);
        if (const auto& own = member.allocation; own && allocation) {
            addEach(allocation->actions, own->actions);
            allocation = {allocation->actions, own->slotValue, own->marginalShare,
                          std::min(allocation->cutoff, own->cutoff), allocation->turnedAway + own->turnedAway};
        }
    }
    setBands(byBand, policy.gates);
    if (policy.gates.version > 1) {
        poolBins(*this, policy);
    }
}

void Report::setBands(const std::vector<Sums>& sums, const Gates& gates) {
    bands = judgedBins(sums, bandEdgesOf(gates), *this, gates);
}

void Report::setBins(const std::vector<Sums>& sums, const EvaluationTerms& terms) {
    bins = judgedBins(sums, terms.edges, *this, terms.gates);
    double weight = 0;
    double weightedGaps = 0;
    double largestGap = 0;
    for (std::size_t i = 0; i < bins.size(); ++i) {
        Bin& bin = bins[i];
        if (bin.sums.rows > 0) {
            weight += bin.sums.weight();
            weightedGaps += bin.sums.weight() * bin.sums.gap();
            largestGap = std::max(largestGap, bin.sums.gap());
        }
        bin.status = terms.heldBins.contains(i) ? BinStatus::Held : bin.status;
    }
    const Figure noRows = Figure::undefined("no bin has rows");
    metrics.ece = weight > 0 ? weightedGaps / weight : noRows;
    metrics.maxGap = weight > 0 ? largestGap : noRows;
}

} // namespace calibrant
