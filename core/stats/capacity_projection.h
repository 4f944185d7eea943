#pragma once

#include "stats/partition.h"

namespace calibrant {

/// One group's rows under its own policy.
struct Claimant {
    const Partition& partition;
    const ResolvedPolicy& policy;
};

/// Projects a capacity of so many slots on a cohort: the largest savings go first, and equal savings share what is left
/// in proportion. One result for each claimant.
std::vector<Allocation> allocate(const std::vector<Claimant>& claimants, double slots);

/// Some of the rows, under the allocation that all of them came to.
Allocation allocateAt(const Claimant& claimant, const Allocation& whole);

} // namespace calibrant
