#include "cohort/holdout.h"

#include "cohort/repeats.h"
#include "parallel/parallel.h"

#include <bit>
#include <numbers>
#include <numeric>

namespace calibrant {
namespace {

constexpr std::uint64_t kSplitSeed = 2;

/// For each row, how many of the cases that it stands for go to the fit.
using FitCounts = std::vector<std::vector<double>>;

template <typename Plain>
std::uint64_t hashOf(const Plain& value, std::uint64_t seed) {
    return stableHash({reinterpret_cast<const char*>(&value), sizeof value}, seed);
}

/// Splits rows that have no key. Those with one score, outcome and weight are alike to a calibrator, so how many of
/// them go to the fit is drawn first. Naming a date or a group then settles which, but cannot change the fit.
class RandomSplit {
public:
    RandomSplit(const Cohort& cohort, FitCounts& counts) : cohort_(cohort), counts_(counts) {}

    void draw(double share, Progress& progress) {
        forEachEqualHash(
            cohort_.chunks, [this](RowRef ref) { return contentHash(ref, Day{}, kSplitSeed); }, progress,
            [&](std::uint64_t hash, std::span<RowRef> rows) { spread(drawnOf(casesIn(rows), share, hash), rows); });
    }

private:
    [[nodiscard]] std::uint64_t contentHash(RowRef ref, Day day, std::uint64_t seed) const {
        const RowChunk& chunk = cohort_.chunks[ref.chunk];
        return hashOf(std::array{chunk.scores[ref.row], static_cast<double>(chunk.outcomes[ref.row]),
                                 chunk.weight(ref.row), static_cast<double>(day.number)},
                      seed);
    }

    [[nodiscard]] std::uint64_t detailHash(RowRef ref) const {
        const RowChunk& chunk = cohort_.chunks[ref.chunk];
        return contentHash(ref, chunk.days.empty() ? Day{} : chunk.days[ref.row],
                           chunk.groups.empty() ? 0 : stableHash(cohort_.groupNames[chunk.groups[ref.row]]));
    }

    [[nodiscard]] double casesOf(RowRef ref) const { return cohort_.chunks[ref.chunk].count(ref.row); }
    [[nodiscard]] double casesIn(std::span<const RowRef> rows) const {
        return std::transform_reduce(rows.begin(), rows.end(), 0.0, std::plus(),
                                     [this](RowRef ref) { return casesOf(ref); });
    }

    void spread(double left, std::span<const RowRef> rows) {
        byDetail_.clear();
        for (const RowRef& ref : rows) {
            byDetail_.emplace_back(rows.size() > 1 ? detailHash(ref) : 0, ref);
        }
        std::ranges::sort(byDetail_);
        double pool = casesIn(rows);
        for (auto first = byDetail_.begin(), last = first; first != byDetail_.end();) {
            double cases = 0;
            for (; last != byDetail_.end() && last->first == first->first; ++last) {
                cases += casesOf(last->second);
            }
            double taken = cases == pool ? left : drawnOf(cases, left / pool, first->first, pool);
            pool -= cases;
            left -= taken = std::clamp(taken, left - pool, left);
            for (; first != last; ++first) {
                const RowRef ref = first->second;
                taken -= counts_[ref.chunk][ref.row] = std::min(taken, casesOf(ref));
            }
        }
    }

    const Cohort& cohort_;
    FitCounts& counts_;
    std::vector<std::pair<std::uint64_t, RowRef>> byDetail_;
};

RowChunk sideOf(const RowChunk& chunk, const std::vector<double>& toFit, bool isFit) {
    const auto casesOf = [&](std::size_t row) { return isFit ? toFit[row] : chunk.count(row) - toFit[row]; };
    RowChunk side = chunk.rowsWhere([&](std::size_t row) { return casesOf(row) > 0; });
    for (std::size_t row = 0, kept = 0; kept < side.counts.size(); ++row) {
        if (casesOf(row) > 0) {
            side.counts[kept++] = casesOf(row);
        }
    }
    return side;
}

} // namespace

double drawnOf(double cases, double share, std::uint64_t seed, double pool) {
    if (cases > 1000) {
        const double radius = std::sqrt(-2 * std::log(1 - unitInterval(hashOf(0, seed))));
        const double normal = radius * std::cos(2 * std::numbers::pi * unitInterval(hashOf(1, seed)));
        const double variance = cases * share * (1 - share) * (1 - cases / pool);
        return std::clamp(std::round(cases * share + normal * std::sqrt(variance)), 0.0, cases);
    }
    double drawn = 0;
    for (int i = 0; i < cases; ++i) {
        drawn += unitInterval(hashOf(i, seed)) < (share - drawn / pool) / (1 - i / pool) ? 1 : 0;
    }
    return drawn;
}

SplitCohort splitByShare(const Cohort& cohort, double fitShare, Progress& progress) {
    const KeyColumn key = hasKeys(cohort, &RowChunk::entities) ? &RowChunk::entities : &RowChunk::ids;
    FitCounts counts(cohort.chunks.size());
    if (!hasKeys(cohort, key)) {
        std::ranges::transform(cohort.chunks, counts.begin(),
                               [](const RowChunk& chunk) { return std::vector<double>(chunk.size()); });
        RandomSplit(cohort, counts).draw(fitShare, progress);
    }
    SplitCohort split{cohort.withoutRows(), cohort.withoutRows()};
    split.fit.chunks.resize(counts.size());
    split.rest.chunks.resize(counts.size());
    forEachIndex(counts.size(), [&](std::size_t c) {
        progress.throwIfCancelled();
        const RowChunk& chunk = cohort.chunks[c];
        std::vector<double> toFit = std::move(counts[c]);
        for (std::size_t row = 0; row < (chunk.*key).size(); ++row) {
            toFit.push_back(unitInterval(stableHash((chunk.*key)[row], kSplitSeed)) < fitShare ? 1 : 0);
        }
        split.fit.chunks[c] = sideOf(chunk, toFit, true);
        split.rest.chunks[c] = sideOf(chunk, toFit, false);
    });
    split.fit.recount();
    split.rest.recount();
    if (split.fit.rows == 0 || split.rest.rows == 0) {
        throw InputError("This share leaves no rows to fit on, or none to judge the fit by. Choose another share, or a "
                         "second cohort.");
    }
    return split;
}

} // namespace calibrant
