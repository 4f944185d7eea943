#include "evidence/holdout.h"

#include "evidence/parallel.h"
#include "evidence/repeats.h"

#include <bit>
#include <numbers>

namespace calibrant {
namespace {

constexpr std::uint64_t kSplitSeed = 2;

/// For each row, how many of the cases that it stands for go to the fit.
using FitCounts = std::vector<std::vector<double>>;

template <typename Plain>
std::uint64_t hashOf(const Plain& value, std::uint64_t seed) {
    return stableHash({reinterpret_cast<const char*>(&value), sizeof value}, seed);
}

/// A binomial draw. Splitting equal rows in exact proportion would make the two sides agree better than chance lets
/// them, and flatter the calibrator.
double drawnOf(double cases, double share, std::uint64_t seed) {
    if (cases > 1000) {
        const double radius = std::sqrt(-2 * std::log(1 - unitInterval(hashOf(0, seed))));
        const double normal = radius * std::cos(2 * std::numbers::pi * unitInterval(hashOf(1, seed)));
        return std::clamp(std::round(cases * share + normal * std::sqrt(cases * share * (1 - share))), 0.0, cases);
    }
    double drawn = 0;
    for (int i = 0; i < cases; ++i) {
        drawn += unitInterval(hashOf(i, seed)) < share ? 1 : 0;
    }
    return drawn;
}

/// Rows that are alike in everything are interchangeable, so only how many of them go to the fit is drawn.
void drawAtRandom(const Cohort& cohort, double share, FitCounts& counts, Progress& progress) {
    const auto contentHash = [&](RowRef ref) {
        const RowChunk& chunk = cohort.chunks[ref.chunk];
        const std::array content{chunk.scores[ref.row], static_cast<double>(chunk.outcomes[ref.row]),
                                 chunk.weight(ref.row), chunk.days.empty() ? 0.0 : chunk.days[ref.row].number};
        return hashOf(content,
                      chunk.groups.empty() ? kSplitSeed : stableHash(cohort.groupNames[chunk.groups[ref.row]]));
    };
    forEachEqualHash(cohort.chunks, contentHash, progress, [&](std::uint64_t hash, std::span<RowRef> rows) {
        double cases = 0;
        for (const RowRef& ref : rows) {
            cases += cohort.chunks[ref.chunk].count(ref.row);
        }
        double left = drawnOf(cases, share, hash);
        std::ranges::sort(rows);
        for (const RowRef& ref : rows) {
            left -= counts[ref.chunk][ref.row] = std::min(left, cohort.chunks[ref.chunk].count(ref.row));
        }
    });
}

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

bool has(const Cohort& cohort, KeyColumn column) {
    return (cohort.chunks.at(0).*column).size() > 0;
}

bool isAlone(const Tally& tally, std::size_t i) {
    return tally.count(i) == 1 && (i == 0 || tally.score(i - 1) != tally.score(i)) &&
           (i + 1 == tally.size() || tally.score(i + 1) != tally.score(i));
}

} // namespace

SplitCohort splitByShare(const Cohort& cohort, double fitShare, Progress& progress) {
    const KeyColumn key = has(cohort, &RowChunk::entities) ? &RowChunk::entities : &RowChunk::ids;
    FitCounts counts(cohort.chunks.size());
    if (!has(cohort, key)) {
        std::ranges::transform(cohort.chunks, counts.begin(),
                               [](const RowChunk& chunk) { return std::vector<double>(chunk.size()); });
        drawAtRandom(cohort, fitShare, counts, progress);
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

double rowsWithSharedKeys(const Cohort& evaluated, const Cohort& fit, Progress& progress) {
    double most = 0;
    for (const KeyColumn column : {&RowChunk::ids, &RowChunk::entities}) {
        if (!has(evaluated, column) || !has(fit, column)) {
            continue;
        }
        KeyBlocks blocks = keysOf(evaluated, column);
        std::ranges::copy(keysOf(fit, column), std::back_inserter(blocks));
        double shared = 0;
        forEachRepeat(blocks, progress, [&](std::span<RowRef> rows) {
            const auto ours =
                std::ranges::count_if(rows, [&](RowRef ref) { return ref.chunk < evaluated.chunks.size(); });
            shared += ours < std::ssize(rows) ? static_cast<double>(ours) : 0;
        });
        most = std::max(most, shared);
    }
    return most;
}

double rowsSharedByContent(const Tally& evaluated, const Tally& fit) {
    bool isSame = evaluated.size() == fit.size();
    for (std::size_t i = 0; isSame && i < fit.size(); ++i) {
        isSame = evaluated.score(i) == fit.score(i) && evaluated.outcome(i) == fit.outcome(i) &&
                 evaluated.count(i) == fit.count(i);
    }
    if (isSame) {
        return evaluated.total().rows;
    }
    // Unrelated rows that happen to have one score disagree in outcome as often as the rates near that score say.
    double matches = 0;
    double disagreements = 0;
    double expected = 0;
    for (std::size_t i = 0, j = 0; i < evaluated.size() && j < fit.size();) {
        if (evaluated.score(i) == fit.score(j) && isAlone(evaluated, i) && isAlone(fit, j)) {
            const double neighbour = fit.outcome(j + 1 < fit.size() ? j + 1 : j - std::min<std::size_t>(j, 1));
            ++matches;
            disagreements += std::abs(evaluated.outcome(i) - fit.outcome(j));
            expected += std::abs(evaluated.outcome(i) - neighbour);
        }
        ++(evaluated.score(i) < fit.score(j) ? i : j);
    }
    return expected - disagreements > 4.5 * std::sqrt(expected + disagreements)
               ? std::round(matches * (1 - disagreements / expected))
               : 0;
}

double rowsOnSharedLines(const Cohort& evaluated, const Cohort& fit) {
    std::vector<bool> isFitted(fit.lastLine() + 1);
    for (const RowChunk& chunk : fit.chunks) {
        std::ranges::for_each(chunk.lines, [&](std::uint32_t line) { isFitted[line] = true; });
    }
    double shared = 0;
    for (const RowChunk& chunk : evaluated.chunks) {
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            shared += chunk.lines[row] < isFitted.size() && isFitted[chunk.lines[row]] ? chunk.count(row) : 0;
        }
    }
    return shared;
}

} // namespace calibrant
