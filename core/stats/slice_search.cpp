#include "stats/slice_search.h"

#include "cohort/holdout.h"
#include "cohort/repeats.h"
#include "parallel/parallel.h"

#include <numeric>

namespace calibrant {
namespace {

constexpr std::size_t kMostRounds = 12;
constexpr std::size_t kMostPairedColumns = 32;
/// In a pair, the rarer categories share the last level.
constexpr std::size_t kPairLevels = CodedColumn::kMostOrderedLevels + 1;
/// In log-odds: an error under the first does not steer the search, and one under the second is no finding.
constexpr double kIgnoredShift = 0.15;
constexpr double kLeastShift = 1.0 / 3;
/// About what the best of the many wordings with one more bound, or one more column, gains by chance.
constexpr double kChargeForBound = 2;
constexpr double kChargeForColumn = 7;
constexpr std::uint64_t kHalfSeed = 15;

/// Sums over rows with weight w, probability p and outcome y.
struct Residuals {
    /// Σw(y − p), and its variance if p is right.
    double excess = 0;
    double variance = 0;
    /// Σw·p(1 − p), by which the excess turns into log-odds.
    double slope = 0;

    Residuals& operator+=(const Residuals& other) {
        return *this = {excess + other.excess, variance + other.variance, slope + other.slope};
    }
    Residuals operator*(double factor) const { return {excess * factor, variance * factor, slope * factor}; }
    Residuals operator-(const Residuals& other) const {
        return {excess - other.excess, variance - other.variance, slope - other.slope};
    }
};

/// By Bennett's inequality, an excess this large has a chance of at most e to minus this, if no row weighs more than
/// `heaviest`. Unlike the normal approximation it holds where events are few.
double bennettSurprise(double excess, double variance, double heaviest) {
    const double ratio = heaviest * excess / variance;
    return excess > 0 ? variance / (heaviest * heaviest) * ((1 + ratio) * std::log1p(ratio) - ratio) : 0;
}

/// The slice's excess in the direction `sign`, or its excess over what the whole's error explains if that is less. An
/// error that all rows share is the gate `bias`'s to find.
double ownExcess(const Residuals& slice, const Residuals& whole, double sign) {
    return std::min(sign * slice.excess, sign * (slice.excess - slice.slope * whole.excess / whole.slope));
}

/// One half of the rows.
struct CohortHalf {
    std::vector<std::uint32_t> rows;
    std::vector<Residuals> residuals;
    std::vector<float> weights;
    Residuals whole;
    double heaviest = 0;

    /// Gives the slice's rows, and from then on counts them as mended: they keep their variance and lose their excess.
    /// So a later slice must stand on its other rows, and gains nothing by taking these in.
    CohortHalf take(const SliceRule& rule, const std::vector<CodedColumn>& columns) {
        CohortHalf taken;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (isIn(rule, columns, rows[i])) {
                taken.add(rows[i], residuals[i], weights[i]);
                residuals[i].excess = 0;
            }
        }
        return taken;
    }

