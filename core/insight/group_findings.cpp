#include "insight/group_findings.h"

#include "policy/verdict.h"

namespace calibrant {

void forEachGroupFinding(const Evidence& evidence, const std::vector<Population>& groups, const Analysis& whole,
                         const std::function<void(GroupFinding)>& visit) {
    for (const Population& group : groups) {
        visit({group.name, priceGroup(evidence, group, whole, groups.size())});
    }
}

bool isAnyGroupWrong(const Evidence& evidence, const std::vector<Population>& groups, const Analysis& whole) {
    bool isWrong = false;
    forEachGroupFinding(evidence, groups, whole,
                        [&](const GroupFinding& group) { isWrong = isWrong || group.verdict() == Verdict::Wrong; });
    return isWrong;
}

bool isHiddenByWhole(const GroupFinding& group, const Analysis& whole) {
    return group.verdict() == Verdict::Wrong && whole.qualification.verdict() != Verdict::Wrong;
}

std::string titleOf(const GroupFinding& group) {
    const Report& report = group.analysis.report;
    if (group.analysis.isMember) {
        return titleOf(group.verdict());
    }
    if (report.decided().rows == 0) {
        return report.bins.empty() ? "Not judged" : "All held";
    }
    return Names<Verdict, 3>{{"Fine", "Too small to tell", "Wrong"}}(group.verdict());
}

std::string describeWrongGroup(const GroupFinding& group) {
    return inQuotes(group.name) + " is wrong. " + group.analysis.qualification.failures.at(0).finding;
}

} // namespace calibrant
