#include "policy/version1_rules.h"

namespace calibrant::version1 {

BinStatus statusOf(const Sums& sums, const Weighting& weighting, const Gates& gates) {
    if (!exceeds(sums.gap(), gates.maxGap)) {
        return BinStatus::Ok;
    }
    const Interval rates = wilsonInterval(sums.eventRate(), weighting.effectiveCount(sums, sums.eventRate()));
    return within(sums.meanScore(), rates.low, rates.high) ? BinStatus::Inconclusive : BinStatus::Miscalibrated;
}

std::optional<Sums> biasedRowsOf(const Report& report, const Gates& gates) {
    const auto isBeyondChance = [&](const Sums& sums) {
        const double q = std::ranges::min({sums.meanScore(), sums.eventRate()}, {},
                                          [](double rate) { return std::abs(rate - 0.5); });
        return sums.rows > 0 &&
               exceeds(sums.gap(), 3.3 * std::sqrt(q * (1 - q) / report.weighting.effectiveCount(sums, q)));
    };
    for (const Bin& tenth : report.bands) {
        if (isBeyondChance(tenth.sums) && exceeds(tenth.sums.gap(), gates.maxGap)) {
            return tenth.sums;
        }
    }
    for (const Sums& range : report.ranges) {
        const double oddsRatio = std::exp(std::abs(logit(range.eventRate()) - logit(range.meanScore())));
        if (isBeyondChance(range) && exceeds(oddsRatio, gates.maxOddsRatio)) {
            return range;
        }
    }
    return std::nullopt;
}

} // namespace calibrant::version1
