#include "policy/group_rules.h"

namespace calibrant {

GroupRules::GroupRules(const ResolvedPolicy& policy) : hasGroups_(policy.hasGroups()) {
    for (const ResolvedPolicy& part : policy.parts()) {
        rules_.emplace(part.group, GroupRule{part.costs, Decider(part),
                                             part.capacity ? std::optional(CapacityRule(part)) : std::nullopt});
    }
}

const GroupRule* GroupRules::forGroup(std::string_view group) const {
    const auto found = hasGroups_ ? rules_.find(group) : rules_.begin();
    return found == rules_.end() ? nullptr : &found->second;
}

std::optional<double> GroupRule::claimOf(std::size_t action, double probability) const {
    if (!capacityRule || action != capacityRule->limitedAction()) {
        return std::nullopt;
    }
    if (!capacityRule->followsCosts()) {
        return capacityRule->saving(probability);
    }
    // At a tie the saving is 0 but for rounding.
    return decider.isTie(probability) ? 0 : std::max(0.0, capacityRule->saving(probability));
}

} // namespace calibrant
