#pragma once

#include "policy/report.h"

namespace calibrant {

/// The probabilities that would get the limited action, were there room for all.
Interval limitedRangeOf(const Terms& resolved);

/// Where one group's policy, or that of terms without groups, changes action once `allocation` has filled its slots.
std::vector<double> cutoffsOf(const Terms& resolved, const std::optional<Allocation>& allocation);

/// Whether a case that lies just on this one of the report's cut-offs falls on its lower side. Under a limit that is
/// so at the top of the limited range, where the cases at the edge share the last slots.
bool startsAbove(const Terms& resolved, const Report& report, std::size_t cut);

/// The cut-offs of the cost model, whatever the terms' own rule. The terms must have costs. Empty where they have
/// groups.
std::vector<double> costModelCutoffs(const Terms& resolved, const Report& report);

/// The same costs and capacity, under the cost model's thresholds. Groups' own thresholds are left as they are.
Terms underCostModel(Terms terms);

/// The policy as it is priced, for all that states or draws it: the report's cut-offs as plain thresholds, with no
/// capacity and no groups.
Terms pricedTerms(const Terms& resolved, const Report& report);

} // namespace calibrant
