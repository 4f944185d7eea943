#pragma once

#include "contract/contract.h"
#include "study/evidence.h"

namespace calibrant {

/// What a new version does to the cases.
struct Effect {
    double rows = 0;
    /// Fractional where a row gets part of a slot.
    double changedRows = 0;
    /// Both sets of actions are priced by the new table.
    double costChange = 0;
};

std::string describe(const Effect& effect);

/// Decides each row of `cohort`, which is read as `after` says, under both contracts. Where the old one names other
/// columns and the file has them, it decides on those.
Effect effectOf(const Contract& before, const Contract& after, const CohortPtr& cohort, Progress& progress);

} // namespace calibrant
