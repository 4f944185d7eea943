#include "evidence/estimators.h"

#include "evidence/tally_fit.h"

#include <numbers>

namespace calibrant {
namespace {

constexpr const char* kOneClass = "the rows are all events or all non-events";

struct RowSums {
    double squaredError = 0;
    double logLoss = 0;
    double spiegelhalter = 0;
    double spiegelhalterVariance = 0;

    RowSums& operator+=(const RowSums& other) {
        squaredError += other.squaredError;
        logLoss += other.logLoss;
        spiegelhalter += other.spiegelhalter;
        spiegelhalterVariance += other.spiegelhalterVariance;
        return *this;
    }
};

RowSums rowSumsOf(const Tally& tally, const WeightSpread& spread, Span span) {
    RowSums sums;
    for (std::size_t i = span.begin; i < span.end; ++i) {
        const double p = tally.score(i);
        const double y = tally.outcome(i);
        const double w = tally.weight(i);
        sums.squaredError += w * (p - y) * (p - y);
        sums.logLoss -= w * std::log(y * p + (1 - y) * (1 - p));
        sums.spiegelhalter += w * (y - p) * (1 - 2 * p);
        sums.spiegelhalterVariance +=
            w * (1 - 2 * p) * (1 - 2 * p) * p * (1 - p) * ((1 - p) * spread.events + p * spread.nonEvents);
    }
    return sums;
}

/// The chance that an event outranks a non-event, ties counting half (Mann and Whitney, 1947). It says nothing of
/// whether the probabilities are right.
Figure aucOf(const Tally& tally) {
    const Sums& total = tally.total();
    if (total.events == 0 || total.nonEvents() == 0) {
        return Figure::undefined(kOneClass);
    }
    // Among equal scores the non-events come first, so an event has met all that it ties with.
    const auto wins = sumInParallel<double>(tally.size(), [&](std::size_t begin, std::size_t end) {
        double score = tally.score(begin);
        double below = tally.sum({0, tally.firstAtLeast(score)}).nonEventWeight;
        double upTo = tally.sum({0, begin}).nonEventWeight;
        double sum = 0;
        for (std::size_t i = begin; i < end; ++i) {
            below = tally.score(i) == score ? below : upTo;
            score = tally.score(i);
            upTo += tally.weight(i) * (1 - tally.outcome(i));
            sum += tally.weight(i) * tally.outcome(i) * (below + upTo);
        }
        return sum;
    });
    return std::min(1.0, wins / 2 / total.eventWeight / total.nonEventWeight);
}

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
    metrics.mcb = excess(metrics.brier.value);
    metrics.dsc = excess(metrics.unc.value);
}

/// Cox's (1958) regression of the outcome on the logit. It sees only errors that are linear in the logit.
void fitCalibrationLine(const Tally& tally, Metrics& metrics, Progress& progress) {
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
    const auto shifted = [](Point point) { return Observation{{1}, logit(point.score), point.rate, point.weight}; };
    const auto shift = fitTally<1>(tally, interior, {baseLogOdds - centre}, shifted, progress);
    metrics.calibrationInTheLarge = shift ? shift->coefficients[0] : unsettled;

    if (isSeparated(tally, interior)) {
        const bool isConstant = tally.score(interior.begin) == tally.score(interior.end - 1);
        metrics.slope = metrics.intercept = Figure::undefined(
            isConstant ? "all rows have the same score" : "the score separates the outcomes perfectly");
        return;
    }
    const auto centred = [centre](Point point) {
        return Observation{{1, logit(point.score) - centre}, 0, point.rate, point.weight};
    };
    const auto line = fitTally<2>(tally, interior, {baseLogOdds, 0}, centred, progress);
    metrics.slope = line ? line->coefficients[1] : unsettled;
    metrics.intercept = line ? line->coefficients[0] - centre * line->coefficients[1] : unsettled;
}

} // namespace

WeightSpread weightSpreadOf(const Tally& tally) {
    if (!tally.isWeighted()) {
        return {};
    }
    std::array<double, 2> squares{};
    for (std::size_t i = 0; i < tally.size(); ++i) {
        squares[static_cast<std::size_t>(tally.outcome(i))] += tally.weight(i) * tally.rowWeight(i);
    }
    const Sums& total = tally.total();
    const double overall = (squares[0] + squares[1]) / total.weight();
    return {total.events > 0 ? squares[1] / total.eventWeight : overall,
            total.nonEvents() > 0 ? squares[0] / total.nonEventWeight : overall};
}

Metrics metricsOf(const Population& population, Progress& progress) {
    const Tally& tally = population.tally;
    const auto sums = sumInParallel<RowSums>(tally.size(), [&](std::size_t begin, std::size_t end) {
        progress.throwIfCancelled();
        return rowSumsOf(tally, population.spread, {begin, end});
    });
    Metrics metrics;
    metrics.brier = sums.squaredError / tally.total().weight();
    metrics.logLoss = sums.logLoss / tally.total().weight();
    metrics.auc = aucOf(tally);
    if (sums.spiegelhalterVariance > 0) {
        metrics.spiegelhalterZ = sums.spiegelhalter / std::sqrt(sums.spiegelhalterVariance);
        metrics.spiegelhalterP = std::erfc(std::abs(metrics.spiegelhalterZ.value) / std::numbers::sqrt2);
    } else {
        metrics.spiegelhalterZ = metrics.spiegelhalterP = Figure::undefined("every score is 0, 0.5 or 1");
    }
    decompose(population, metrics);
    fitCalibrationLine(tally, metrics, progress);
    return metrics;
}

} // namespace calibrant
