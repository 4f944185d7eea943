#include "cohort/repeats.h"

#include "parallel/large_vector.h"
#include "parallel/parallel.h"

#include <hwy/contrib/sort/vqsort.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <numeric>

namespace calibrant {
namespace {

constexpr std::size_t kLinesOfARepeat = 5;

/// `make(row)` of every row, sorted.
template <typename Key, typename Make>
LargeVector<Key> sortedKeys(const std::vector<std::size_t>& sizes, Progress& progress, const Make& make) {
    std::vector<std::size_t> starts{0};
    std::partial_sum(sizes.begin(), sizes.end(), std::back_inserter(starts));
    LargeVector<Key> keys(starts.back());
    forEachIndex(sizes.size(), [&](std::size_t c) {
        progress.throwIfCancelled();
        for (std::uint32_t row = 0; row < sizes[c]; ++row) {
            keys[starts[c] + row] = make(RowRef{static_cast<std::uint32_t>(c), row});
        }
    });
    hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
    return keys;
}

template <typename HashOf>
void forEachRun(const std::vector<std::size_t>& sizes, const HashOf& hashOf, Progress& progress, const TakeRun& take) {
    const auto keys = sortedKeys<hwy::uint128_t>(
        sizes, progress, [&](RowRef row) { return hwy::uint128_t{std::bit_cast<std::uint64_t>(row), hashOf(row)}; });
    std::vector<RowRef> rows;
    for (std::size_t i = 0; i < keys.size(); rows.clear()) {
        progress.throwIfCancelled();
        const std::uint64_t hash = keys[i].hi;
        for (; i < keys.size() && keys[i].hi == hash; ++i) {
            rows.push_back(std::bit_cast<RowRef>(keys[i].lo));
        }
        take(hash, rows);
    }
}

} // namespace

std::uint64_t stableHash(std::string_view text, std::uint64_t seed) {
    return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

KeyBlocks keysOf(const Cohort& cohort, KeyColumn column) {
    KeyBlocks blocks;
    std::ranges::transform(cohort.chunks, std::back_inserter(blocks),
                           [column](const RowChunk& chunk) { return &(chunk.*column); });
    return blocks;
}

bool hasKeys(const Cohort& cohort, KeyColumn column) {
    return !cohort.chunks.empty() && (cohort.chunks[0].*column).size() > 0;
}

void forEachEqualHash(const std::vector<RowChunk>& chunks, const std::function<std::uint64_t(RowRef)>& hashOf,
                      Progress& progress, const TakeRun& take) {
    std::vector<std::size_t> sizes;
    std::ranges::transform(chunks, std::back_inserter(sizes), &RowChunk::size);
    forEachRun(sizes, hashOf, progress, take);
}

void forEachRepeat(const KeyBlocks& blocks, Progress& progress, const std::function<void(std::span<RowRef>)>& take) {
    std::vector<std::size_t> sizes;
    std::ranges::transform(blocks, std::back_inserter(sizes), &TextColumn::size);
    const auto textOf = [&](RowRef ref) { return (*blocks[ref.chunk])[ref.row]; };
    const auto hashOf = [&](RowRef ref) { return stableHash(textOf(ref)); };
    // Usually nothing repeats, and the hashes alone, at half the size, show it.
    if (const auto hashes = sortedKeys<std::uint64_t>(sizes, progress, hashOf);
        std::ranges::adjacent_find(hashes) == hashes.end()) {
        return;
    }
    forEachRun(sizes, hashOf, progress, [&](std::uint64_t /*hash*/, std::span<RowRef> rows) {
        for (auto first = rows.begin(); rows.end() - first > 1;) {
            const auto last = std::partition(first, rows.end(),
                                             [&, text = textOf(*first)](RowRef ref) { return textOf(ref) == text; });
            if (last - first > 1) {
                take({first, last});
            }
            first = last;
        }
    });
}

void findRepeats(const Cohort& cohort, RowChecks& checks, Progress& progress) {
    const auto find = [&](KeyColumn column, const std::vector<std::string>& names, std::optional<double>& count,
                          std::optional<Repeat>& first) {
        if (!hasKeys(cohort, column)) {
            return;
        }
        std::size_t repeats = 0;
        std::vector<RowRef> earliest;
        forEachRepeat(keysOf(cohort, column), progress, [&](std::span<RowRef> rows) {
            repeats += rows.size() - 1;
            if (earliest.empty() || std::ranges::min(rows) < earliest[0]) {
                earliest.resize(std::min(rows.size(), kLinesOfARepeat));
                std::ranges::partial_sort_copy(rows, earliest);
            }
        });
        count = static_cast<double>(repeats);
        if (!earliest.empty()) {
            const auto values = split((cohort.chunks[earliest[0].chunk].*column)[earliest[0].row], '\0');
            first = Repeat{names, {values.begin(), values.end()}, {}};
            std::ranges::transform(earliest, std::back_inserter(first->lines),
                                   [&](RowRef ref) { return cohort.chunks[ref.chunk].lines[ref.row]; });
        }
    };
    const ImportSettings& settings = cohort.source.settings;
    find(&RowChunk::ids, settings.id, checks.repeatedIds, checks.firstRepeatedId);
    find(&RowChunk::entities, {settings.entity}, checks.repeatedEntities, checks.firstRepeatedEntity);
}

void keepOnePerEntity(Cohort& cohort, Progress& progress) {
    std::vector<std::vector<bool>> dropped;
    for (const RowChunk& chunk : cohort.chunks) {
        dropped.emplace_back(chunk.size());
    }
    // The outcome comes last, to order rows that are alike in all else; the hash picks a place in that order.
    const auto contentOf = [&](RowRef ref) {
        const RowChunk& chunk = cohort.chunks[ref.chunk];
        return std::tuple(chunk.ids.size() > 0 ? chunk.ids[ref.row] : "", chunk.scores[ref.row], chunk.weight(ref.row),
                          chunk.days.empty() ? Day{} : chunk.days[ref.row], chunk.outcomes[ref.row],
                          chunk.groups.empty() ? std::string_view() : cohort.groupNames[chunk.groups[ref.row]]);
    };
    forEachRepeat(keysOf(cohort, &RowChunk::entities), progress, [&](std::span<RowRef> rows) {
        std::ranges::sort(rows, {}, contentOf);
        const std::size_t kept = stableHash(cohort.chunks[rows[0].chunk].entities[rows[0].row], 1) % rows.size();
        for (std::size_t i = 0; i < rows.size(); ++i) {
            dropped[rows[i].chunk][rows[i].row] = i != kept;
        }
    });
    forEachIndex(cohort.chunks.size(), [&](std::size_t c) {
        cohort.chunks[c] = cohort.chunks[c].rowsWhere([&](std::size_t row) { return !dropped[c][row]; });
    });
}

} // namespace calibrant
