#include "evidence/tally_fit.h"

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
