#pragma once

#include "stats/limited_minimum.h"

namespace calibrant {

/// One group's rows and policy, or the whole cohort's where there are no groups, while they are being priced.
struct PricedPart {
    Partition partition;
    ResolvedPolicy policy;
    Report report = {};
};

/// Fills in each part's thresholds and cut-offs, its cohort minimum, and how it fills a capacity that all the parts
/// share. `weight` is the whole cohort's.
void settleRules(std::vector<PricedPart>& parts, double weight);

} // namespace calibrant
