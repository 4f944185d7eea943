#include "policy/resolved.h"

namespace calibrant {
namespace {

void requireHeldBinsExist(const EvaluationTerms& terms) {
    if (!terms.heldBins.empty() && *terms.heldBins.rbegin() >= terms.binCount()) {
        throw InputError("Bin " + std::to_string(*terms.heldBins.rbegin()) +
                         " cannot be held: the bins are numbered from 0 to " + std::to_string(terms.binCount() - 1) +
                         ".");
    }
}

ResolvedPolicy memberOf(ResolvedPolicy own, const std::string& name, const Member& member) {
    own.group = name;
    own.heldBins = member.heldBins.value_or(own.heldBins);
    own.costs.actions = member.actions.value_or(own.costs.actions);
    own.rule.thresholds =
        own.rule.isChosen() ? member.thresholds.value_or(own.rule.thresholds) : own.costs.thresholds();
    requireHeldBinsExist(own);
    return own;
}

} // namespace

std::optional<std::size_t> ResolvedPolicy::memberIndex(std::string_view name) const {
    const auto found = std::ranges::lower_bound(members, name, {}, &ResolvedPolicy::group);
    return found != members.end() && found->group == name ? std::optional<std::size_t>(found - members.begin())
                                                          : std::nullopt;
}

const CostTable& ResolvedPolicy::costsOf(std::string_view name) const {
    const auto index = memberIndex(name);
    return index ? members[*index].costs : costs;
}

std::size_t ResolvedPolicy::limitedAction() const {
    return capacity ? std::ranges::find(costs.actions, capacity->action, &Action::name) - costs.actions.begin()
                    : kMaxActions;
}

ResolvedPolicy ResolvedPolicy::withoutGroupsOrCapacity() const {
    ResolvedPolicy plain{*this, costs};
    plain.rule.source = rule.followsCosts() ? Source::CostModel : rule.source;
    return plain;
}

bool ResolvedPolicy::operator==(const ResolvedPolicy& other) const = default;

ResolvedTerms resolve(const Terms& terms) {
    require(terms.bins.kind == BinScheme::Kind::Edges, "The bins' edges are not written out.");
    const ChosenRule* chosen = terms.rule.chosen();
    const EvaluationTerms evaluation{terms,
                                     terms.bins.edges,
                                     terms.heldBins,
                                     {sourceNameOf(terms.rule.source, terms.capacity.has_value()), terms.rule.tie,
                                      chosen != nullptr ? chosen->thresholds : std::vector<double>(),
                                      terms.rule.reason}};
    requireHeldBinsExist(evaluation);
    if (!terms.costs) {
        return evaluation;
    }
    ResolvedPolicy policy{evaluation, *terms.costs, terms.capacity};
    if (chosen == nullptr) {
        policy.rule.thresholds = policy.costs.thresholds();
    }
    if (terms.groups) {
        const ResolvedPolicy shared = policy;
        policy.groupColumn = terms.groups->column;
        for (const auto& [name, member] : terms.groups->members) {
            policy.members.push_back(memberOf(shared, name, member));
        }
    }
    return policy;
}

Terms editable(const ResolvedTerms& resolved) {
    const ResolvedRule& rule = resolved->rule;
    Terms terms{*resolved,
                BinScheme::ofEdges(resolved->edges),
                resolved->heldBins,
                {},
                {ruleSourceOf(rule.source, rule.thresholds), rule.tie, rule.reason},
                {},
                {}};
    if (const ResolvedPolicy* policy = resolved.policy()) {
        terms.costs = policy->costs;
        terms.capacity = policy->capacity;
        PolicyGroups groups{policy->groupColumn, {}};
        for (const ResolvedPolicy& member : policy->members) {
            groups.members[member.group] = {member.costs.actions, member.heldBins, member.rule.thresholds};
        }
        terms.groups = policy->hasGroups() ? std::optional(std::move(groups)) : std::nullopt;
    }
    return terms;
}

} // namespace calibrant
