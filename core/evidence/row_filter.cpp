#include "evidence/row_filter.h"

namespace calibrant {

RowFilter::RowFilter(std::string_view condition) {
    std::size_t at = condition.find_first_of("=<>");
    if (at == std::string_view::npos || at == 0) {
        throw InputError("A filter is a column, one of = != < <= > >=, and a value, such as split=test; not " +
                         inQuotes(condition) + ".");
    }
    at -= condition.substr(at - 1, 2) == "!=" ? 1 : 0;
    const std::string_view sign = condition.substr(at, condition.substr(at + 1).starts_with('=') ? 2 : 1);
    column_ = trimmed(condition.substr(0, at));
    comparison_ = kComparisonNames.parse(sign == "==" ? "=" : sign, "A filter's comparison");
    value_ = trimmed(condition.substr(at + sign.size()));
    key_ = labelKey(value_);
    number_ = NumberReader().read(value_);

    DateReader dayFirst(DateOrder::DayFirst);
    if (!number_ && (dayFirst.read(value_) || dayFirst.seen().monthFirst)) {
        day_ = parseDay(value_, "The date in a filter");
    }
    if (!number_ && NumberReader::isAmbiguous(value_)) {
        throw InputError("The number " + inQuotes(value_) +
                         " in a filter can be read two ways. Write it with a decimal point only.");
    }
}

std::optional<bool> RowFilter::keeps(std::string_view cell, NumberReader& numbers, DateReader& dates) const {
    const bool ranks = comparison_ != Comparison::Equal && comparison_ != Comparison::NotEqual;
    std::partial_ordering order = std::partial_ordering::unordered;
    if (number_) {
        const auto number = numbers.read(cell);
        // Long ids differ in digits that a double does not keep.
        const bool needsDigits = number == number_ && std::abs(*number_) >= 0x1p53 && !ranks;
        order = needsDigits ? cell <=> value_ : (number ? *number <=> *number_ : order);
    } else if (day_) {
        const auto day = dates.read(cell);
        order = day ? *day <=> *day_ : order;
    } else if (!ranks || !isMissing(cell)) {
        order = cell == value_ ? std::strong_ordering::equal : labelKey(cell) <=> key_;
    }
    if (order == std::partial_ordering::unordered && (ranks || (number_ && NumberReader::isAmbiguous(cell)))) {
        return std::nullopt;
    }
    switch (comparison_) {
    case Comparison::NotEqual: return !std::is_eq(order);
    case Comparison::AtMost: return std::is_lteq(order);
    case Comparison::AtLeast: return std::is_gteq(order);
    case Comparison::Equal: return std::is_eq(order);
    case Comparison::Below: return std::is_lt(order);
    case Comparison::Above: return std::is_gt(order);
    }
    return std::nullopt;
}

} // namespace calibrant
