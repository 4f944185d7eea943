#include "cohort/column_values.h"

#include "base/numbers.h"

#include <set>

namespace calibrant {
namespace {

/// The commonest first, by labelKey(). A column of many values is counted only in part.
std::vector<std::pair<std::string, double>> valuesByCount(const Preview& preview, std::size_t column) {
    std::map<std::string_view, double> spellings;
    for (const TextRow& row : preview.rows) {
        if (spellings.size() < Findings::kMaxLabels || spellings.contains(row[column])) {
            ++spellings[row[column]];
        }
    }
    std::map<std::string, double> counts;
    for (const auto& [spelling, count] : spellings) {
        if (!isMissing(spelling)) {
            counts[labelKey(spelling)] += count;
        }
    }
    std::vector<std::pair<std::string, double>> values(counts.begin(), counts.end());
    std::ranges::stable_sort(values, std::greater(), &std::pair<std::string, double>::second);
    return values;
}

/// Stray words among numbers are bad rows, not classes.
std::vector<std::string> onlyClassesAmong(const std::vector<std::pair<std::string, double>>& values, bool isNumber) {
    std::vector<std::string> classes;
    for (const auto& [key, count] : values) {
        const auto number = NumberReader().read(key);
        if (number && !(within(*number, -1, 2) && *number == std::trunc(*number))) {
            return {};
        }
        if (number || !isNumber) {
            classes.push_back(key);
        }
    }
    std::ranges::sort(classes);
    return classes.size() <= 2 ? classes : std::vector<std::string>();
}

/// Calls `take` with the two values of each row that has both.
template <typename Take>
void forEachPair(const ColumnNumbers& first, const ColumnNumbers& second, const Take& take) {
    for (std::size_t i = 0; i < first.size(); ++i) {
        if (!std::isnan(first[i]) && !std::isnan(second[i])) {
            take(first[i], second[i]);
        }
    }
}

/// Where the scores of each of two classes begin and end.
struct ClassRanges {
    std::array<double, 2> lowest{kInfinity, kInfinity};
    std::array<double, 2> highest{-kInfinity, -kInfinity};
    /// Up to kFewScores of them.
    std::set<double> distinct;
    static constexpr std::size_t kFewScores = 4;

    void add(double score, std::size_t side) {
        lowest[side] = std::min(lowest[side], score);
        highest[side] = std::max(highest[side], score);
        if (hasFewScores()) {
            distinct.insert(score);
        }
    }
    [[nodiscard]] bool hasFewScores() const { return distinct.size() < kFewScores; }
    /// They may touch, since scores are often rounded after they were cut.
    [[nodiscard]] bool overlap() const { return lowest[0] < highest[1] && lowest[1] < highest[0]; }
    [[nodiscard]] bool isAllHigh() const { return std::min(lowest[0], lowest[1]) >= 0.5; }
};

ClassRanges rangesOf(const ColumnNumbers& scores, const ColumnNumbers& classes) {
    ClassRanges ranges;
    forEachPair(scores, classes, [&](double score, double side) { ranges.add(score, static_cast<std::size_t>(side)); });
    return ranges;
}

} // namespace

Contents contentsOf(const Preview& preview, std::size_t column) {
    double filled = 0;
    double inRange = 0;
    double dates = 0;
    double numbers = 0;
    double weights = 0;
    bool isAllOnes = true;
    NumberReader reader({.point = true});
    for (const TextRow& row : preview.rows) {
        const std::string& cell = row[column];
        if (const auto number = reader.read(cell)) {
            ++filled;
            ++numbers;
            inRange += within(*number, 0, 1) ? 1 : 0;
            weights += *number >= 0 ? 1 : 0;
            isAllOnes = isAllOnes && *number == 1;
        } else if (!isMissing(cell)) {
            ++filled;
            DateReader dateReader;
            dates += dateReader.read(cell) || dateReader.seen().monthFirst ? 1 : 0;
        }
    }
    const auto values = valuesByCount(preview, column);
    double commonestTwo = 0;
    double plain = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        commonestTwo += i < 2 ? values[i].second : 0;
        plain += plainOutcome(values[i].first).has_value() ? values[i].second : 0;
    }
    const auto most = [&](double count) { return count > 0.8 * filled; };
    return {most(commonestTwo) && (most(plain) || !most(inRange)),
            most(plain),
            most(inRange) && !most(plain),
            most(dates),
            most(numbers),
            most(weights) && !isAllOnes,
            onlyClassesAmong(values, most(numbers))};
}

ColumnNumbers scoresIn(const Preview& preview, std::size_t column, const ImportSettings& settings) {
    ColumnNumbers scores;
    NumberReader reader({.point = true});
    for (const TextRow& row : preview.rows) {
        const double number = reader.read(row[column], settings.scale == Scale::Percent).value_or(kUndefined);
        const double score = settings.scale == Scale::Logit ? expit(number) : number;
        scores.push_back(settings.reverse ? reversedScore(score, settings.scale) : score);
    }
    return scores;
}

