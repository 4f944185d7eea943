#include "policy/group_rules.h"

namespace calibrant {

GroupRules::GroupRules(const Terms& resolved) : hasGroups_(resolved.groups.has_value()) {
    for (const auto& [name, terms] : partsOf(resolved)) {
        rules_.emplace(name, GroupRule{terms.costs.value(), Decider(terms),
                                       terms.capacity ? std::optional(CapacityRule(terms)) : std::nullopt});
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
