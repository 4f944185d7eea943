#pragma once

#include "table/cells.h"
#include "table/dates.h"

namespace calibrant {

enum class FilterSign : std::uint8_t { NotEqual, AtMost, AtLeast, Equal, Below, Above };
inline constexpr Names<FilterSign, 6> kComparisonNames{{"!=", "<=", ">=", "=", "<", ">"}};

/// A condition such as `split=test`, `score>=0.5` or `date<2027-01-01`. The value says whether cells are compared as
/// numbers, as dates, or as text in any letter case.
class RowFilter {
public:
    explicit RowFilter(std::string_view condition);

    [[nodiscard]] const std::string& column() const { return column_; }
    [[nodiscard]] FilterSign comparison() const { return comparison_; }
    [[nodiscard]] bool ranks() const { return comparison_ != FilterSign::Equal && comparison_ != FilterSign::NotEqual; }
    [[nodiscard]] const std::string& value() const { return value_; }
    /// The value, where it is one of these.
    [[nodiscard]] std::optional<double> number() const { return number_; }
    [[nodiscard]] std::optional<Day> day() const { return day_; }
    [[nodiscard]] std::optional<bool> truth() const { return truth_; }

    /// Nothing for a cell that cannot be ranked against the value, such as NA in `age>40`.
    std::optional<bool> keeps(std::string_view cell, NumberReader& numbers, DateReader& dates) const;

private:
    std::string column_;
    FilterSign comparison_ = FilterSign::Equal;
    std::string value_;
    std::string key_;
    std::optional<double> number_;
    std::optional<Day> day_;
    std::optional<bool> truth_;
};

} // namespace calibrant
