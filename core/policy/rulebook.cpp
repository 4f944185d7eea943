#include "policy/rulebook.h"

namespace calibrant {

Rulebook::Rulebook(const Terms& resolved) : hasGroups_(resolved.groups.has_value()) {
    for (const auto& [name, terms] : partsOf(resolved)) {
        pages_.emplace(name, Page{terms.costs.value(), Decider(terms),
                                  terms.capacity ? std::optional(Rationer(terms)) : std::nullopt});
    }
}

const Rulebook::Page* Rulebook::pageFor(std::string_view group) const {
    const auto found = hasGroups_ ? pages_.find(group) : pages_.begin();
    return found == pages_.end() ? nullptr : &found->second;
}

std::optional<double> Rulebook::Page::claimOf(std::size_t action, double probability) const {
    if (!rationer || action != rationer->limitedAction()) {
        return std::nullopt;
    }
    if (!rationer->followsCosts()) {
        return rationer->saving(probability);
    }
    // At a tie the saving is 0 but for rounding.
    return decider.isTie(probability) ? 0 : std::max(0.0, rationer->saving(probability));
}

} // namespace calibrant
