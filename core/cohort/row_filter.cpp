#include "cohort/row_filter.h"

#include <QRegularExpression>

namespace calibrant {
namespace {

bool isQuoted(std::string_view text) {
    return text.size() > 1 && (text[0] == '\'' || text[0] == '"') && text.find(text[0], 1) == text.size() - 1;
}

std::string_view withoutQuotes(std::string_view text) {
    return isQuoted(text) ? text.substr(1, text.size() - 2) : text;
}

/// PostgreSQL exports its true and false as t and f.
std::optional<bool> truthOf(std::string_view key) {
    const bool isTrue = key == "true" || key == "t";
    return isTrue || key == "false" || key == "f" ? std::optional(isTrue) : std::nullopt;
}

/// Taken as one value, it would match no row, and with != that would keep them all.
void refuseSecondCondition(std::string_view value) {
    static const QRegularExpression joined(R"((\s(and|or)\s|&&|\|\||\s[&|]\s).*[=<>])",
                                           QRegularExpression::CaseInsensitiveOption);
    if (!isQuoted(value) && joined.match(QString::fromUtf8(value.data(), std::ssize(value))).hasMatch()) {
        throw InputError(
            "A filter is one condition, but " + inQuotes(value) +
            " holds another. Give each on its own; a row must meet them all. If it is one value, put it in quotes.");
    }
}

} // namespace

RowFilter::RowFilter(std::string_view condition) {
    std::size_t at = condition.find_first_of("=<>");
    if (at == std::string_view::npos || at == 0) {
        throw InputError("A filter is a column, one of = != < <= > >=, and a value, such as split=test; not " +
                         inQuotes(condition) + ".");
    }
    at -= condition.substr(at - 1, 2) == "!=" ? 1 : 0;
    const bool isSqlNotEqual = condition.substr(at, 2) == "<>";
    const std::string_view sign =
        condition.substr(at, isSqlNotEqual || condition.substr(at + 1).starts_with('=') ? 2 : 1);
    column_ = withoutQuotes(trimmed(condition.substr(0, at)));
    comparison_ = isSqlNotEqual ? FilterSign::NotEqual
                                : kComparisonNames.parse(sign == "==" ? "=" : sign, "A filter's comparison");
    const std::string_view value = trimmed(condition.substr(at + sign.size()));
    refuseSecondCondition(value);
    value_ = withoutQuotes(value);
    key_ = labelKey(value_);
    number_ = NumberReader().read(value_);
    truth_ = ranks() ? std::nullopt : truthOf(key_);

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
    std::partial_ordering order = std::partial_ordering::unordered;
    if (number_) {
        const auto number = numbers.read(cell);
        // Long ids differ in digits that a double does not keep.
        const bool needsDigits = number == number_ && std::abs(*number_) >= 0x1p53 && !ranks();
        order = needsDigits ? cell <=> value_ : (number ? *number <=> *number_ : order);
    } else if (truth_) {
        order = truthOf(labelKey(cell)) == truth_ ? std::partial_ordering::equivalent : order;
    } else if (day_) {
        const auto day = dates.read(cell);
        order = day ? *day <=> *day_ : order;
    } else if (!ranks() || !isMissing(cell)) {
        order = cell == value_ ? std::strong_ordering::equal : labelKey(cell) <=> key_;
    }
    if (order == std::partial_ordering::unordered && (ranks() || (number_ && NumberReader::isAmbiguous(cell)))) {
        return std::nullopt;
    }
    switch (comparison_) {
    case FilterSign::NotEqual: return !std::is_eq(order);
    case FilterSign::AtMost: return std::is_lteq(order);
    case FilterSign::AtLeast: return std::is_gteq(order);
    case FilterSign::Equal: return std::is_eq(order);
    case FilterSign::Below: return std::is_lt(order);
    case FilterSign::Above: return std::is_gt(order);
    }
    return std::nullopt;
}

} // namespace calibrant
