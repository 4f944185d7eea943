#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace calibrant {

inline constexpr std::int64_t kSecondsPerDay = 86'400;

/// A calendar day in UTC, counted from 1970-01-01.
struct Day {
    std::int32_t number = 0;
    auto operator<=>(const Day&) const = default;
};

/// Seconds since 1970-01-01T00:00:00Z.
struct Instant {
    std::int64_t seconds = 0;
    auto operator<=>(const Instant&) const = default;
};

inline Instant startOf(Day day) {
    return {day.number * kSecondsPerDay};
}

inline Instant plusDays(Instant time, std::int64_t days) {
    return {time.seconds + days * kSecondsPerDay};
}

Instant now();
Day dayOf(Instant time);

/// Empty where there is no such day.
std::optional<Day> calendarDay(int year, int month, int day);

/// These read exactly `2027-01-31` and `2027-01-31T09:30:00Z`. `what` names the value in the error.
Day parseDay(std::string_view text, const std::string& what);
Instant parseInstant(std::string_view text, const std::string& what);

std::string toText(Day day);
std::string toText(Instant time);
/// For people: 2027-01-31 at 09:30 UTC.
std::string toMinute(Instant time);

} // namespace calibrant
