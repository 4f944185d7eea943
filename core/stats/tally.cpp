#include "stats/tally.h"

#include "base/digest.h"
#include "parallel/parallel.h"

#include <hwy/contrib/sort/vqsort.h>

#include <bit>

namespace calibrant {
namespace {

constexpr std::size_t kFanOut = 64;
using Entries = Tally::Entries;

/// A probability's bits, shifted left with the outcome in bit 0, are a finite double that sorts as the pair does.
void sortProbabilities(Entries& entries) {
    auto& scores = entries.scores;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        scores[i] = std::bit_cast<double>(std::bit_cast<std::uint64_t>(scores[i]) << 1U | entries.outcomes[i]);
    }
    hwy::Sorter()(scores.data(), scores.size(), hwy::SortAscending());
    for (std::size_t i = 0; i < scores.size(); ++i) {
        const auto key = std::bit_cast<std::uint64_t>(scores[i]);
        scores[i] = std::bit_cast<double>(key >> 1U);
        entries.outcomes[i] = key & 1U;
    }
}

/// Sorts by score, outcome and then `third`, which is positive, and so leaves its sign bit free for the outcome.
void sortWith(Entries& entries, LargeVector<double>& third) {
    LargeVector<hwy::uint128_t> keys(entries.scores.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const std::uint64_t rest = third.empty() ? 0 : std::bit_cast<std::uint64_t>(third[i]);
        keys[i] = {std::uint64_t{entries.outcomes[i]} << 63U | rest, rankOf(entries.scores[i])};
    }
    hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        entries.scores[i] = valueOf(keys[i].hi);
        entries.outcomes[i] = static_cast<std::uint8_t>(keys[i].lo >> 63U);
        if (!third.empty()) {
            third[i] = std::bit_cast<double>(keys[i].lo << 1U >> 1U);
        }
    }
}

void sortWeightedCounts(Entries& entries) {
    std::vector<std::tuple<double, std::uint8_t, double, double>> rows(entries.scores.size());
    const auto rowAt = [&](std::size_t i) {
        return std::tie(entries.scores[i], entries.outcomes[i], entries.weights[i], entries.counts[i]);
    };
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i] = rowAt(i);
    }
    std::ranges::sort(rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rowAt(i) = rows[i];
    }
}

void dropIfAllOnes(LargeVector<double>& values) {
    if (std::ranges::all_of(values, [](double value) { return value == 1; })) {
        values = LargeVector<double>();
    }
}

void sortEntries(Entries& entries) {
    dropIfAllOnes(entries.weights);
    dropIfAllOnes(entries.counts);
    if (!entries.weights.empty() && !entries.counts.empty()) {
        sortWeightedCounts(entries);
    } else if (entries.weights.empty() && entries.counts.empty() &&
               std::ranges::all_of(entries.scores, [](double score) { return within(score, 0, 1); })) {
        sortProbabilities(entries);
    } else {
        sortWith(entries, entries.weights.empty() ? entries.counts : entries.weights);
    }
}

void mergeEqualEntries(Entries& entries) {
    const std::size_t size = entries.scores.size();
    const bool weighted = !entries.weights.empty();
    const auto same = [&](std::size_t a, std::size_t b) {
        return entries.scores[a] == entries.scores[b] && entries.outcomes[a] == entries.outcomes[b] &&
               (!weighted || entries.weights[a] == entries.weights[b]);
    };
    std::size_t last = 0;
    while (last + 1 < size && !same(last, last + 1)) {
        ++last;
    }
    if (last + 1 >= size) {
        return;
    }
    entries.counts.resize(size, 1);
    for (std::size_t i = last + 1; i < size; ++i) {
        if (same(last, i)) {
            entries.counts[last] += entries.counts[i];
            continue;
        }
        ++last;
        entries.scores[last] = entries.scores[i];
        entries.outcomes[last] = entries.outcomes[i];
        entries.counts[last] = entries.counts[i];
        if (weighted) {
            entries.weights[last] = entries.weights[i];
        }
    }
    const auto shorten = [&](auto& values) {
        values.resize(std::min(values.size(), last + 1));
        if (last < size / 2) {
            values.shrink_to_fit();
        }
    };
    shorten(entries.scores);
    shorten(entries.outcomes);
    shorten(entries.weights);
    shorten(entries.counts);
}

} // namespace

