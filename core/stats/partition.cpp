#include "stats/partition.h"

#include "policy/bin_status.h"
#include "policy/decision.h"

namespace calibrant {

Span belowResolution(const Tally& tally, const Numeric& numeric) {
    const std::size_t first = tally.firstAbove(0);
    return {first,
            std::max(first, tally.firstWhere([&](double score) { return !exceeds(numeric.resolution, score); }))};
}

Partition::Partition(const Population& population, const EvaluationTerms& terms) : population_(population) {
    const Decider decider(terms);
    const auto bins = static_cast<std::ptrdiff_t>(terms.binCount());
    const Span tooSmall =
        terms.numeric.belowResolution == BelowResolution::Hold ? belowResolution(tally(), terms.numeric) : Span{};
    const auto add = [this](bool isHeld, std::size_t from, std::size_t to) {
        std::vector<Span>& spans = isHeld ? held_ : open_;
        if (!spans.empty() && spans.back().end == from) {
            spans.back().end = to;
        } else if (from < to) {
            spans.push_back({from, to});
        }
    };
    std::size_t begin = 0;
    for (std::ptrdiff_t bin = -1; bin <= bins; ++bin) {
        const std::size_t end = tally().firstWhere([&](double score) { return decider.binOf(score) > bin; });
        const Span tiny{std::clamp(tooSmall.begin, begin, end), std::clamp(tooSmall.end, begin, end)};
        add(decider.holds(bin), begin, tiny.begin);
        add(true, tiny.begin, tiny.end);
        add(decider.holds(bin), tiny.end, end);
        starts_.push_back(end);
        begin = end;
    }
    starts_.pop_back();
}

std::vector<Sums> Partition::bins() const {
    std::vector<Sums> sums;
    for (std::size_t bin = 0; bin + 1 < starts_.size(); ++bin) {
        sums.push_back(tally().sum(spanOf(bin)));
    }
    return sums;
}

std::vector<Block> Partition::hull(Span span) const {
    std::vector<Span> spans;
    for (const Span& open : open_) {
        if (const Span shared{std::max(open.begin, span.begin), std::min(open.end, span.end)};
            shared.begin < shared.end) {
            spans.push_back(shared);
        }
    }
    return population_.hull.blocks(tally(), spans);
}

std::vector<Sums> Partition::between(const std::vector<std::size_t>& cuts) const {
    std::vector<Sums> sums;
    for (std::size_t i = 0; i <= cuts.size(); ++i) {
        sums.push_back(decided({i == 0 ? 0 : cuts[i - 1], i == cuts.size() ? tally().size() : cuts[i]}));
    }
    return sums;
}

std::vector<Sums> Partition::bands(const Gates& gates) const {
    const std::vector<double> edges = bandEdgesOf(gates);
    std::vector<std::size_t> cuts;
    std::transform(edges.begin() + 1, edges.end() - 1, std::back_inserter(cuts),
                   [this](double edge) { return tally().firstAtLeast(edge); });
    return between(cuts);
}

std::vector<Sums> Partition::rememberedCells() const {
    RememberedCells* last = population_.remembered.get();
    if (last == nullptr) {
        return cells();
    }
    const std::scoped_lock lock(last->mutex);
    if (last->open != open_) {
        last->cells = cells();
        last->open = open_;
    }
    return last->cells;
}

std::vector<Sums> Partition::cells() const {
    const double rows = decided(tally().whole()).rows;
    std::vector<double> positions;
    for (double depth = 0; 2 * depth <= rows;) {
        positions.insert(positions.end(), {depth, rows - depth});
        depth += 1 + std::floor(std::min(depth / 16, rows / 128));
    }
    std::ranges::sort(positions);
    std::vector<std::size_t> cuts;
    auto position = positions.begin();
    double before = 0;
    for (const Span& span : open_) {
        const double heldBefore = tally().sum({0, span.begin}).rows - before;
        before += tally().sum(span).rows;
        for (; position != positions.end() && *position < before; ++position) {
            // A position inside a run of equal scores cuts at both of its ends.
            const std::size_t entry = tally().entryOfRow(*position + heldBefore);
            const double score = tally().score(entry);
            const bool startsRun = entry == 0 || tally().score(entry - 1) < score;
            if (startsRun && tally().count(entry) == 1) {
                cuts.push_back(entry);
            } else if (cuts.empty() || cuts.back() <= entry) {
                cuts.insert(cuts.end(), {tally().firstAtLeast(score), tally().firstAbove(score)});
            }
        }
    }
    std::ranges::sort(cuts);
    std::vector<Sums> cells;
    for (const Sums& cell : between(cuts)) {
        if (cell.rows > 0) {
            cells.push_back({0, 0, cell.eventWeight, cell.nonEventWeight, 0, cell.eventSquares, cell.nonEventSquares});
        }
    }
    return cells;
}

std::vector<Sums> Partition::byAction(const EvaluationTerms& terms) const {
    const Decider decider(terms);
    std::vector<std::size_t> cuts;
    for (std::size_t action = 0; action < terms.rule.thresholds.size(); ++action) {
        cuts.push_back(tally().firstWhere([&](double score) { return decider.actionFor(score) > action; }));
    }
    return between(cuts);
}

std::vector<std::size_t> cheapestCuts(const std::vector<Block>& hull, const CostTable& costs, std::size_t end) {
    // The blocks' rates rise, so giving each its cheapest action keeps the actions in order, and no cut inside a block
    // can do better. A tie goes to the lower action, which acts on fewest.
    std::vector<std::size_t> cuts;
    for (const Block& block : hull) {
        const Sums cases{0, 0, block.eventWeight, block.nonEventWeight, 0};
        std::size_t best = cuts.size();
        for (std::size_t action = best + 1; action < costs.actions.size(); ++action) {
            best = exceeds(costs.actions[best].price.of(cases), costs.actions[action].price.of(cases)) ? action : best;
        }
        cuts.resize(best, block.begin);
    }
    cuts.resize(costs.actions.size() - 1, end);
    return cuts;
}

CohortMinimum Partition::cheapestCuts(const CostTable& costs) const {
    const std::vector<std::size_t> cuts = calibrant::cheapestCuts(hull(), costs, tally().size());

    CohortMinimum minimum;
    minimum.actions = between(cuts);
    for (const std::size_t cut : cuts) {
        minimum.thresholds.push_back(cut < tally().size() ? tally().score(cut) : kInfinity);
    }
    return minimum;
}

std::vector<CurveStep> curveSteps(const Partition& partition, const std::vector<double>& grid) {
    const Tally& tally = partition.tally();
    std::vector<CurveStep> steps{{-kInfinity, {}, {}}};
    std::vector<Sums> slices;
    std::size_t begin = 0;
    for (std::size_t i = 0; i <= grid.size(); ++i) {
        const std::size_t end = i < grid.size() ? tally.firstAbove(grid[i]) : tally.size();
        if (end > begin) {
            slices.push_back(partition.decided({begin, end}));
            Sums below = steps.back().below;
            steps.push_back({tally.score(end - 1), below += slices.back(), {}});
            begin = end;
        }
    }
    for (std::size_t i = slices.size(); i-- > 0;) {
        steps[i].above = steps[i + 1].above;
        steps[i].above += slices[i];
    }
    return steps;
}

} // namespace calibrant
