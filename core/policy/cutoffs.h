#pragma once

#include "policy/decision.h"
#include "policy/report.h"

namespace calibrant {

/// The probabilities that would get the limited action, were there room for all.
Interval limitedRangeOf(const ResolvedPolicy& policy);

/// Where one group's policy, or one without groups, changes action once `allocation` has filled its slots.
std::vector<double> cutoffsOf(const ResolvedPolicy& policy, const std::optional<Allocation>& allocation);

/// The cut-offs of the cost model, whatever the policy's own rule. Empty where it has groups.
std::vector<double> costModelCutoffs(const ResolvedPolicy& policy, const Report& report);

/// Whether a case that lies just on this one of the report's cut-offs falls on its lower side. Under a limit that is
/// so at the top of the limited range, where the cases at the edge share the last slots.
bool startsAbove(const ResolvedTerms& terms, const Report& report, std::size_t cut);

/// The same costs and capacity, under the cost model's thresholds. Groups' own thresholds are left as they are.
ResolvedPolicy underCostModel(ResolvedPolicy policy);

/// Decides as the report was priced: by its cut-offs as plain thresholds.
Decider pricedDecider(EvaluationTerms terms, const Report& report);

} // namespace calibrant
