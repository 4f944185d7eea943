#pragma once

#include "study/analysis.h"

#include <iosfwd>

namespace calibrant::cli {

void printReport(std::ostream& out, const Evidence& evidence, const Analysis& analysis, Instant now);

} // namespace calibrant::cli
