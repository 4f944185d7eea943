#include "stats/population.h"

#include "parallel/parallel.h"
#include "stats/estimators.h"
#include "stats/sampling_weights.h"

namespace calibrant {
namespace {

Tally::Entries entriesFor(const Cohort& cohort, std::size_t rows) {
    const ImportSettings& settings = cohort.source.settings;
    return {LargeVector<double>(rows), LargeVector<std::uint8_t>(rows),
            LargeVector<double>(settings.weight.empty() ? 0 : rows),
            LargeVector<double>(settings.count.empty() ? 0 : rows)};
}

void copyRows(const RowChunk& chunk, std::size_t from, std::size_t rows, Tally::Entries& entries, std::size_t to) {
    const auto copy = [&](const auto& source, auto& target) {
        if (!source.empty()) {
            std::copy_n(source.data() + from, rows, target.data() + to);
        }
    };
    copy(chunk.scores, entries.scores);
    copy(chunk.outcomes, entries.outcomes);
    copy(chunk.weights, entries.weights);
    copy(chunk.counts, entries.counts);
}

} // namespace

Tally tallyOf(const Cohort& cohort, Progress& progress) {
    Tally::Entries entries = entriesFor(cohort, cohort.size());
    std::size_t filled = 0;
    for (const RowChunk& chunk : cohort.chunks) {
        progress.throwIfCancelled();
        copyRows(chunk, 0, chunk.size(), entries, filled);
        filled += chunk.size();
    }
    return Tally(std::move(entries));
}

std::vector<Population> groupsOf(const Cohort& cohort, const Grouping& grouping, Progress& progress) {
    std::vector<std::size_t> sizes(grouping.names.size());
    for (const auto& codes : grouping.codes) {
        for (const std::uint16_t group : codes) {
            ++sizes[group];
        }
    }
    std::vector<Tally::Entries> entries;
    std::ranges::transform(sizes, std::back_inserter(entries),
                           [&](std::size_t size) { return entriesFor(cohort, size); });
    for (std::size_t c = 0; c < grouping.codes.size(); ++c) {
        progress.throwIfCancelled();
        for (std::size_t row = 0; row < grouping.codes[c].size(); ++row) {
            const std::uint16_t group = grouping.codes[c][row];
            copyRows(cohort.chunks[c], row, 1, entries[group], --sizes[group]);
        }
    }
    std::vector<Population> groups(entries.size());
    forEachIndex(groups.size(), [&](std::size_t i) {
        progress.throwIfCancelled();
        groups[i].name = grouping.names[i];
        groups[i].tally = Tally(std::move(entries[i]));
    });
    std::erase_if(groups, [](const Population& group) { return group.tally.size() == 0; });
    std::ranges::sort(groups, {}, &Population::name);
    return groups;
}

void measurePopulation(Population& population, bool hasProbabilities, Progress& progress) {
    population.remembered = std::make_shared<RememberedCells>();
    population.hull = Hull(population.tally);
    population.weighting = weightingOf(population.tally);
    population.metrics = hasProbabilities ? metricsOf(population, progress) : rankingMetricsOf(population);
}

} // namespace calibrant
