#pragma once

#include "policy/terms.h"

#include <span>

namespace calibrant {

/// All that it takes to judge a cohort: the bins as a list of edges, and any thresholds.
struct EvaluationTerms : Declarations {
    std::vector<double> edges = {0, 1};
    std::set<std::size_t> heldBins;
    ResolvedRule rule;

    [[nodiscard]] std::size_t binCount() const { return edges.size() - 1; }
    bool operator==(const EvaluationTerms&) const = default;
};

/// Terms that can decide a case: they have costs, and a threshold between each two actions.
struct ResolvedPolicy : EvaluationTerms {
    CostTable costs;
    std::optional<Capacity> capacity = {};
    /// Empty without groups.
    std::string groupColumn = {};
    /// Each group's own policy, in the order of their names. They share any capacity, and any other group is held.
    std::vector<ResolvedPolicy> members = {};
    /// A member's name.
    std::string group = {};

    [[nodiscard]] bool hasGroups() const { return !members.empty(); }
    /// The members or, without groups, the policy itself.
    [[nodiscard]] std::span<const ResolvedPolicy> parts() const {
        return hasGroups() ? std::span(members) : std::span(this, 1);
    }
    /// A member's place among the members, and so among a report's.
    [[nodiscard]] std::optional<std::size_t> memberIndex(std::string_view name) const;
    /// The member's own, and for any other group the table for all.
    [[nodiscard]] const CostTable& costsOf(std::string_view name) const;
    /// The index of the action that the capacity limits. It is past the last where there is none.
    [[nodiscard]] std::size_t limitedAction() const;
    [[nodiscard]] ResolvedPolicy withoutGroupsOrCapacity() const;

    bool operator==(const ResolvedPolicy& other) const;
};

/// What terms resolve to: a policy once they have costs, and until then only the terms of an evaluation.
class ResolvedTerms {
public:
    ResolvedTerms(EvaluationTerms terms = {}) : terms_(std::move(terms)) {}
    ResolvedTerms(ResolvedPolicy policy) : terms_(std::move(policy)) {}

    /// Null without costs.
    [[nodiscard]] const ResolvedPolicy* policy() const { return std::get_if<ResolvedPolicy>(&terms_); }
    [[nodiscard]] bool hasGroups() const { return policy() != nullptr && policy()->hasGroups(); }
    [[nodiscard]] bool hasCapacity() const { return policy() != nullptr && policy()->capacity; }

    const EvaluationTerms* operator->() const {
        return policy() != nullptr ? policy() : std::get_if<EvaluationTerms>(&terms_);
    }
    const EvaluationTerms& operator*() const { return *operator->(); }
    bool operator==(const ResolvedTerms&) const = default;

private:
    std::variant<EvaluationTerms, ResolvedPolicy> terms_;
};

/// Throws InputError unless the terms' bins are a list of edges that has each held bin. Only a cohort can tell its own
/// minimum, so under that rule the cost model's thresholds stand in until price() replaces them.
ResolvedTerms resolve(const Terms& terms);

/// Terms to edit that resolve to the same, with the edges and each member's terms written out.
Terms editable(const ResolvedTerms& resolved);

} // namespace calibrant
