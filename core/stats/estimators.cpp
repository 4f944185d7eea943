#include "stats/estimators.h"

#include "stats/tally_fit.h"

#include <numbers>
#include <utility>

namespace calibrant {
namespace {

constexpr const char* kOneClass = "the rows are all events or all non-events";

struct RowSums {
    double squaredError = 0;
    double logLoss = 0;
    double spiegelhalter = 0;
    double spiegelhalterVariance = 0;
    /// Σw² times the squared error to the power 0, 1 and 2.
    std::array<double, 3> errorMoments{};

    RowSums& operator+=(const RowSums& other) {
        squaredError += other.squaredError;
        logLoss += other.logLoss;
        spiegelhalter += other.spiegelhalter;
        spiegelhalterVariance += other.spiegelhalterVariance;
        std::ranges::transform(errorMoments, other.errorMoments, errorMoments.begin(), std::plus());
        return *this;
    }
};

RowSums rowSumsOf(const Tally& tally, const Weighting& weighting, Span span) {
    RowSums sums;
    // Single rows' chances are multiplied, so that few logarithms are taken.
    double likelihood = 1;
    for (std::size_t i = span.begin; i < span.end; ++i) {
        const double p = tally.score(i);
        const double y = tally.outcome(i);
        const double w = tally.weight(i);
        const double error = (p - y) * (p - y);
        const double squaredWeight = w * tally.rowWeight(i);
        sums.squaredError += w * error;
        sums.errorMoments[0] += squaredWeight;
        sums.errorMoments[1] += squaredWeight * error;
        sums.errorMoments[2] += squaredWeight * error * error;
        if (const double chance = y * p + (1 - y) * (1 - p); w != 1 || chance < 1e-100) {
            sums.logLoss -= w * std::log(chance);
        } else if ((likelihood *= chance) < 1e-200) {
            sums.logLoss -= std::log(std::exchange(likelihood, 1));
        }
        sums.spiegelhalter += w * (y - p) * (1 - 2 * p);
        // The row would weigh `ratio` times as much as an event as it would as a non-event.
        const double ratio = weighting.outcomeRatioAt(p);
        const double asEither = ratio == 1 ? 1 : ((1 - p) * ratio + p) / (y > 0 ? ratio : 1);
        sums.spiegelhalterVariance += squaredWeight * (1 - 2 * p) * (1 - 2 * p) * p * (1 - p) * asEither;
    }
    sums.logLoss -= std::log(likelihood);
    return sums;
}

/// Over the rows of one outcome: Σw·v, then Σw² times v to the power 0, 1 and 2, where v is the share of the other
/// outcome's weight that the row is rightly ranked against.
struct Placements {
    std::array<std::array<double, 4>, 2> of{};

