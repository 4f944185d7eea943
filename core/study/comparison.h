#pragma once

#include "study/analysis.h"

namespace calibrant {

/// One figure of two sets of scores. The interval is 95%, of the other's less this one's.
struct Difference {
    std::string_view key;
    std::string_view label;
    bool lowerIsBetter = true;
    double current = kUndefined;
    double other = kUndefined;
    Interval interval = {};
};

struct Comparison {
    Analysis other;
    /// Whether the two come from one table, and so were compared row by row, which gives far tighter intervals.
    bool isPaired = false;
    std::vector<Difference> differences;
};

/// Prices `other` under the same bins, costs and rule, with one table for all groups and no capacity. Takes a pass over
/// the rows, so it is for a worker.
Comparison compare(const Evidence& current, const Analysis& analysis, const Evidence& other, Instant now,
                   Progress& progress);

} // namespace calibrant
