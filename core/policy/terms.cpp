#include "policy/terms.h"

#include "base/format.h"

namespace calibrant {
namespace {

void require(bool holds, const std::string& name, const std::string& range, double value) {
    if (!holds) {
        throw InputError(name + " must be " + range + ", not " + format::exact(value) + ".");
    }
}

void checkLimit(const GateLimit& limit, double value, double resolution) {
    const std::string name = std::string(limit.label) + " (" + std::string(limit.key) + ")";
    switch (limit.range) {
    case GateLimit::Range::Whole: {
        const double most = limit.value == &Gates::maxAgeDays ? kMaxDays : 1e15;
        require(within(value, 1, most) && value == std::trunc(value), name,
                "a whole number from 1 to " + format::amount(most), value);
        break;
    }
    case GateLimit::Range::Share:
        require(within(value, resolution, 1), name, "from " + format::exact(resolution) + " to 1", value);
        break;
    case GateLimit::Range::AboveOne: require(value > 1 && std::isfinite(value), name, "above 1", value); break;
    }
}

void checkRule(const Rule& rule, std::size_t actions) {
    if (!rule.isChosen()) {
        return;
    }
    if (rule.thresholds.size() != actions - 1) {
        throw InputError("A rule with the source " + kSourceNames(rule.source) + " needs " +
                         format::counted(static_cast<double>(actions - 1), "threshold") +
                         ", one between each two actions.");
    }
    double previous = 0;
    for (const double threshold : rule.thresholds) {
        require(within(threshold, previous, 1), "A threshold", "from " + format::exact(previous) + " to 1", threshold);
        previous = threshold;
    }
}

} // namespace

void Terms::check() const {
    require(within(numeric.resolution, 0x1p-52, 1e-6), "resolution", "from 2^-52 to 1e-6", numeric.resolution);
    require(within(numeric.tieTolerance, 0, numeric.resolution), "tie_tolerance", "from 0 to the resolution",
            numeric.tieTolerance);
    for (const GateLimit& limit : kGateLimits) {
        checkLimit(limit, gates.*limit.value, numeric.resolution);
    }
    bins.check();
    if (costs) {
        costs->check();
    }
    checkRule(rule, costs ? costs->actions.size() : 2);
    const auto horizon = static_cast<double>(scope.horizonDays.value_or(0));
    require(within(horizon, 0, kMaxDays), "horizon_days", "from 0 to " + format::amount(kMaxDays), horizon);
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
