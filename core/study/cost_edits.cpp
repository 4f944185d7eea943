#include "study/cost_edits.h"

#include "base/format.h"

namespace calibrant {
namespace {

/// The table's own, and those of each member that has some.
std::vector<std::vector<Action>*> actionListsOf(Terms& terms) {
    std::vector<std::vector<Action>*> lists{&costsToEdit(terms).actions};
    if (terms.groups) {
        for (auto& member : terms.groups->members) {
            if (member.second.actions) {
                lists.push_back(&*member.second.actions);
            }
        }
    }
    return lists;
}

double slopeOf(const Action& action) {
    return action.price.ifEvent - action.price.ifNoEvent;
}

/// Thresholds that people chose lay between other actions.
void followCostsAgain(Terms& terms) {
    if (terms.rule.chosen() != nullptr) {
        terms.setRule(CostModelRule{});
    }
}

} // namespace

CostTable& costsToEdit(Terms& terms) {
    if (!terms.costs) {
        throw InputError("No costs are declared. Set what each kind of error costs first.");
    }
    return *terms.costs;
}

void setCost(Terms& terms, std::size_t action, double Price::* outcome, double cost,
             const std::optional<std::string>& group) {
    CostTable& costs = costsToEdit(terms);
    if (group) {
        auto& own = terms.groups.value().members.at(*group).actions;
        own.emplace(std::vector(own.value_or(costs.actions))).at(action).price.*outcome = cost;
        return;
    }
    costs.actions.at(action).price.*outcome = cost;
    costs.widenRanges();
    if (!terms.groups && costs.actions.size() > 2 && costs.firstOutOfOrder()) {
        std::ranges::stable_sort(costs.actions, std::greater(), slopeOf);
        followCostsAgain(terms);
    }
}

void renameAction(Terms& terms, std::size_t action, const std::string& name) {
    if (terms.capacity && terms.capacity->action == costsToEdit(terms).actions.at(action).name) {
        terms.capacity->action = name;
    }
    for (std::vector<Action>* actions : actionListsOf(terms)) {
        actions->at(action).name = name;
    }
}

void addAction(Terms& terms) {
    const CostTable& costs = costsToEdit(terms);
    std::string name = "abstain";
    for (int number = 2; std::ranges::count(costs.actions, name, &Action::name) > 0; ++number) {
        name = "abstain-" + std::to_string(number);
    }
    const auto place = std::clamp<std::ptrdiff_t>(
        std::ranges::count_if(costs.actions, [](const Action& each) { return slopeOf(each) > 0; }), 1,
        std::ssize(costs.actions) - 1);
    const double dearest = costs.actions[place].price.expected(std::clamp(costs.thresholds()[place - 1], 0.0, 1.0));
    const double flat = format::significant(dearest - 0.2 * std::abs(dearest), 2);
    for (std::vector<Action>* actions : actionListsOf(terms)) {
        actions->insert(actions->begin() + place, {name, {flat, flat}});
    }
    followCostsAgain(terms);
}

void removeAction(Terms& terms, std::size_t action) {
    if (terms.capacity && terms.capacity->action == costsToEdit(terms).actions.at(action).name) {
        terms.capacity.reset();
    }
    for (std::vector<Action>* actions : actionListsOf(terms)) {
        actions->erase(actions->begin() + static_cast<std::ptrdiff_t>(action));
    }
    followCostsAgain(terms);
}

std::vector<StartingPoint> startingPoints() {
    const auto table = [](const char* unit, std::vector<Action> actions) {
        return CostTable{"illustrative", unit, std::move(actions), std::nullopt};
    };
    return {{"Fraud review", table("USD", {{"approve", {200, 0}}, {"review", {24, 4}}, {"decline", {0, 30}}})},
            {"Lending", table("USD", {{"lend", {4000, -600}}, {"decline", {0, 0}}})},
            {"Screening", table("points", {{"no-follow-up", {100, 0}}, {"follow-up", {10, 5}}})},
            {"Spam", table("seconds", {{"inbox", {5, 0}}, {"spam-folder", {0, 120}}})}};
}

} // namespace calibrant
