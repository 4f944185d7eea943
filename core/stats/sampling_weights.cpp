#include "stats/sampling_weights.h"

#include "base/format.h"
#include "stats/curves.h"

namespace calibrant {
namespace {

/// A narrow range of scores that has both outcomes.
struct MixedCell {
    /// A round number between its scores and those of the cell before, since a contract may hold it.
    double from = 0;
    double ratio = 1;
    /// About the number of rows with the rarer outcome.
    double information = 0;
};

double informationIn(std::span<const MixedCell> cells) {
    double sum = 0;
    std::ranges::for_each(cells, [&](const MixedCell& cell) { sum += cell.information; });
    return sum;
}

double medianRatioOf(std::span<MixedCell> cells) {
    std::ranges::sort(cells, {}, &MixedCell::ratio);
    double left = informationIn(cells) / 2;
    return std::ranges::find_if(cells, [&](const MixedCell& cell) { return (left -= cell.information) <= 0; })->ratio;
}

/// Each is the median of a run of narrow ranges, so that a range in which the weights change counts for little.
std::vector<OutcomeRatio> outcomeRatiosOf(const Tally& tally) {
    std::vector<MixedCell> cells;
    for (const Span& span : cellsOf(tally, static_cast<std::size_t>(std::clamp(tally.total().rows / 20, 1.0, 400.0)))) {
        if (const Sums sums = tally.sum(span); sums.events > 0 && sums.nonEvents() > 0) {
            const double from =
                span.begin == 0 ? 0
                                : format::significant(tally.score(span.begin - 1) / 2 + tally.score(span.begin) / 2, 4);
            cells.push_back({from, sums.eventWeight / sums.events / (sums.nonEventWeight / sums.nonEvents()),
                             sums.events * sums.nonEvents() / sums.rows});
        }
    }
    const double enough = std::max(20.0, informationIn(cells) / 24);
    std::vector<OutcomeRatio> steps;
    for (std::span<MixedCell> rest = cells; !rest.empty();) {
        std::size_t length = 1;
        while (length < rest.size() &&
               (informationIn(rest.first(length)) < enough || informationIn(rest.subspan(length)) < enough / 2)) {
            ++length;
        }
        const double from = rest[0].from;
        if (const double ratio = medianRatioOf(rest.first(length));
            steps.empty() || !nearlyEqual(ratio, steps.back().ratio)) {
            steps.push_back({steps.empty() ? 0 : from, ratio});
        }
        rest = rest.subspan(length);
    }
    return steps.empty() ? std::vector<OutcomeRatio>(1) : steps;
}

} // namespace

Weighting weightingOf(const Tally& tally) {
    if (!tally.isWeighted()) {
        return {};
    }
    const Sums& total = tally.total();
    const double overall = (total.eventSquares + total.nonEventSquares) / total.weight();
    return {{total.events > 0 ? total.eventSquares / total.eventWeight : overall,
             total.nonEvents() > 0 ? total.nonEventSquares / total.nonEventWeight : overall},
            outcomeRatiosOf(tally)};
}

} // namespace calibrant