    void add(std::size_t row, const Residuals& own, double weight) {
        rows.push_back(static_cast<std::uint32_t>(row));
        whole += residuals.emplace_back(own);
        weights.push_back(static_cast<float>(weight));
        heaviest = std::max(heaviest, weight);
    }
};

/// How many of each row's cases are in the first half. Rows without a key are told apart by what they hold, so that
/// their order plays no part.
std::vector<double> casesInFirstHalf(const Cohort& cohort, const std::vector<CodedColumn>& columns) {
    std::vector<double> cases;
    std::vector<std::pair<std::uint64_t, std::size_t>> keyless;
    for (const RowChunk& chunk : cohort.chunks) {
        const TextColumn& keys = chunk.entities.size() > 0 ? chunk.entities : chunk.ids;
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            if (keys.size() > 0) {
                cases.push_back(unitInterval(stableHash(keys[row], kHalfSeed)) < 0.5 ? chunk.count(row) : 0);
                continue;
            }
            const std::array numbers{chunk.scores[row], chunk.outcomes[row] + 2 * chunk.count(row), chunk.weight(row)};
            std::string content(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
            std::ranges::for_each(
                columns, [&](const CodedColumn& column) { content += static_cast<char>(column.levels[cases.size()]); });
            keyless.emplace_back(stableHash(content, kHalfSeed), cases.size());
            cases.push_back(chunk.count(row));
        }
    }
    std::ranges::sort(keyless);
    for (std::size_t i = 0, repeat = 0; i < keyless.size(); ++i) {
        repeat = i > 0 && keyless[i].first == keyless[i - 1].first ? repeat + 1 : 0;
        cases[keyless[i].second] = drawnOf(cases[keyless[i].second], 0.5, keyless[i].first + repeat);
    }
    return cases;
}

std::array<CohortHalf, 2> halvesOf(const Cohort& cohort, const std::vector<double>& probabilities,
                                   const Weighting& weighting, const std::vector<CodedColumn>& columns) {
    const std::vector<double> inFirst = casesInFirstHalf(cohort, columns);
    std::array<CohortHalf, 2> halves;
    std::size_t index = 0;
    for (const RowChunk& chunk : cohort.chunks) {
        for (std::size_t row = 0; row < chunk.size(); ++row, ++index) {
            const double p = std::clamp(probabilities[index], 1e-6, 1 - 1e-6);
            const double w = chunk.weight(row);
            const double ratio = weighting.outcomeRatioAt(p);
            // What the row would weigh with each outcome, where the sampling depends on that.
            const double asNonEvent = chunk.outcomes[row] == 1 ? w / ratio : w;
            const double slope = w * p * (1 - p);
            const Residuals one{w * (chunk.outcomes[row] - p), slope * asNonEvent * ((1 - p) * ratio + p), slope};
            for (const auto& [half, cases] : {std::pair(0, inFirst[index]), {1, chunk.count(row) - inFirst[index]}}) {
                if (cases > 0) {
                    halves.at(half).add(index, one * cases, asNonEvent * std::max(ratio, p));
                }
            }
        }
    }
    return halves;
}

struct SliceCandidate {
    SliceRule rule;
    double strength = 0;
};

/// Keeps the sums of the first half by each column's levels, and by each pair's, and finds the strongest slice in them.
class SliceFinder {
public:
    SliceFinder(const CohortHalf& half, const std::vector<CodedColumn>& columns, Progress& progress)
        : columns_(columns), progress_(progress), whole_(half.whole),
          singles_(columns.size(), std::vector<Residuals>(256)) {
        // In finding, the usual row will do. The heaviest would blind the search to the lighter rows.
        typicalWeight_ = whole_.variance / whole_.slope;
        addToSingles(half);
        std::vector<double> strengths;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            paired_.push_back(i);
            strengths.push_back(strongestOfOne(i, 0).strength);
        }
        std::ranges::stable_sort(paired_, std::greater(), [&](std::size_t i) { return strengths[i]; });
        paired_.resize(std::min(paired_.size(), kMostPairedColumns));
        std::ranges::sort(paired_);
        for (std::size_t second = 0; second < paired_.size(); ++second) {
            for (std::size_t first = 0; first < second; ++first) {
                pairs_.push_back({first, second, std::vector<Residuals>(kPairLevels * kPairLevels)});
            }
        }
        addToPairs(half);
    }

    void mend(CohortHalf rows) {
        std::ranges::for_each(rows.residuals, [](Residuals& row) { row = {-row.excess, 0, 0}; });
        addToSingles(rows);
        addToPairs(rows);
    }

    [[nodiscard]] SliceRule strongest() const {
        std::vector<SliceCandidate> each(columns_.size() + pairs_.size());
        forEachIndex(each.size(), [&](std::size_t i) {
            each[i] = i < columns_.size() ? strongestOfOne(i, kIgnoredShift)
                                          : strongestOfTwo(pairs_[i - columns_.size()], false);
        });
        std::size_t best = 0;
        for (std::size_t i = 1; i < each.size(); ++i) {
            best = isStronger(each[i].strength, each[best]) ? i : best;
        }
        return best < columns_.size() ? each[best].rule : strongestOfTwo(pairs_[best - columns_.size()], true).rule;
    }

private:
    struct PairSums {
        /// Places among the paired columns.
        std::size_t first;
        std::size_t second;
        std::vector<Residuals> cells;
    };

