#pragma once

#include "policy/report.h"

/// The rules under which contracts of version 1 were signed, and by which they are still verified.
namespace calibrant::version1 {

/// Of a bin with enough rows.
BinStatus statusOf(const Sums& sums, const Weighting& weighting, const Gates& gates);

/// A tenth of [0, 1] with too large a gap, or an action's rows with odds too far out, beyond chance.
std::optional<Sums> biasedRowsOf(const Report& report, const Gates& gates);

} // namespace calibrant::version1
