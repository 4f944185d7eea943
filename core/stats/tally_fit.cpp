#include "stats/tally_fit.h"

namespace calibrant {

std::vector<Point> coarsen(const Tally& tally, Span span) {
    const std::size_t longest = std::max<std::size_t>(1, (span.end - span.begin) / 10'000);
    std::vector<Point> points;
    for (std::size_t begin = span.begin; begin < span.end;) {
        const std::size_t fromAnEnd = std::min(begin - span.begin, span.end - begin);
        const std::size_t end = begin + std::clamp<std::size_t>(fromAnEnd / 256, 1, longest);
        const Sums run = tally.sum({begin, end});
        points.push_back({std::clamp(run.scoreSum / run.weight(), tally.score(begin), tally.score(end - 1)),
                          run.eventRate(), run.weight()});
        begin = end;
    }
    return points;
}

std::optional<LogisticFit> fitShift(const Tally& tally, Span span, double start, Progress& progress) {
    // Adding to a logit multiplies the odds, which needs no logarithm or exponential for each row.
    return fitPoints(tally, span, 1, {start}, [&](std::size_t size, const auto& pointAt) -> LikelihoodAt {
        return [size, pointAt, &progress](const Coefficients& at, bool withValue) {
            const double up = std::exp(at[0] / 2);
            const double down = 1 / up;
            return sumInParallel<Likelihood>(size, [&](std::size_t begin, std::size_t end) {
                progress.throwIfCancelled();
                Likelihood sum;
                for (std::size_t i = begin; i < end; ++i) {
                    const Point point = pointAt(i);
                    const double scale = 1 / (point.score * up + (1 - point.score) * down);
                    const double event = point.score * up * scale;
                    const double nonEvent = (1 - point.score) * down * scale;
                    sum.gradient[0] += point.weight * (point.rate * nonEvent - (1 - point.rate) * event);
                    sum.information[0][0] += point.weight * event * nonEvent;
                    if (withValue) {
                        sum.value += point.weight * ((point.rate - 0.5) * at[0] + std::log(scale));
                    }
                }
                return sum;
            });
        };
    });
}

bool isSeparated(const Tally& tally, Span span) {
    const auto allBelow = [&](double lower) {
        std::size_t firstUpper = span.begin;
        while (firstUpper < span.end && tally.outcome(firstUpper) == lower) {
            ++firstUpper;
        }
        if (firstUpper == span.end) {
            return true;
        }
        const Sums above = tally.sum({tally.firstAbove(tally.score(firstUpper)), span.end});
        return (lower == 0 ? above.nonEvents() : above.events) == 0;
    };
    return allBelow(0) || allBelow(1);
}

} // namespace calibrant
