#include "evidence/repeats.h"

#include "evidence/large_vector.h"
#include "evidence/parallel.h"

#include <hwy/contrib/sort/vqsort.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

namespace calibrant {
namespace {

/// `make(hash, row)` of every row, sorted.
template <typename Key, typename Make>
LargeVector<Key> sortedHashes(const std::vector<RowChunk>& chunks, KeyColumn column, Progress& progress,
                              const Make& make) {
    std::vector<std::size_t> starts{0};
    for (const RowChunk& chunk : chunks) {
        starts.push_back(starts.back() + (chunk.*column).size());
    }
    LargeVector<Key> keys(starts.back());
    forEachIndex(chunks.size(), [&](std::size_t c) {
        progress.throwIfCancelled();
        const TextColumn& texts = chunks[c].*column;
        for (std::uint32_t row = 0; row < texts.size(); ++row) {
            keys[starts[c] + row] = make(stableHash(texts[row]), RowRef{static_cast<std::uint32_t>(c), row});
        }
    });
    hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
    return keys;
}

bool anyHashRepeats(const std::vector<RowChunk>& chunks, KeyColumn column, Progress& progress) {
    const auto hashes =
        sortedHashes<std::uint64_t>(chunks, column, progress, [](std::uint64_t hash, RowRef /*row*/) { return hash; });
    return std::ranges::adjacent_find(hashes) != hashes.end();
}

} // namespace

std::uint64_t stableHash(std::string_view text, std::uint64_t seed) {
    return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

void forEachRepeat(const std::vector<RowChunk>& chunks, KeyColumn column, Progress& progress,
                   const std::function<void(std::span<RowRef>)>& take) {
    if (!anyHashRepeats(chunks, column, progress)) {
        return;
    }
    const auto keys = sortedHashes<hwy::K64V64>(chunks, column, progress, [](std::uint64_t hash, RowRef row) {
        return hwy::K64V64{std::bit_cast<std::uint64_t>(row), hash};
    });
    const auto textOf = [&](RowRef ref) { return (chunks[ref.chunk].*column)[ref.row]; };
    std::vector<RowRef> rows;
    for (std::size_t i = 0; i < keys.size(); rows.clear()) {
        progress.throwIfCancelled();
        for (const std::uint64_t hash = keys[i].key; i < keys.size() && keys[i].key == hash; ++i) {
            rows.push_back(std::bit_cast<RowRef>(keys[i].value));
        }
        for (auto first = rows.begin(); rows.end() - first > 1;) {
            const auto last = std::partition(first, rows.end(),
                                             [&, text = textOf(*first)](RowRef ref) { return textOf(ref) == text; });
            if (last - first > 1) {
                take({first, last});
            }
            first = last;
        }
    }
}

std::optional<double> countRepeats(const Cohort& cohort, KeyColumn column, Progress& progress) {
    if (cohort.chunks.empty() || (cohort.chunks[0].*column).size() == 0) {
        return std::nullopt;
    }
    std::size_t repeats = 0;
    forEachRepeat(cohort.chunks, column, progress, [&](std::span<RowRef> rows) { repeats += rows.size() - 1; });
    return static_cast<double>(repeats);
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
    forEachRepeat(cohort.chunks, &RowChunk::entities, progress, [&](std::span<RowRef> rows) {
        std::ranges::sort(rows, {}, contentOf);
        const std::size_t kept = stableHash(cohort.chunks[rows[0].chunk].entities[rows[0].row], 1) % rows.size();
        for (std::size_t i = 0; i < rows.size(); ++i) {
            dropped[rows[i].chunk][rows[i].row] = i != kept;
        }
    });
    forEachIndex(cohort.chunks.size(), [&](std::size_t c) {
        cohort.chunks[c] = cohort.chunks[c].rowsWhere([&](std::size_t row) { return !dropped[c][row]; });
    });
    std::erase_if(cohort.chunks, [](const RowChunk& chunk) { return chunk.size() == 0; });
}

} // namespace calibrant