Tally::Tally(Entries entries) : entries_(std::move(entries)) {
    sortEntries(entries_);
    mergeEqualEntries(entries_);
    buildLevels();
    total_ = sum(whole());
}

Tally Tally::mapped(const std::function<double(double)>& map) const {
    Entries entries = entries_;
    forEachPiece(size(), [&](std::size_t begin, std::size_t end) {
        std::transform(entries.scores.data() + begin, entries.scores.data() + end, entries.scores.data() + begin, map);
    });
    return Tally(std::move(entries));
}

Sums Tally::sumAtLevel(std::size_t level, std::size_t begin, std::size_t end) const {
    Sums total;
    for (std::size_t i = begin; i < end; ++i) {
        total += level == 0 ? entry(i) : levels_[level - 1][i];
    }
    return total;
}

void Tally::buildLevels() {
    for (std::size_t runs = size() / kFanOut; runs > 0; runs /= kFanOut) {
        LargeVector<Sums> level(runs);
        forEachIndex(runs,
                     [&](std::size_t i) { level[i] = sumAtLevel(levels_.size(), i * kFanOut, (i + 1) * kFanOut); });
        levels_.push_back(std::move(level));
    }
}

Sums Tally::sum(Span span) const {
    Sums total;
    for (std::size_t level = 0; span.begin < span.end; ++level) {
        const Span runs{(span.begin + kFanOut - 1) / kFanOut, span.end / kFanOut};
        if (runs.begin >= runs.end) {
            return total += sumAtLevel(level, span.begin, span.end);
        }
        total += sumAtLevel(level, span.begin, runs.begin * kFanOut);
        total += sumAtLevel(level, runs.end * kFanOut, span.end);
        span = runs;
    }
    return total;
}

Sums Tally::sum(Span span, std::span<const Span> open) const {
    Sums total;
    for (const Span& part : open) {
        total += sum({std::max(span.begin, part.begin), std::min(span.end, part.end)});
    }
    return total;
}

std::size_t Tally::firstAtLeast(double score) const {
    return firstWhere([score](double other) { return other >= score; });
}

std::size_t Tally::firstAbove(double score) const {
    return firstWhere([score](double other) { return other > score; });
}

std::size_t Tally::entryOfRow(double position) const {
    std::size_t at = 0;
    for (std::size_t level = levels_.size(); level > 0; --level, at *= kFanOut) {
        for (const auto& runs = levels_[level - 1]; at < runs.size() && runs[at].rows <= position; ++at) {
            position -= runs[at].rows;
        }
    }
    for (; at + 1 < size() && count(at) <= position; ++at) {
        position -= count(at);
    }
    return std::min(at, size() - 1);
}

void Tally::addTo(Sha256& hash) const {
    static_assert(std::endian::native == std::endian::little);
    const auto addList = [&]<typename List>(const List& list) {
        const std::uint64_t length = list.size();
        hash.add({reinterpret_cast<const char*>(&length), sizeof length});
        hash.add({reinterpret_cast<const char*>(list.data()), list.size() * sizeof(list[0])});
    };
    addList(entries_.scores);
    addList(entries_.outcomes);
    addList(entries_.weights);
    // Nearly all counts are 1 where scores are continuous, so only the others are listed.
    std::vector<std::array<std::uint64_t, 2>> repeated;
    for (std::size_t i = 0; i < entries_.counts.size(); ++i) {
        if (count(i) != 1) {
            repeated.push_back({i, static_cast<std::uint64_t>(count(i))});
        }
    }
    addList(repeated);
}

} // namespace calibrant
