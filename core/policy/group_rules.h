#pragma once

#include "policy/decision.h"

namespace calibrant {

/// One group's part, or the whole where the terms have no groups.
struct GroupRule {
    CostTable costs;
    Decider decider;
    std::optional<CapacityRule> capacityRule;

    /// The saving with which a case that is to get `action` competes for capacity. Nothing if it needs none. Under
    /// the cost model, 0 means that it is not worth any.
    [[nodiscard]] std::optional<double> claimOf(std::size_t action, double probability) const;
};

/// How a policy decides a case of any group.
class GroupRules {
public:
    explicit GroupRules(const ResolvedPolicy& policy);

    /// Null for a group that the terms do not list.
    [[nodiscard]] const GroupRule* forGroup(std::string_view group) const;

private:
    bool hasGroups_;
    std::map<std::string, GroupRule, std::less<>> rules_;
};

} // namespace calibrant
