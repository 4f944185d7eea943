#pragma once

#include "parallel/large_vector.h"
#include "policy/sums.h"

#include <cstdint>
#include <functional>
#include <ranges>
#include <span>

namespace calibrant {

class Sha256;

/// The entries [begin, end) of a tally.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
    bool operator==(const Span&) const = default;
};

/// A cohort sorted once, so that any range of scores is a binary search and a few hundred additions away. An entry
/// stands for all the rows with one score, outcome and weight, so the same rows give the same tally, bit for bit,
/// however they were ordered or grouped.
class Tally {
public:
    /// `weights` and `counts` are empty where all are 1.
    struct Entries {
        LargeVector<double> scores;
        LargeVector<std::uint8_t> outcomes;
        LargeVector<double> weights;
        LargeVector<double> counts;
    };

    Tally() = default;
    /// The entries may come in any order, and may repeat.
    explicit Tally(Entries entries);

    [[nodiscard]] std::size_t size() const { return entries_.scores.size(); }
    [[nodiscard]] Span whole() const { return {0, size()}; }
    [[nodiscard]] double score(std::size_t i) const { return entries_.scores[i]; }
    [[nodiscard]] double outcome(std::size_t i) const { return entries_.outcomes[i]; }
    [[nodiscard]] double count(std::size_t i) const { return entries_.counts.empty() ? 1 : entries_.counts[i]; }
    [[nodiscard]] double rowWeight(std::size_t i) const { return isWeighted() ? entries_.weights[i] : 1; }
    [[nodiscard]] double weight(std::size_t i) const { return count(i) * rowWeight(i); }
    [[nodiscard]] bool isWeighted() const { return !entries_.weights.empty(); }

    [[nodiscard]] const Sums& total() const { return total_; }
    [[nodiscard]] Sums sum(Span span) const;
    /// Of the entries that are in `span` and in one of `open`, which are sorted and apart.
    [[nodiscard]] Sums sum(Span span, std::span<const Span> open) const;

    /// The first entry whose score satisfies `reached`, which must hold from some score upwards.
    template <typename Reached>
    [[nodiscard]] std::size_t firstWhere(const Reached& reached) const {
        return std::ranges::partition_point(entries_.scores, [&](double score) { return !reached(score); }) -
               entries_.scores.begin();
    }
    [[nodiscard]] std::size_t firstAtLeast(double score) const;
    [[nodiscard]] std::size_t firstAbove(double score) const;

    /// The score of the row at this position in the sorted cohort, from 0.
    [[nodiscard]] double scoreOfRow(double position) const { return score(entryOfRow(position)); }
    [[nodiscard]] std::size_t entryOfRow(double position) const;

    [[nodiscard]] Tally mapped(const std::function<double(double)>& map) const;

    /// In the encoding that docs/contracts.md gives for the evidence id.
    void addTo(Sha256& hash) const;

private:
    [[nodiscard]] Sums entry(std::size_t i) const { return Sums::of(score(i), outcome(i), count(i), rowWeight(i)); }
    [[nodiscard]] Sums sumAtLevel(std::size_t level, std::size_t begin, std::size_t end) const;
    void buildLevels();

    Entries entries_;
    /// Each level sums runs of the one below. Adding, where running totals would subtract, keeps a small range exact
    /// in a large cohort.
    std::vector<LargeVector<Sums>> levels_;
    Sums total_;
};

} // namespace calibrant
