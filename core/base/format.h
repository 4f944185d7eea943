#pragma once

#include "base/numbers.h"

#include <string>
#include <string_view>

/// The one way in which the window, the command line and messages show numbers. Undefined shows as a dash.
namespace calibrant::format {

/// The shortest text that reads back as the same number, spelled as RFC 8785 does.
std::string exact(double value);

/// A count or a cost: 9,800 and 10.89.
std::string amount(double value);

/// "1 row" and "1,200 rows".
std::string counted(double count, std::string_view noun);

/// Three decimals, and more near 0 and 1, where a rare event lives.
std::string probability(double value);

/// A bin's edge: up to four significant digits, with no padding.
std::string edge(double value);

/// Four decimals, and more for the small figures of a rare event.
std::string metric(double value);

std::string percent(double share);
std::string fixed(double value, int decimals);

/// "0.1 to 0.2".
std::string interval(const Interval& range, std::string (*spell)(double));

/// By moving the point in its shortest digits, so that 0.7 gives exactly 0.007.
double hundredthOf(double value);

/// The number with the fewest digits that is above `low` and at most `high`.
double roundestBetween(double low, double high);

/// `value` rounded to so many significant digits.
double significant(double value, int digits);

} // namespace calibrant::format