ColumnNumbers classesIn(const Preview& preview, std::size_t column, const ImportSettings& settings) {
    auto values = valuesByCount(preview, column);
    values.resize(std::min<std::size_t>(values.size(), 2));
    const std::string positive = labelKey(settings.positive);
    const bool hasPositive = std::ranges::count(values, positive, &std::pair<std::string, double>::first) > 0;
    std::map<std::string, double> sides;
    for (const auto& [key, count] : values) {
        const bool isLater = values.size() == 2 && key == std::max(values[0].first, values[1].first);
        const bool isPlain =
            std::ranges::all_of(values, [](const auto& value) { return plainOutcome(value.first).has_value(); });
        sides[key] = (hasPositive ? key == positive : (isPlain ? plainOutcome(key) == true : isLater)) ? 1 : 0;
    }
    ColumnNumbers classes;
    for (const TextRow& row : preview.rows) {
        const auto side = sides.find(labelKey(row[column]));
        classes.push_back(side != sides.end() ? side->second : kUndefined);
    }
    return classes;
}

Separation separationOf(const ColumnNumbers& scores, const ColumnNumbers& classes, Scale scale) {
    const ClassRanges ranges = rangesOf(scores, classes);
    if (ranges.overlap() || ranges.distinct.size() < 2 || std::isinf(ranges.lowest[0] + ranges.lowest[1])) {
        return Separation::Overlapping;
    }
    const double upper = ranges.highest[0] <= ranges.lowest[1] ? 1 : 0;
    const double touching = ranges.highest[0] == ranges.lowest[1] || ranges.highest[1] == ranges.lowest[0]
                                ? ranges.lowest[static_cast<std::size_t>(upper)]
                                : kUndefined;
    double above = 0;
    double below = 0;
    double expectedExceptions = 0;
    forEachPair(scores, classes, [&](double score, double side) {
        if (score != touching) {
            ++(side == upper ? above : below);
            expectedExceptions += scale != Scale::Raw && within(score, 0, 1) ? std::min(score, 1 - score) : 0;
        }
    });
    if (above == 0 || below == 0) {
        return Separation::Overlapping;
    }
    // It is one in a million of the ways to order the rows, or the scores themselves say that it should not happen.
    double logOrders = 0;
    for (int i = 1; i <= std::min(above, below); ++i) {
        logOrders += std::log((std::max(above, below) + i) / i);
    }
    const bool isUnlikely = logOrders > std::log(1e6) || (above + below >= 30 && expectedExceptions >= 5);
    return isUnlikely && !ranges.hasFewScores() ? Separation::Cut : Separation::ByChance;
}

double riseWith(const ColumnNumbers& scores, const ColumnNumbers& values) {
    double rows = 0;
    double scoreSum = 0;
    double valueSum = 0;
    forEachPair(scores, values, [&](double score, double value) {
        ++rows;
        scoreSum += score;
        valueSum += value;
    });
    double products = 0;
    double scoreSquares = 0;
    double valueSquares = 0;
    forEachPair(scores, values, [&](double score, double value) {
        const double x = score - scoreSum / rows;
        const double y = value - valueSum / rows;
        products += x * y;
        scoreSquares += x * x;
        valueSquares += y * y;
    });
    return scoreSquares * valueSquares > 0 ? products * std::sqrt(rows / (scoreSquares * valueSquares)) : 0;
}

ColumnNumbers agreementOf(const ColumnNumbers& first, const ColumnNumbers& second) {
    ColumnNumbers agreement;
    std::ranges::transform(first, second, std::back_inserter(agreement),
                           [](double a, double b) { return 1 - std::abs(a - b); });
    return agreement;
}

bool foretellsAgreement(const ColumnNumbers& scores, const ColumnNumbers& outcomes, const ColumnNumbers& agreement) {
    const ClassRanges ranges = rangesOf(scores, outcomes);
    double gain = 0;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        const double better = std::pow(scores[i] - outcomes[i], 2) - std::pow(scores[i] - agreement[i], 2);
        gain += std::isnan(better) ? 0 : better;
    }
    return ranges.isAllHigh() && std::max(ranges.highest[0], ranges.highest[1]) <= 1 && gain > 0;
}

bool isHighWhateverHappens(const ColumnNumbers& scores, const ColumnNumbers& outcomes) {
    const ClassRanges ranges = rangesOf(scores, outcomes);
    double rows = 0;
    double excess = 0;
    forEachPair(scores, outcomes, [&](double score, double outcome) {
        ++rows;
        excess += score - outcome;
    });
    return rows >= 100 && !ranges.hasFewScores() && within(std::ranges::min(ranges.lowest), 0.5, 0.6) &&
           within(std::ranges::max(ranges.highest), 0.8, 1) && excess > 0.15 * rows && riseWith(scores, outcomes) < 2;
}

bool mayBeMistaken(const Cohort& cohort) {
    ClassRanges ranges;
    for (const RowChunk& chunk : cohort.chunks) {
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            ranges.add(chunk.scores[row], chunk.outcomes[row]);
        }
        if (ranges.overlap() && ranges.distinct.size() > 2 &&
            (cohort.source.settings.scale == Scale::Raw || !ranges.isAllHigh())) {
            return false;
        }
    }
    return true;
}

} // namespace calibrant