    /// Two wordings of the same rows differ only by rounding, and then the earlier stands.
    static bool isStronger(double strength, const SliceCandidate& than) {
        return strength > than.strength * (1 + 1e-6) + 1e-6;
    }

    void addToSingles(const CohortHalf& half) {
        forEachIndex(columns_.size(), [&](std::size_t c) {
            for (std::size_t i = 0; i < half.rows.size(); ++i) {
                singles_[c][columns_[c].levels[half.rows[i]]] += half.residuals[i];
            }
        });
    }

    void addToPairs(const CohortHalf& half) {
        // A block of rows stays in the cache while every pair takes it in.
        constexpr std::size_t blockRows = 16'384;
        std::vector<std::vector<std::uint8_t>> levels(paired_.size(), std::vector<std::uint8_t>(blockRows));

        for (std::size_t begin = 0; begin < half.rows.size(); begin += blockRows) {
            progress_.report("Searching for slices",
                             static_cast<double>(begin) / static_cast<double>(half.rows.size()));
            const std::span<const Residuals> block =
                std::span(half.residuals).subspan(begin, std::min(blockRows, half.rows.size() - begin));
            forEachIndex(paired_.size(), [&](std::size_t c) {
                for (std::size_t i = 0; i < block.size(); ++i) {
                    levels[c][i] =
                        std::min<std::uint8_t>(columns_[paired_[c]].levels[half.rows[begin + i]], kPairLevels - 1);
                }
            });
            forEachIndex(pairs_.size(), [&](std::size_t p) {
                PairSums& pair = pairs_[p];
                const std::uint8_t* first = levels[pair.first].data();
                const std::uint8_t* second = levels[pair.second].data();
                for (std::size_t i = 0; i < block.size(); ++i) {
                    pair.cells[first[i] * kPairLevels + second[i]] += block[i];
                }
            });
        }
    }

    /// With what each is charged. The blank is always one; ranges with two ends come last.
    [[nodiscard]] std::vector<std::pair<SliceCondition, double>> conditionsOn(std::size_t c, std::size_t levels,
                                                                              bool withTwoEnds) const {
        const auto top = static_cast<std::uint8_t>(std::min(columns_[c].labels.size(), levels - 2));
        std::vector<std::pair<SliceCondition, double>> conditions{{{c, 0, 0}, 0}};
        const bool isOrdered = columns_[c].kind != CodedColumn::Kind::Category;
        for (std::uint8_t level = 1; level <= top; ++level) {
            conditions.push_back({{c, level, isOrdered ? top : level}, 0});
            if (isOrdered && level < top) {
                conditions.push_back({{c, 1, level}, 0});
            }
        }
        for (std::uint8_t first = 2; isOrdered && first < top; ++first) {
            for (std::uint8_t last = first; last < top && (withTwoEnds || (last == first && columns_[c].isExact));
                 ++last) {
                conditions.push_back({{c, first, last}, kChargeForBound});
            }
        }
        return conditions;
    }

    /// 0 where it cannot beat `best`.
    [[nodiscard]] double strengthOf(const Residuals& sums, double ignoredShift, double charge,
                                    const SliceCandidate& best) const {
        const double excess = ownExcess(sums, whole_, sums.excess > 0 ? 1 : -1) - ignoredShift * sums.slope;
        const bool mayWin = excess > 0 && sums.variance > 1e-9 * whole_.variance &&
                            excess * excess > 2 * sums.variance * (best.strength + charge);
        return mayWin ? bennettSurprise(excess, sums.variance, typicalWeight_) - charge : 0;
    }

    [[nodiscard]] SliceCandidate strongestOfOne(std::size_t c, double ignoredShift) const {
        std::vector<Residuals> below(1);
        std::ranges::for_each(singles_[c],
                              [&](const Residuals& level) { below.push_back(Residuals(below.back()) += level); });
        SliceCandidate best;
        for (const auto& [condition, charge] : conditionsOn(c, singles_[c].size(), true)) {
            if (const double strength =
                    strengthOf(below[condition.last + 1] - below[condition.first], ignoredShift, charge, best);
                isStronger(strength, best)) {
                best = {{condition}, strength};
            }
        }
        return best;
    }

