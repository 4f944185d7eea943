#include "policy/terms.h"

#include "base/format.h"

namespace calibrant {
namespace {

void requireInRange(bool holds, const std::string& name, const std::string& range, double value) {
    if (!holds) {
        throw InputError(name + " must be " + range + ", not " + format::exact(value) + ".");
    }
}

void checkLimit(const GateLimit& limit, double value, double resolution) {
    const std::string name = std::string(limit.label) + " (" + std::string(limit.key) + ")";
    switch (limit.range) {
    case GateLimit::Range::Whole: {
        const double most = limit.value == &Gates::maxAgeDays ? kMaxDays : 1e15;
        requireInRange(within(value, 1, most) && value == std::trunc(value), name,
                       "a whole number from 1 to " + format::amount(most), value);
        break;
    }
    case GateLimit::Range::Share:
        requireInRange(within(value, resolution, 1), name, "from " + format::exact(resolution) + " to 1", value);
        break;
    case GateLimit::Range::ShareOrNone:
        requireInRange(within(value, resolution, 1) || value == kInfinity, name,
                       "a share up to 1, such as 0.05, or none", value);
        break;
    case GateLimit::Range::AboveOne: requireInRange(value > 1 && std::isfinite(value), name, "above 1", value); break;
    }
}

void checkChosen(const ChosenRule& rule, std::size_t actions) {
    if (rule.thresholds.size() != actions - 1) {
        throw InputError("A rule with the source " + kSourceNames(sourceNameOf(rule, false)) + " needs " +
                         format::counted(static_cast<double>(actions - 1), "threshold") +
                         ", one between each two actions.");
    }
    double previous = 0;
    for (const double threshold : rule.thresholds) {
        requireInRange(within(threshold, previous, 1), "A threshold", "from " + format::exact(previous) + " to 1",
                       threshold);
        previous = threshold;
    }
}

void checkCapacity(const Terms& terms) {
    const auto& capacity = terms.capacity;

    if (!capacity) {
        return;
    }
    if (!terms.costs || std::ranges::count(terms.costs->actions, capacity->action, &Action::name) == 0) {
        throw InputError("The capacity limits " + inQuotes(capacity->action) +
                         ", which is not an action of the cost table.");
    }
    requireInRange(within(capacity->limit, 0, 1e15) && capacity->limit == std::trunc(capacity->limit),
                   "The capacity's limit", "a whole number", capacity->limit);
    requireInRange(within(capacity->batchSize, 1, 1e15) && capacity->batchSize == std::trunc(capacity->batchSize),
                   "The batch's size", "a whole number from 1", capacity->batchSize);
}

void checkGroups(const Terms& terms, const PolicyGroups& groups) {
    if (!terms.costs || groups.members.empty() || groups.members.size() > kMaxMembers || groups.column.empty()) {
        throw InputError("Costs by group need a cost table, a column, and 1 to " +
                         format::counted(kMaxMembers, "member") + ".");
    }
    for (const auto& [name, member] : groups.members) {
        CostTable own = *terms.costs;
        own.actions = member.actions.value_or(own.actions);
        if (!std::ranges::equal(own.actions, terms.costs->actions, {}, &Action::name, &Action::name)) {
            throw InputError("The group " + inQuotes(name) +
                             " must have the actions of the cost table, by the same names and in the same order.");
        }
        if (!own.corners().empty()) {
            throw InputError("Costs by group cannot have ranges. Remove the ranges or the groups.");
        }
        own.check();
        if (const ChosenRule* chosen = terms.rule.chosen(); chosen != nullptr && member.thresholds) {
            checkChosen({*member.thresholds, chosen->by}, own.actions.size());
        }
    }
}

} // namespace

void Terms::setRule(RuleSource source, std::string reason) {
    rule = {std::move(source), rule.tie, std::move(reason)};
    if (groups) {
        for (auto& member : groups->members) {
            member.second.thresholds.reset();
        }
    }
}

void Terms::check() const {
    requireInRange(within(numeric.resolution, 0x1p-52, 1e-6), "resolution", "from 2^-52 to 1e-6", numeric.resolution);
    requireInRange(within(numeric.tieTolerance, 0, numeric.resolution), "tie_tolerance", "from 0 to the resolution",
                   numeric.tieTolerance);
    for (const GateLimit& limit : kGateLimits) {
        checkLimit(limit, gates.*limit.value, numeric.resolution);
    }
    for (const auto& [slice, reason] : slices.accepted) {
        require(!trimmed(reason).empty(), "Give a reason for accepting the slice " + inQuotes(slice) + '.');
    }
    bins.check();
    if (costs) {
        costs->check();
    }
    if (const ChosenRule* chosen = rule.chosen()) {
        checkChosen(*chosen, costs ? costs->actions.size() : 2);
    }
    checkCapacity(*this);
    if (groups) {
        checkGroups(*this, *groups);
    }
    requireInRange(within(auditShare, 0, 1), "audit_share", "from 0 to 1", auditShare);
    const auto horizon = static_cast<double>(scope.horizonDays.value_or(0));
    requireInRange(within(horizon, 0, kMaxDays), "horizon_days", "from 0 to " + format::amount(kMaxDays), horizon);
    if (scope.window && scope.window->to < scope.window->from) {
        throw InputError("The evaluation window ends on " + toText(scope.window->to) + ", before it starts on " +
                         toText(scope.window->from) + ".");
    }
    for (const std::string& name : attest) {
        if (std::ranges::find(kAttestations, name, &TermField::key) == kAttestations.end()) {
            throw InputError("attest may name held-out, representative, unique and window, not " + inQuotes(name) +
                             ".");
        }
    }
}

} // namespace calibrant
