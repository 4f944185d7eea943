#include "stats/shared_rows.h"

#include "cohort/repeats.h"

#include <charconv>

namespace calibrant {
namespace {

bool isAlone(const Tally& tally, std::size_t i) {
    return tally.count(i) == 1 && (i == 0 || tally.score(i - 1) != tally.score(i)) &&
           (i + 1 == tally.size() || tally.score(i + 1) != tally.score(i));
}

/// Cut after so many significant digits, as a query does, and to 0 where a query keeps none.
double roundedDown(double score, std::int64_t digits) {
    std::array<char, 32> text{};
    char* const end = std::to_chars(text.data(), text.data() + text.size(), score, std::chars_format::scientific).ptr;
    char* const exponent = std::find(text.data(), end, 'e');
    std::fill(std::min(exponent, text.data() + digits + 1), exponent, '0');
    std::from_chars(text.data(), end, score);
    return score < 1e-16 ? 0 : score;
}

} // namespace

double rowsSharedOnGrid(const Tally& evaluated, const Tally& fit, std::int64_t digits) {
    const auto cut = [digits](double score) { return roundedDown(score, digits); };
    return rowsSharedByContent(evaluated.mapped(cut), fit.mapped(cut));
}

double rowsWithSharedKeys(const Cohort& evaluated, const Cohort& fit, Progress& progress) {
    double most = 0;
    for (const KeyColumn column : {&RowChunk::ids, &RowChunk::entities}) {
        if (!hasKeys(evaluated, column) || !hasKeys(fit, column)) {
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
