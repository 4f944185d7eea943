#include "stats/curves.h"

#include "parallel/parallel.h"
#include "stats/random.h"

#include <numbers>

namespace calibrant {
namespace {

constexpr std::size_t kBandCells = 2'000;
constexpr std::size_t kBandResamples = 400;

/// The fitted rate of each cell, with its outcomes drawn anew. Under weights, a sampled row is an event more or less
/// often than its score says, by the weights that events and non-events carry.
std::vector<float> redrawnCurve(const std::vector<Sums>& cells, const Weighting& weighting, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::vector<Block> blocks;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const double p = cells[i].meanScore();
        const WeightSpread spread = weighting.spreadOf(cells[i]);
        const double sampled = p / spread.events / (p / spread.events + (1 - p) / spread.nonEvents);
        const double events = binomialDraw(cells[i].rows, sampled, random);
        poolInto(blocks, {i, events * spread.events, (cells[i].rows - events) * spread.nonEvents});
    }
    std::vector<float> rates;
    for (std::size_t b = 0; b < blocks.size(); ++b) {
        rates.resize(b + 1 < blocks.size() ? blocks[b + 1].begin : cells.size(), static_cast<float>(blocks[b].rate()));
    }
    return rates;
}

} // namespace

std::vector<Span> cellsOf(const Tally& tally, std::size_t count) {
    std::vector<Span> cells;
    const double rows = tally.total().rows;
    for (std::size_t k = 1, begin = 0; begin < tally.size(); ++k) {
        // Finest at both ends, where a rate changes most from one row to the next.
        const double share = std::pow(
            std::sin(std::min(1.0, static_cast<double>(k) / static_cast<double>(count)) * std::numbers::pi / 2), 2);
        const std::size_t end = tally.size() <= count ? tally.firstAbove(tally.score(begin))
                                                      : tally.firstAbove(tally.scoreOfRow(std::floor(share * rows)));
        if (end > begin) {
            cells.push_back({begin, end});
            begin = end;
        }
    }
    return cells;
}

std::vector<CurvePoint> corpCurve(const Population& population) {
    const std::vector<Block>& blocks = population.hull.all();
    std::vector<CurvePoint> points;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const std::size_t end = i + 1 < blocks.size() ? blocks[i + 1].begin : population.tally.size();
        points.push_back({population.tally.score(blocks[i].begin), blocks[i].rate()});
        points.push_back({population.tally.score(end - 1), blocks[i].rate()});
    }
    return points;
}

std::vector<BandPoint> consistencyBand(const Population& population, Progress& progress) {
    std::vector<Sums> cells;
    for (const Span& span : cellsOf(population.tally, kBandCells)) {
        cells.push_back(population.tally.sum(span));
    }
    std::vector<std::vector<float>> curves(kBandResamples);
    forEachIndex(kBandResamples, [&](std::size_t i) {
        progress.report("Resampling", static_cast<double>(i) / kBandResamples);
        curves[i] = redrawnCurve(cells, population.weighting, i);
    });
    std::vector<BandPoint> band;
    std::vector<float> rates(kBandResamples);
    const std::size_t stride = 1 + cells.size() / 250;
    for (std::size_t cell = 0; cell < cells.size();
         cell = cell + 1 == cells.size() ? cell + 1 : std::min(cell + stride, cells.size() - 1)) {
        std::ranges::transform(curves, rates.begin(), [cell](const std::vector<float>& curve) { return curve[cell]; });
        std::ranges::sort(rates);
        band.push_back(
            {cells[cell].meanScore(), rates[kBandResamples / 20 - 1], rates[kBandResamples - kBandResamples / 20]});
    }
    return band;
}

std::vector<Cut> rankingCuts(const Tally& tally, std::size_t count) {
    const std::vector<Span> cells = cellsOf(tally, count);
    std::vector<Cut> cuts;
    Sums above;
    for (auto cell = cells.rbegin(); cell != cells.rend(); ++cell) {
        cuts.push_back({tally.score(cell->begin), above += tally.sum(*cell)});
    }
    return cuts;
}

std::vector<Sums> histogram(const Tally& tally, Span span, const std::vector<double>& edges) {
    std::vector<Sums> bars;
    for (std::size_t i = 1, begin = span.begin; i < edges.size(); ++i) {
        const std::size_t end =
            i + 1 == edges.size() ? span.end : std::clamp(tally.firstAtLeast(edges[i]), begin, span.end);
        bars.push_back(tally.sum({begin, end}));
        begin = end;
    }
    return bars;
}

} // namespace calibrant
