#pragma once

#include "base/names.h"
#include "base/progress.h"
#include "cohort/cohort.h"

namespace calibrant {

/// A group for each row of a cohort.
struct Grouping {
    std::vector<std::string> names;
    /// Chunk by chunk, as indices into the names.
    std::vector<std::vector<std::uint16_t>> codes;
};

enum class Period : std::uint8_t { Month, Week, Year };
inline constexpr Names<Period, 3> kPeriodNames{{"month", "week", "year"}};

/// "2027", "2027-01", or the Monday that starts the week.
std::string periodOf(Day day, Period period);

/// By the cohort's own group column. Without one there are no names.
Grouping groupingOf(const Cohort& cohort);

/// The cohort must have dates.
Grouping groupingByPeriod(const Cohort& cohort, Period period);

/// Where two names differ only in their letter case, they may be one group or two.
std::optional<InputError> doubtAboutGroups(const std::vector<std::string>& names, const std::string& column);

/// Reads one more column from the cohort's file. Throws InputError if the file has changed, or its groups are in doubt.
Grouping groupingByColumn(const Cohort& cohort, const std::string& column, Progress& progress);

} // namespace calibrant
