#pragma once

#include "contract/contract.h"
#include "study/analysis.h"

namespace calibrant {

struct Change {
    enum class Kind : std::uint8_t { Model, Calibrator, Costs, Threshold, Labels, Evidence, Other };

    Kind kind = Kind::Other;
    /// Such as `terms.costs.actions[1].if_no_event`.
    std::string path;
    /// As JSON.
    std::string before;
    std::string after;
    /// Who answers for it under the new terms. Empty if no one is named.
    std::string owner;
};
inline constexpr Names<Change::Kind, 7> kChangeKindNames{
    {"model", "calibrator", "costs", "threshold or capacity", "event or labels", "evidence", "other"}};

/// Sorted by kind. Dates and version numbers, which always differ, are not changes.
std::vector<Change> changesBetween(const Contract& before, const Contract& after);

/// A change's path in words, such as "Cost of manual-review if no event".
std::string describePath(const std::string& path, const ResolvedPolicy& terms);

/// Its `before` or `after` in words: no brackets, and no more digits than a reader can use.
std::string describeValue(const std::string& json);
/// Every change, in one line.
std::string describeChanges(const Contract& before, const Contract& after);

} // namespace calibrant
