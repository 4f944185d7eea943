#pragma once

#include "policy/terms.h"

namespace calibrant {

/// Under another scheme the held bins' numbers would name other scores, so they are released.
Terms withScheme(Terms terms, BinScheme scheme);

/// Each of these freezes edges that would otherwise follow the cohort, as they stand in `resolved`.
Terms withBinsHeld(Terms terms, const Terms& resolved, const std::vector<std::size_t>& bins, bool held);
/// Adds edges at `from` and `to`, and holds what lies between.
Terms withRangeHeld(Terms terms, const Terms& resolved, double from, double to);

} // namespace calibrant
