#pragma once

#include "study/analysis.h"

namespace calibrant {

/// One group or period under the whole cohort's terms.
struct GroupFinding {
    std::string name;
    Analysis analysis;
    /// The finding, if the group fails the `bias` test and the whole cohort does not.
    std::optional<std::string> hiddenBias;
};

/// Hands them to `visit` one at a time, since thousands of groups with many bins take much memory.
void forEachGroupFinding(const Evidence& evidence, const std::vector<Population>& groups, const Analysis& whole,
                         Instant now, const std::function<void(GroupFinding)>& visit);

/// The group must have a hidden bias.
std::string describeHiddenBias(const GroupFinding& group);

} // namespace calibrant
