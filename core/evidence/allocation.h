#pragma once

#include "evidence/partition.h"

namespace calibrant {

/// One group's rows under its own resolved terms.
struct Claimant {
    const Partition& partition;
    const Terms& terms;
};

/// Projects a capacity on a cohort of total weight `weight`: the limit is scaled to it, the largest savings go first,
/// and equal savings share what is left in proportion. One result for each claimant.
std::vector<Allocation> allocate(const std::vector<Claimant>& claimants, const Capacity& capacity, double weight);

/// Some of the rows, under the allocation that all of them came to.
Allocation allocateAt(const Claimant& claimant, const Allocation& whole);

} // namespace calibrant
