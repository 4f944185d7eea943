#include "policy/bin_status.h"

#include "policy/version1_rules.h"

namespace calibrant {
namespace {

/// Half the square of 1.645, the one-sided 95% point of the normal distribution.
constexpr double kSurpriseAt95 = 1.353;

/// The log-likelihood ratio of the rows' own rate against `rate`. By Chernoff's bound, a rate this far from the true
/// one has a chance of at most e to minus that.
double surpriseAt(double rate, const Sums& sums, const Weighting& weighting) {
    const auto part = [](double seen, double expected) { return seen > 0 ? seen * std::log(seen / expected) : 0; };
    return weighting.effectiveCount(sums, rate) * (part(sums.eventRate(), rate) + part(1 - sums.eventRate(), 1 - rate));
}

} // namespace

double zBeyondChance(double tests) {
    return std::sqrt(9 + 2 * std::log(tests));
}

Interval ratesNear(double score, double oddsFactor, double gap) {
    const auto times = [score](double factor) { return factor * score / (factor * score + (1 - score)); };
    return {std::max(times(1 / oddsFactor), score - gap), std::min(times(oddsFactor), score + gap)};
}

double surpriseOf(const Sums& sums, const Weighting& weighting, const Gates& gates) {
    const double score = sums.meanScore();
    const Interval allowed = ratesNear(score, gates.maxOddsRatio, gates.maxGap);
    // One row is never a finding, even against a forecast of 0.
    const double oneRow = 1 / weighting.effectiveCount(sums, score);
    const double nearest =
        std::clamp(sums.eventRate(), std::min(allowed.low, score - oneRow), std::max(allowed.high, score + oneRow));
    return nearest == sums.eventRate() ? 0 : surpriseAt(nearest, sums, weighting);
}

BinStatus statusOf(const Sums& sums, const Weighting& weighting, const Gates& gates, double tests) {
    if (sums.rows < gates.minSupport) {
        return sums.rows == 0 ? BinStatus::Empty : BinStatus::Thin;
    }
    if (gates.version == 1) {
        return version1::statusOf(sums, weighting, gates);
    }
    if (surpriseOf(sums, weighting, gates) > std::log(20 * tests)) {
        return BinStatus::Miscalibrated;
    }
    if (exceeds(sums.gap(), gates.maxGap)) {
        return BinStatus::Inconclusive;
    }
    const Interval allowed = ratesNear(sums.meanScore(), gates.maxOddsRatio, 1);
    const Interval gross = ratesNear(sums.meanScore(), gates.maxOddsRatio * 4 / 3, 2 * gates.maxGap);
    const bool rulesOutGrossError =
        std::min(surpriseAt(gross.low, sums, weighting), surpriseAt(gross.high, sums, weighting)) >= kSurpriseAt95;
    return within(sums.eventRate(), allowed.low, allowed.high) && rulesOutGrossError ? BinStatus::Ok : BinStatus::Weak;
}

std::vector<double> bandEdgesOf(const Gates& gates) {
    if (gates.version == 1) {
        return {0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1};
    }
    return {0,   1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01,  0.03,   0.1,    0.2,     0.3,     0.4, 0.5,
            0.6, 0.7,  0.8,  0.9,  0.97, 0.99,  0.997, 0.999, 0.9997, 0.9999, 0.99997, 0.99999, 1};
}

} // namespace calibrant
