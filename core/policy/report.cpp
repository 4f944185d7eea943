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

double Report::costOf(const std::vector<Sums>& actions, const CostTable& costs) const {
    double total = costs.holdPrice().of(held);
    for (std::size_t i = 0; i < actions.size(); ++i) {
        total += costs.actions.at(i).price.of(actions[i]);
    }
    return total;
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
            bin.interval = wilsonInterval(rate, spread.effectiveCount(bin.sums, rate));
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
