#include "base/clock.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <chrono>

namespace calibrant {
namespace {

/// In `pattern`, 0 stands for any digit.
bool hasShape(std::string_view text, std::string_view pattern) {
    return std::ranges::equal(text, pattern, [](char c, char p) { return p == '0' ? c >= '0' && c <= '9' : c == p; });
}

int numberAt(std::string_view text, std::size_t at, std::size_t length) {
    return std::stoi(std::string(text.substr(at, length)));
}

std::optional<Day> leadingDay(std::string_view text) {
    return calendarDay(numberAt(text, 0, 4), numberAt(text, 5, 2), numberAt(text, 8, 2));
}

std::string padded(std::int64_t number, std::size_t width) {
    const std::string digits = std::to_string(number);
    return std::string(width - std::min(width, digits.size()), '0') + digits;
}

} // namespace

Instant now() {
    return {std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()).time_since_epoch().count()};
}

Day dayOf(Instant time) {
    return {
        static_cast<std::int32_t>(std::chrono::floor<std::chrono::days>(std::chrono::seconds(time.seconds)).count())};
}

std::optional<Day> calendarDay(int year, int month, int day) {
    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) {
        return std::nullopt;
    }
    const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
    if (!date.ok()) {
        return std::nullopt;
    }
    return Day{static_cast<std::int32_t>(std::chrono::sys_days(date).time_since_epoch().count())};
}

Day parseDay(std::string_view text, const std::string& what) {
    if (const auto day = hasShape(text, "0000-00-00") ? leadingDay(text) : std::nullopt) {
        return *day;
    }
    throw InputError(what + " must be a date such as 2027-01-31, not " + inQuotes(text) + ".");
}

Instant parseInstant(std::string_view text, const std::string& what) {
    if (const auto day = hasShape(text, "0000-00-00T00:00:00Z") ? leadingDay(text) : std::nullopt) {
        const std::int64_t hour = numberAt(text, 11, 2);
        const std::int64_t minute = numberAt(text, 14, 2);
        const std::int64_t second = numberAt(text, 17, 2);
        if (hour < 24 && minute < 60 && second < 60) {
            return {startOf(*day).seconds + hour * 3600 + minute * 60 + second};
        }
    }
    throw InputError(what + " must be a time such as 2027-01-31T09:30:00Z, not " + inQuotes(text) + ".");
}

std::string toText(Day day) {
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day.number))};
    return padded(static_cast<int>(date.year()), 4) + '-' + padded(static_cast<unsigned>(date.month()), 2) + '-' +
           padded(static_cast<unsigned>(date.day()), 2);
}

std::string toText(Instant time) {
    const std::int64_t second = time.seconds - startOf(dayOf(time)).seconds;
    return toText(dayOf(time)) + 'T' + padded(second / 3600, 2) + ':' + padded(second / 60 % 60, 2) + ':' +
           padded(second % 60, 2) + 'Z';
}

std::string toMinute(Instant time) {
    return toText(dayOf(time)) + " at " + toText(time).substr(11, 5) + " UTC";
}

} // namespace calibrant