    [[nodiscard]] SliceCandidate strongestOfTwo(const PairSums& pair, bool withTwoEnds) const {
        std::vector<std::array<Residuals, kPairLevels + 1>> below(kPairLevels + 1);
        for (std::size_t i = 0; i < kPairLevels; ++i) {
            Residuals inRow;
            for (std::size_t j = 0; j < kPairLevels; ++j) {
                (below[i + 1][j + 1] = below[i][j + 1]) += inRow += pair.cells[i * kPairLevels + j];
            }
        }
        const auto seconds = conditionsOn(paired_[pair.second], kPairLevels, withTwoEnds);
        SliceCandidate best;
        for (const auto& [a, chargeA] : conditionsOn(paired_[pair.first], kPairLevels, withTwoEnds)) {
            for (const auto& [b, chargeB] : seconds) {
                const Residuals sums = (below[a.last + 1][b.last + 1] - below[a.first][b.last + 1]) -
                                       (below[a.last + 1][b.first] - below[a.first][b.first]);
                if (const double strength = strengthOf(sums, kIgnoredShift, kChargeForColumn + chargeA + chargeB, best);
                    isStronger(strength, best)) {
                    best = {{a, b}, strength};
                }
            }
        }
        return best;
    }

    const std::vector<CodedColumn>& columns_;
    Progress& progress_;
    Residuals whole_;
    double typicalWeight_ = 1;
    std::vector<std::vector<Residuals>> singles_;
    std::vector<std::size_t> paired_;
    std::vector<PairSums> pairs_;
};

std::string describeCondition(const SliceCondition& condition, const CodedColumn& column) {
    if (condition.first == CodedColumn::kBlank) {
        return column.name + " is blank";
    }
    const std::string& lowest = column.labels[condition.first - 1];
    if (condition.first == condition.last && column.isExact) {
        return column.name + (column.kind == CodedColumn::Kind::Month ? " in " : " = ") + lowest;
    }
    if (condition.last == column.labels.size()) {
        return column.name + (condition.first == 1 ? " is not blank" : " from " + lowest);
    }
    return column.name + (condition.first == 1 ? "" : " from " + lowest + " but") +
           (column.kind == CodedColumn::Kind::Month ? " before " : " under ") + column.labels[condition.last];
}

} // namespace

std::string describe(SliceRule rule, const std::vector<CodedColumn>& columns) {
    std::ranges::stable_sort(rule, {}, [&](const SliceCondition& each) { return columns[each.column].kind; });
    std::vector<std::string> parts;
    std::ranges::transform(rule, std::back_inserter(parts),
                           [&](const SliceCondition& each) { return describeCondition(each, columns[each.column]); });
    return join(parts, " and ");
}

std::vector<SliceRule> confirmedSlices(const Cohort& cohort, const std::vector<double>& probabilities,
                                       const Weighting& weighting, const std::vector<CodedColumn>& columns,
                                       Progress& progress) {
    auto [finding, confirming] = halvesOf(cohort, probabilities, weighting, columns);
    if (columns.empty() || finding.rows.empty() || confirming.rows.empty()) {
        return {};
    }
    SliceFinder finder(finding, columns, progress);
    std::vector<SliceRule> confirmed;
    for (std::size_t round = 1; round <= kMostRounds && round <= confirmed.size() + 3; ++round) {
        const SliceRule rule = finder.strongest();
        if (rule.empty()) {
            break;
        }
        const CohortHalf found = finding.take(rule, columns);
        const CohortHalf test = confirming.take(rule, columns);
        const double sign = found.whole.excess > 0 ? 1 : -1;
        // The rounds' chances, 1% / (k(k + 1)), add up to less than 1%.
        const bool isBeyondChance =
            !test.rows.empty() &&
            bennettSurprise(ownExcess(test.whole, confirming.whole, sign), test.whole.variance, test.heaviest) >
                std::log(100.0 * static_cast<double>(round * (round + 1)));
        if (isBeyondChance &&
            sign * (found.whole.excess + test.whole.excess) > kLeastShift * (found.whole.slope + test.whole.slope)) {
            confirmed.push_back(rule);
        }
        finder.mend(found);
    }
    return confirmed;
}

} // namespace calibrant
