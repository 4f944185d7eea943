#include "table/dates.h"

#include <algorithm>

namespace calibrant {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// A number, or the name of a month.
struct Part {
    int value = 0;
    std::size_t digits = 0;

    [[nodiscard]] bool isMonthName() const { return digits == 0 && value > 0; }
    [[nodiscard]] bool isShort() const { return digits == 1 || digits == 2; }
    /// Two digits are read as spreadsheets read them: 29 is 2029, and 30 is 1930.
    [[nodiscard]] int year() const {
        if (digits == 2) {
            return value + (value < 30 ? 2000 : 1900);
        }
        return digits == 4 ? value : 0;
    }
};

class Scanner {
public:
    explicit Scanner(std::string_view text) : text_(text) {}

    bool skip(std::string_view characters) {
        const std::size_t length = std::min(text_.find_first_not_of(characters), text_.size());
        text_.remove_prefix(length);
        return length > 0;
    }

    Part number() {
        Part part;
        for (; part.digits < std::min<std::size_t>(text_.size(), 9) && isDigit(text_[part.digits]); ++part.digits) {
            part.value = part.value * 10 + (text_[part.digits] - '0');
        }
        text_.remove_prefix(part.digits);
        return part;
    }

    Part numberOrMonth() {
        constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                          "may",       "june",     "july",     "august",
                                                          "september", "october",  "november", "december"};
        if (text_.empty() || isDigit(text_[0])) {
            return number();
        }
        const std::string name = word();
        const auto* found =
            std::ranges::find_if(months, [&](auto month) { return name.size() >= 3 && month.starts_with(name); });
        return {found == months.end() ? 0 : static_cast<int>(found - months.begin()) + 1, 0};
    }

    /// The minutes from midnight to the time of day that follows, in UTC. Nothing if what follows is not one.
    std::optional<int> minutesInUtc() {
        if (text_.empty()) {
            return 0;
        }
        const bool isIso = skip("Tt");
        Part hour = isIso || skip(" ,") ? number() : Part{};
        Part minute;
        if (hour.digits == 4 || hour.digits == 6) {
            const int clock = hour.digits == 4 ? hour.value : hour.value / 100;
            hour = {clock / 100, 2};
            minute = {clock % 100, 2};
        } else if (skip(":")) {
            minute = number();
        } else if (isIso && hour.digits == 2 && !skip(".,")) {
            minute = {0, 2};
        }
        if (!hour.isShort() || minute.digits != 2 || hour.value > 23 || minute.value > 59) {
            return std::nullopt;
        }
        skip(":0123456789., ");
        const std::string suffix = word();
        const bool hasHalf = suffix == "am" || suffix == "pm";
        if (!suffix.empty() && !hasHalf && suffix != "z" && suffix != "utc" && suffix != "gmt") {
            return std::nullopt;
        }
        const int hours = hasHalf ? hour.value % 12 + (suffix == "pm" ? 12 : 0) : hour.value;
        const auto offset = offsetMinutes();
        return offset && text_.empty() ? std::optional(hours * 60 + minute.value - *offset) : std::nullopt;
    }

private:
    std::string word() {
        const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text_, isLetter) - text_.begin());
        std::string lower = asciiLower(text_.substr(0, length));
        text_.remove_prefix(length);
        return lower;
    }

    std::optional<int> offsetMinutes() {
        skip(" ");
        const int sign = text_.starts_with('-') ? -1 : 1;
        if (!skip("+-")) {
            return 0;
        }
        const Part first = number();
        const int hours = first.digits == 4 ? first.value / 100 : first.value;
        const int minutes = first.digits == 4 ? first.value % 100 : (skip(":") ? number().value : 0);
        return first.digits > 0 && hours < 24 && minutes < 60 ? std::optional(sign * (hours * 60 + minutes))
                                                              : std::nullopt;
    }

    std::string_view text_;
};

} // namespace

std::optional<Day> DateReader::eitherOrder(int first, int second, int year, std::string_view cell) {
    const auto dayFirst = calendarDay(year, second, first);
    const auto monthFirst = calendarDay(year, first, second);
    seen_.dayFirst |= dayFirst && !monthFirst;
    seen_.monthFirst |= monthFirst && !dayFirst;
    if (dayFirst && monthFirst && dayFirst != monthFirst && seen_.ambiguous.empty()) {
        seen_.ambiguous = cell;
    }
    return order_ == DateOrder::MonthFirst ? monthFirst : dayFirst;
}

void DateOrderEvidence::add(const DateOrderEvidence& later) {
    dayFirst |= later.dayFirst;
    monthFirst |= later.monthFirst;
    yearLast |= later.yearLast;
    ambiguous = ambiguous.empty() ? later.ambiguous : ambiguous;
    maybeYearFirst = maybeYearFirst.empty() ? later.maybeYearFirst : maybeYearFirst;
}

void DateReader::noteYearFirst(std::optional<Day> yearFirst, std::optional<Day> yearLast, std::string_view cell) {
    seen_.yearLast |= yearLast && !yearFirst;
    if (yearFirst && yearLast && yearFirst != yearLast && seen_.maybeYearFirst.empty()) {
        seen_.maybeYearFirst = cell;
    }
}

std::optional<Day> DateReader::read(std::string_view cell) {
    if (cell.size() == 13 && std::ranges::all_of(cell, isDigit)) {
        return dayOf({std::stoll(std::string(cell)) / 1000});
    }
    Scanner scanner(cell);
    const Part first = scanner.numberOrMonth();
    std::optional<Day> day;
    if (first.digits == 8) {
        day = calendarDay(first.value / 10'000, first.value / 100 % 100, first.value % 100);
    } else {
        constexpr std::string_view between = "-/., ";
        scanner.skip(between);
        const Part second = scanner.numberOrMonth();
        scanner.skip(between);
        const Part third = scanner.number();
        if (first.digits == 4 && second.digits <= 2 && third.isShort()) {
            day = calendarDay(first.value, second.value, third.value);
        } else if (first.isShort() && second.isMonthName()) {
            day = calendarDay(third.year(), second.value, first.value);
        } else if (first.isMonthName() && second.isShort()) {
            day = calendarDay(third.year(), first.value, second.value);
        } else if (first.isShort() && second.isShort()) {
            day = eitherOrder(first.value, second.value, third.year(), cell);
            noteYearFirst(third.isShort() ? calendarDay(first.year(), second.value, third.value) : std::nullopt,
                          day ? day : calendarDay(third.year(), first.value, second.value), cell);
        }
    }
    const auto minutes = day ? scanner.minutesInUtc() : std::nullopt;
    return day && minutes ? std::optional(dayOf({startOf(*day).seconds + std::int64_t{60} * *minutes})) : std::nullopt;
}

} // namespace calibrant
