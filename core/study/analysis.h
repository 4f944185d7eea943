#pragma once

#include "policy/gates.h"
#include "study/evidence.h"
#include "study/hidden_slices.h"

namespace calibrant {

/// What a set of terms comes to on the evidence.
struct Analysis {
    ResolvedTerms terms;
    Report report;
    Qualification qualification;
    /// Whether it is of a group that has a policy of its own, and so must pass the gates alone.
    bool isMember = false;

    /// Null without costs.
    [[nodiscard]] const ResolvedPolicy* policy() const { return terms.policy(); }
    /// Undefined without costs.
    [[nodiscard]] double totalCost() const { return policy() != nullptr ? report.bill(*policy()).total() : kUndefined; }
};

/// Never touches the rows, so it answers within a frame at any size. Throws InputError for terms out of range.
/// Without a search of this evidence that left out the columns that the terms do, the gate `slices` is unchecked.
Analysis price(const Evidence& evidence, const Terms& terms, Instant now, const SliceSearch* search = nullptr);

/// Some of the evidence's rows under the whole's terms. Where those have groups, a member has its own, and rows split
/// any other way have the table for all. `peers` is how many groups are judged side by side.
Analysis priceGroup(const Evidence& evidence, const Population& group, const Analysis& whole, std::size_t peers);

/// With no rows if the evidence has no such group.
const Population& groupNamed(const Evidence& evidence, const std::string& name);

/// How the cohort was read, for a report to state: with the labels that were taken for event and no event, as the file
/// spells them, and without the values of private filters.
ImportSettings statedSettingsOf(const Cohort& cohort);

/// Fills in what the cohort can tell and the terms leave open: the evaluation window, from its dates.
Terms prefilled(Terms terms, const Evidence& evidence);

} // namespace calibrant
