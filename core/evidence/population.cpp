#include "evidence/population.h"

#include "evidence/estimators.h"
#include "evidence/parallel.h"

namespace calibrant {
namespace {

Tally::Entries entriesFor(const Cohort& cohort, std::size_t rows) {
    const Reading& reading = cohort.source.reading;
    return {LargeVector<double>(rows), LargeVector<std::uint8_t>(rows),
            LargeVector<double>(reading.weight.empty() ? 0 : rows),
            LargeVector<double>(reading.count.empty() ? 0 : rows)};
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

std::vector<Population> groupsOf(const Cohort& cohort, Progress& progress) {
    std::vector<std::size_t> sizes(cohort.groupNames.size());
    for (const RowChunk& chunk : cohort.chunks) {
        for (const std::uint16_t group : chunk.groups) {
            ++sizes[group];
        }
    }
    std::vector<Tally::Entries> entries;
    std::ranges::transform(sizes, std::back_inserter(entries),
                           [&](std::size_t size) { return entriesFor(cohort, size); });
    for (const RowChunk& chunk : cohort.chunks) {
        progress.throwIfCancelled();
        for (std::size_t row = 0; row < chunk.groups.size(); ++row) {
            copyRows(chunk, row, 1, entries[chunk.groups[row]], --sizes[chunk.groups[row]]);
        }
    }
    std::vector<Population> groups(entries.size());
    forEachIndex(groups.size(), [&](std::size_t i) {
        progress.throwIfCancelled();
        groups[i].name = cohort.groupNames[i];
        groups[i].tally = Tally(std::move(entries[i]));
    });
    std::erase_if(groups, [](const Population& group) { return group.tally.size() == 0; });
    std::ranges::sort(groups, {}, &Population::name);
    return groups;
}

void measurePopulation(Population& population, Progress& progress) {
    population.hull = Hull(population.tally);
    population.spread = weightSpreadOf(population.tally);
    population.metrics = metricsOf(population, progress);
}

} // namespace calibrant