    Placements& operator+=(const Placements& other) {
        for (std::size_t y = 0; y < 2; ++y) {
            std::ranges::transform(of[y], other.of[y], of[y].begin(), std::plus());
        }
        return *this;
    }
};

Placements placementsOf(const Tally& tally, Span span) {
    const Sums& total = tally.total();
    const Sums before = tally.sum({0, span.begin});
    const std::array scale{-1 / total.eventWeight, 1 / total.nonEventWeight};
    // For each outcome, the weight of the other one so far.
    std::array met{before.eventWeight - total.eventWeight, before.nonEventWeight};
    Placements sums;
    for (std::size_t begin = span.begin, end = begin; begin < span.end; begin = end) {
        std::array<double, 2> tied{};
        for (; end < span.end && tally.score(end) == tally.score(begin); ++end) {
            tied[0] += tally.weight(end) * tally.outcome(end);
            tied[1] += tally.weight(end) * (1 - tally.outcome(end));
        }
        for (std::size_t i = begin; i < end; ++i) {
            const auto y = static_cast<std::size_t>(static_cast<int>(tally.outcome(i)));
            const double placement = (met[y] + tied[y] / 2) * scale[y];
            const double squaredWeight = tally.weight(i) * tally.rowWeight(i);
            std::array<double, 4>& own = sums.of[y];
            own = {own[0] + tally.weight(i) * placement, own[1] + squaredWeight, own[2] + squaredWeight * placement,
                   own[3] + squaredWeight * placement * placement};
        }
        met = {met[0] + tied[0], met[1] + tied[1]};
    }
    return sums;
}

/// The variance of a weighted mean, from Σw² times the values to the power 0, 1 and 2.
double varianceOfMean(double mean, double weight, double zeroth, double first, double second) {
    return (second - 2 * mean * first + mean * mean * zeroth) / (weight * weight);
}

} // namespace

/// The chance that an event outranks a non-event, ties counting half, with the interval of DeLong, DeLong and
/// Clarke-Pearson (1988). It says nothing of whether the probabilities are right.
Figure aucOf(const Tally& tally) {
    const Sums& total = tally.total();
    if (total.events == 0 || total.nonEvents() == 0) {
        return Figure::undefined(kOneClass);
    }
    const auto startOfScore = [&](std::size_t i) { return i < tally.size() ? tally.firstAtLeast(tally.score(i)) : i; };
    const auto sums = sumInParallel<Placements>(tally.size(), [&](std::size_t begin, std::size_t end) {
        return placementsOf(tally, {startOfScore(begin), startOfScore(end)});
    });
    Figure auc = std::min(1.0, sums.of[1][0] / total.eventWeight);
    if (std::min(total.events, total.nonEvents()) > 1) {
        const auto part = [&](const std::array<double, 4>& own, double weight, double rows) {
            return varianceOfMean(auc.value, weight, own[1], own[2], own[3]) * rows / (rows - 1);
        };
        auc.interval = normalInterval(auc.value,
                                      part(sums.of[0], total.nonEventWeight, total.nonEvents()) +
                                          part(sums.of[1], total.eventWeight, total.events),
                                      0, 1);
    }
    return auc;
}

namespace {

/// The CORP decomposition (Dimitriadis, Gneiting and Jordan, 2021). The fit sees the outcomes, so on a small cohort
/// even a calibrated model has some miscalibration.
void decompose(const Population& population, Metrics& metrics) {
    const Sums& total = population.tally.total();
    double recalibrated = 0;
    for (const Block& block : population.hull.all()) {
        recalibrated += block.rate() * block.nonEventWeight / total.weight();
    }
    const auto excess = [&](double brier) { return exceeds(brier, recalibrated) ? brier - recalibrated : 0; };
    metrics.unc = total.eventRate() * (1 - total.eventRate());
    if (!std::isnan(metrics.brier.value)) {
        metrics.mcb = excess(metrics.brier.value);
    }
    metrics.dsc = excess(metrics.unc.value);
}

/// Wald's, in the sandwich form where there are weights.
Interval slopeInterval(const Population& population, Span interior, const LogisticFit& line, double centre) {
    const auto row = solve(line.information, {0, 1}, 2);
    if (!row) {
        return {};
    }
    double variance = (*row)[1];
    if (const Tally& tally = population.tally; tally.isWeighted()) {
        variance = sumInParallel<double>(interior.end - interior.begin, [&](std::size_t begin, std::size_t end) {
            double sum = 0;
            for (std::size_t i = interior.begin + begin; i < interior.begin + end; ++i) {
                const double x = logit(tally.score(i)) - centre;
                const double pull = (tally.outcome(i) - expit(line.coefficients[0] + line.coefficients[1] * x)) *
                                    ((*row)[0] + (*row)[1] * x);
                sum += tally.weight(i) * tally.rowWeight(i) * pull * pull;
            }
            return sum;
        });
    }
    return normalInterval(line.coefficients[1], variance);
}

/// Cox's (1958) regression of the outcome on the logit. It sees only errors that are linear in the logit.
void fitCalibrationLine(const Population& population, Metrics& metrics, Progress& progress) {
    const Tally& tally = population.tally;
    const Span interior = interiorOf(tally);
    const Sums fitted = tally.sum(interior);
    metrics.rowsLeftOutOfFit = tally.total().rows - fitted.rows;
    if (fitted.events == 0 || fitted.nonEvents() == 0) {
        metrics.slope = metrics.intercept = metrics.calibrationInTheLarge = Figure::undefined(
            fitted.rows == tally.total().rows ? kOneClass : "too few rows have a score between 0 and 1");
        return;
    }
    const Figure unsettled = Figure::undefined("the fit does not settle");
    const double centre = logit(tally.score((interior.begin + interior.end) / 2));
    const double baseLogOdds = std::log(fitted.eventWeight / fitted.nonEventWeight);
    const auto shift = fitShift(tally, interior, baseLogOdds - centre, progress);
    metrics.calibrationInTheLarge = shift ? shift->coefficients[0] : unsettled;

    if (isSeparated(tally, interior)) {
        const bool isConstant = tally.score(interior.begin) == tally.score(interior.end - 1);
        metrics.slope = metrics.intercept = Figure::undefined(
            isConstant ? "all rows have the same score" : "the score separates the outcomes perfectly");
        return;
    }
    const auto centred = [centre](Point point) {
        return Observation{{1, logit(point.score) - centre}, point.rate, point.weight};
    };
    // Most models are nearly right, and from there the fit takes a third of the passes.
    auto line =
        shift ? fitTally<2>(tally, interior, {centre + shift->coefficients[0], 1}, centred, progress) : std::nullopt;
    if (!line) {
        line = fitTally<2>(tally, interior, {baseLogOdds, 0}, centred, progress);
    }
    metrics.slope = line ? line->coefficients[1] : unsettled;
    metrics.slope.interval = line ? slopeInterval(population, interior, *line, centre) : Interval{};
    metrics.intercept = line ? line->coefficients[0] - centre * line->coefficients[1] : unsettled;
}

} // namespace

Metrics metricsOf(const Population& population, Progress& progress) {
    const Tally& tally = population.tally;
    const auto sums = sumInParallel<RowSums>(tally.size(), [&](std::size_t begin, std::size_t end) {
        progress.throwIfCancelled();
        return rowSumsOf(tally, population.weighting, {begin, end});
    });
    Metrics metrics;
    metrics.brier = sums.squaredError / tally.total().weight();
    if (const auto& moments = sums.errorMoments; tally.total().rows > 1) {
        const double brier = metrics.brier.value;
        metrics.brier.interval = normalInterval(
            brier, varianceOfMean(brier, tally.total().weight(), moments[0], moments[1], moments[2]), 0, 1);
    }
    metrics.logLoss = sums.logLoss / tally.total().weight();
    metrics.auc = aucOf(tally);
    if (sums.spiegelhalterVariance > 0) {
        metrics.spiegelhalterZ = sums.spiegelhalter / std::sqrt(sums.spiegelhalterVariance);
        metrics.spiegelhalterP = std::erfc(std::abs(metrics.spiegelhalterZ.value) / std::numbers::sqrt2);
    } else {
        metrics.spiegelhalterZ = metrics.spiegelhalterP = Figure::undefined("every score is 0, 0.5 or 1");
    }
    decompose(population, metrics);
    fitCalibrationLine(population, metrics, progress);
    return metrics;
}

Metrics rankingMetricsOf(const Population& population) {
    Metrics metrics;
    for (const MetricField& field : kMetricFields) {
        metrics.*field.figure = Figure::undefined("raw scores are not probabilities");
    }
    metrics.auc = aucOf(population.tally);
    decompose(population, metrics);
    return metrics;
}

} // namespace calibrant
