#pragma once

#include "policy/bins.h"
#include "policy/costs.h"
#include "policy/declarations.h"
#include "policy/rule.h"

namespace calibrant {

inline constexpr std::size_t kMaxMembers = 200;

/// At most `limit` cases of a batch get `action`. The batch's usual size scales that to a cohort.
struct Capacity {
    std::string action;
    double limit = 0;
    double batchSize = 1;
    /// For a cohort of this total weight.
    [[nodiscard]] double slotsFor(double weight) const { return limit * weight / batchSize; }
    bool operator==(const Capacity&) const = default;
};

/// What a group has of its own. It takes the rest from the terms.
struct Member {
    std::optional<std::vector<Action>> actions = {};
    std::optional<std::set<std::size_t>> heldBins = {};
    std::optional<std::vector<double>> thresholds = {};
    bool operator==(const Member&) const = default;
};

/// Groups that are not members are held.
struct PolicyGroups {
    std::string column;
    std::map<std::string, Member> members;
    bool operator==(const PolicyGroups&) const = default;
};

/// Everything that people decide about a policy, as they edit it. Any part may still be missing, and nothing can be
/// decided by it until resolve() has made a ResolvedPolicy of it.
struct Terms : Declarations {
    BinScheme bins;
    std::set<std::size_t> heldBins;
    std::optional<CostTable> costs;
    Rule rule;
    std::optional<Capacity> capacity;
    std::optional<PolicyGroups> groups;

    /// Drops the groups' own thresholds too.
    void setRule(RuleSource source, std::string reason = {});

    /// Throws InputError for a term out of range. Terms may be incomplete and still pass.
    void check() const;
    bool operator==(const Terms&) const = default;
};

} // namespace calibrant
