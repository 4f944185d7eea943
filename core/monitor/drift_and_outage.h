#pragma once

#include "monitor/live_days.h"
#include "monitor/monitor.h"

namespace calibrant {

/// How far cases have moved between the signed bins.
struct Drift {
    /// The share that would have to change bin to give the signed distribution.
    double movedShare = kUndefined;
    /// The population stability index, with half a case in any empty bin.
    double stabilityIndex = kUndefined;
};

Drift driftOf(const LiveDays& live, const Report& promised);

/// The alerts `drift`, `outage` and `not-joined`, at most one of each. Each needs a change that is large enough to
/// matter, and too large for chance in so many cases, in so large a signed cohort, with so many stretches judged.
std::vector<Alert> surveil(const LiveLog& log, const LogWindows& stretches);

} // namespace calibrant
