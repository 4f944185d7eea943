#pragma once

#include "base/logistic.h"
#include "base/progress.h"
#include "parallel/parallel.h"
#include "stats/tally.h"

namespace calibrant {

/// The entries strictly between 0 and 1, which have a logit.
inline Span interiorOf(const Tally& tally) {
    return {tally.firstAbove(0), tally.firstAtLeast(1)};
}

/// A score with the share of events among rows of this weight: an entry, or a run of them.
struct Point {
    double score = 0;
    double rate = 0;
    double weight = 0;
};

/// A fit to more entries than this takes short cuts.
inline constexpr std::size_t kLargeFit = 100'000;

/// Runs of neighbouring entries as single points. They are shortest at the ends, where logits are furthest apart.
std::vector<Point> coarsen(const Tally& tally, Span span);

/// Fits the entries in `span`. `likelihoodOver(size, pointAt)` is the likelihood of so many points. A large tally is
/// first fitted coarsely, which lands so near that one pass over the entries is usually enough.
template <typename LikelihoodOver>
std::optional<LogisticFit> fitPoints(const Tally& tally, Span span, std::size_t features, Coefficients start,
                                     const LikelihoodOver& likelihoodOver) {
    double tolerance = 1e-8;
    if (span.end - span.begin > kLargeFit) {
        const std::vector<Point> points = coarsen(tally, span);
        if (const auto rough = maximize(likelihoodOver(points.size(), [&](std::size_t i) { return points[i]; }),
                                        features, start, tolerance)) {
            start = rough->coefficients;
        }
        tolerance = 1e-5;
    }
    const auto entryAt = [&](std::size_t offset) {
        const std::size_t i = span.begin + offset;
        return Point{tally.score(i), tally.outcome(i), tally.weight(i)};
    };
    return maximize(likelihoodOver(span.end - span.begin, entryAt), features, start, tolerance);
}

/// At least as much as the features differ, and as the log-odds do.
inline double distanceBetween(const Observation& first, const Observation& last, const Coefficients& at) {
    double distance = 0;
    for (std::size_t j = 0; j < kMaxFeatures; ++j) {
        distance += std::abs(last.features[j] - first.features[j]) * (1 + std::abs(at[j]));
    }
    return distance;
}

/// The events among the points of `run` at their mean score, and the non-events at theirs.
template <typename PointAt>
std::array<Point, 2> meansByOutcome(const PointAt& pointAt, Span run) {
    const double base = pointAt(run.begin).score;
    std::array<Point, 2> means{{{0, 0, 0}, {0, 1, 0}}};
    for (std::size_t i = run.begin; i < run.end; ++i) {
        const Point point = pointAt(i);
        const auto add = [&](Point& mean, double weight) {
            mean = {mean.score + weight * (point.score - base), mean.rate, mean.weight + weight};
        };
        add(means[0], point.weight * (1 - point.rate));
        add(means[1], point.weight * point.rate);
    }
    for (Point& mean : means) {
        mean.score = std::min(base + (mean.weight > 0 ? mean.score / mean.weight : 0), pointAt(run.end - 1).score);
    }
    return means;
}

/// With each point turned into an Observation by `model(Point)`. Where a large tally's scores crowd, a run of them
/// counts at its means, which spares most logarithms. The error is of the second order in the run's width.
template <std::size_t Features, typename Model>
std::optional<LogisticFit> fitTally(const Tally& tally, Span span, Coefficients start, const Model& model,
                                    Progress& progress) {
    constexpr std::size_t runLength = 32;
    return fitPoints(tally, span, Features, start, [&](std::size_t size, const auto& pointAt) -> LikelihoodAt {
        return [size, pointAt, &model, &progress](const Coefficients& at, bool withValue) {
            const auto widthOf = [&](Span run) {
                return distanceBetween(model(pointAt(run.begin)), model(pointAt(run.end - 1)), at);
            };
            const double narrow = size > kLargeFit ? 5e-5 * std::min(1.0, widthOf({size / 4, size - size / 4})) : 0;
            return sumInParallel<Likelihood>(size, [&](std::size_t begin, std::size_t end) {
                progress.throwIfCancelled();
                Likelihood sum;
                const auto add = [&](const Point& point) { sum.add<Features>(model(point), at, withValue); };
                for (; begin < end; begin += runLength) {
                    const Span run{begin, std::min(begin + runLength, end)};
                    if (narrow > 0 && widthOf(run) < narrow) {
                        std::ranges::for_each(meansByOutcome(pointAt, run), add);
                    } else {
                        std::ranges::for_each(std::views::iota(run.begin, run.end), add, pointAt);
                    }
                }
                return sum;
            });
        };
    });
}

/// The one amount that, added to every logit, fits the entries in `span` best.
std::optional<LogisticFit> fitShift(const Tally& tally, Span span, double start, Progress& progress);

/// Whether some cut has all the events on one side and all the non-events on the other, equal scores aside. The
/// likelihood then grows without end.
bool isSeparated(const Tally& tally, Span span);

} // namespace calibrant
