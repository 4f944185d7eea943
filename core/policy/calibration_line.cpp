#include "policy/calibration_line.h"

#include "base/logistic.h"

namespace calibrant {
namespace {

struct BandPoints {
    std::vector<Observation> points;
    /// The log-odds of the bands that hold the 10th and the 90th percentile.
    std::vector<double> percentiles;
};

BandPoints pointsOf(const Report& report) {
    const double total = report.decided().weight();
    BandPoints found;
    double below = 0;
    for (const Bin& band : report.bands) {
        const double score = band.sums.meanScore();
        const double before = std::exchange(below, below + band.sums.weight());
        if (band.status == BinStatus::Thin || !(score > 0 && score < 1)) {
            continue;
        }
        found.points.push_back(
            {{1, logit(score)}, band.sums.eventRate(), report.weighting.effectiveCount(band.sums, score)});
        if (below > 0.1 * total && before < 0.9 * total) {
            found.percentiles.resize(2, logit(score));
            found.percentiles[1] = logit(score);
        }
    }
    return found;
}

} // namespace

std::optional<LineError> errorOfLine(const Report& report, const Gates& gates) {
    const BandPoints bands = pointsOf(report);
    const LikelihoodAt likelihood = [&](const Coefficients& at, bool withValue) {
        Likelihood sum;
        std::ranges::for_each(bands.points, [&](const Observation& point) { sum.add<2>(point, at, withValue); });
        return sum;
    };
    constexpr Coefficients diagonal{0, 1};
    const auto line = bands.points.size() > 1 ? maximize(likelihood, 2, diagonal, 1e-6) : std::nullopt;
    // With two degrees of freedom, the p-value is e to minus the gain.
    if (!line ||
        likelihood(line->coefficients, true).value - likelihood(diagonal, true).value < std::log(500 * report.peers)) {
        return std::nullopt;
    }
    std::optional<LineError> worst;
    double largest = std::log(gates.maxOddsRatio);
    for (const double x : bands.percentiles) {
        const double fitted = line->coefficients[0] + line->coefficients[1] * x;
        const Coefficients spread = solve(line->information, {1, x}, 2).value_or(Coefficients{kInfinity});
        if (const double error = std::abs(fitted - x) - std::sqrt(spread[0] + spread[1] * x); error > largest) {
            largest = error;
            worst = {expit(x), expit(fitted)};
        }
    }
    return worst;
}

} // namespace calibrant
