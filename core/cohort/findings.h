#pragma once

#include "base/numbers.h"
#include "table/cells.h"
#include "table/dates.h"

#include <map>

namespace calibrant {

/// The rows that are bad for one reason.
struct BadRows {
    struct Example {
        /// 0 for a row that is not in the file.
        std::uint64_t line = 0;
        std::string value;
    };
    /// The causes that have a remedy of their own.
    enum class Kind : std::uint8_t { Other, Shape, ScoreOutOfRange, DayNumber };
    static constexpr std::size_t kExamples = 20;

    /// Empty where the row as a whole is at fault.
    std::string column;
    /// Completes a sentence about the value: "is not a number".
    std::string cause;
    std::uint64_t count = 0;
    /// The first ones in the file.
    std::vector<Example> examples = {};
    Kind kind = Kind::Other;

    [[nodiscard]] std::string describe(const Example& example) const;
    /// The first, and how many more there are.
    [[nodiscard]] std::string describeAll() const;
};

/// What can still be read of the bad rows, which shows whether they are like the good ones. A totals row is no case.
struct LostRows {
    double cases = 0;
    double events = 0;
    double nonEvents = 0;
    /// Those that are in range.
    std::vector<double> scores;
    double lowestOutOfRange = kInfinity;
    double highestOutOfRange = -kInfinity;

    void append(const LostRows& later);
};

struct LabelCount {
    std::string spelling;
    std::uint64_t count = 0;
    std::uint64_t firstLine = 0;
};

/// What reading the rows showed, apart from the rows.
struct Findings {
    static constexpr std::size_t kMaxLabels = 200;

    std::vector<BadRows> badRows;
    LostRows lost;
    /// Describes the first cell that a filter found unequal only because one of the two is a date's serial number.
    std::optional<std::string> unmatchedDate;
    /// By labelKey().
    std::map<std::string, LabelCount> labels;
    DecimalMarks marks;
    DateOrderEvidence dates;
    std::uint64_t filteredOut = 0;
    /// The sum of the grouped rows' counts, before any filter.
    double groupedCases = 0;

    void addBadRow(std::string_view column, std::string_view cause, std::uint64_t line, std::string_view value,
                   BadRows::Kind kind = BadRows::Kind::Other);
    /// `later` must be of rows further down the file.
    void append(const Findings& later);

    [[nodiscard]] std::uint64_t badRowCount() const;
    /// The first bad row, and how many more there are.
    [[nodiscard]] std::string describeBadRows() const;
    /// The commonest first.
    [[nodiscard]] std::vector<LabelCount> labelsByCount() const;
};

} // namespace calibrant
