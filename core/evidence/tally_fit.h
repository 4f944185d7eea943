#pragma once

#include "evidence/logistic.h"
#include "evidence/tally.h"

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

/// Runs of neighbouring entries as single points. They are shortest at the ends, where logits are furthest apart.
std::vector<Point> coarsen(const Tally& tally, Span span);

/// Fits the entries in `span`. `likelihoodOver(size, pointAt)` is the likelihood of so many points. A large tally is
/// first fitted coarsely, which lands so near that one pass over the entries is usually enough.
template <typename LikelihoodOver>
std::optional<LogisticFit> fitPoints(const Tally& tally, Span span, std::size_t features, Coefficients start,
                                     const LikelihoodOver& likelihoodOver) {
    double tolerance = 1e-8;
    if (span.end - span.begin > 100'000) {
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

/// With each point turned into an Observation by `model(Point)`.
template <std::size_t Features, typename Model>
std::optional<LogisticFit> fitTally(const Tally& tally, Span span, Coefficients start, const Model& model,
                                    Progress& progress) {
    return fitPoints(tally, span, Features, start, [&](std::size_t size, const auto& pointAt) {
        return likelihoodOf<Features>(size, [&model, pointAt](std::size_t i) { return model(pointAt(i)); }, progress);
    });
}

/// The one amount that, added to every logit, fits the entries in `span` best.
std::optional<LogisticFit> fitShift(const Tally& tally, Span span, double start, Progress& progress);

/// Whether some cut has all the events on one side and all the non-events on the other, equal scores aside. The
/// likelihood then grows without end.
bool isSeparated(const Tally& tally, Span span);

} // namespace calibrant
