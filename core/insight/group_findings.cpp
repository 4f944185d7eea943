#include "insight/group_findings.h"

namespace calibrant {
namespace {

std::optional<std::string> hiddenBiasOf(const Analysis& group, const Analysis& whole) {
    // Among hundreds of small groups, one surprising row is no finding.
    const auto& failures = group.qualification.failures;
    const auto bias = std::ranges::find_if(failures, [&](const Failure& failure) {
        return failure.gate == Gate::Bias && failure.rows >= whole.terms->gates.minSupport;
    });
    return bias != failures.end() && !whole.qualification.hasFailed(Gate::Bias) ? std::optional(bias->finding)
                                                                                : std::nullopt;
}

} // namespace

void forEachGroupFinding(const Evidence& evidence, const std::vector<Population>& groups, const Analysis& whole,
                         Instant now, const std::function<void(GroupFinding)>& visit) {
    for (const Population& group : groups) {
        GroupFinding finding{group.name, priceGroup(evidence, group, whole, now), {}};
        finding.hiddenBias = hiddenBiasOf(finding.analysis, whole);
        visit(std::move(finding));
    }
}

std::string describeHiddenBias(const GroupFinding& group) {
    return inQuotes(group.name) + " is biased, though the whole is not. " + group.hiddenBias.value_or("");
}

} // namespace calibrant
