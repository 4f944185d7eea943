#pragma once

#include "study/analysis.h"

namespace calibrant {

/// One group or period under the whole cohort's terms.
struct GroupFinding {
    std::string name;
    Analysis analysis;

    [[nodiscard]] Verdict verdict() const { return analysis.qualification.verdict(); }
};

/// Hands them to `visit` one at a time, since thousands of groups with many bins take much memory.
void forEachGroupFinding(const Evidence& evidence, const std::vector<Population>& groups, const Analysis& whole,
                         const std::function<void(GroupFinding)>& visit);

bool isAnyGroupWrong(const Evidence& evidence, const std::vector<Population>& groups, const Analysis& whole);

/// Whether the group is wrong although the whole cohort's verdict does not say so.
bool isHiddenByWhole(const GroupFinding& group, const Analysis& whole);

/// "Fine", "Too small to tell" or "Wrong". A group that has a policy of its own is qualified or unproven instead.
std::string titleOf(const GroupFinding& group);

/// The group must be wrong.
std::string describeWrongGroup(const GroupFinding& group);

} // namespace calibrant
