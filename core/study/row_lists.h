#pragma once

#include "study/analysis.h"

namespace calibrant {

enum class RowSet : std::uint8_t { InBin, Repeated, Immature, OutsideWindow };

/// Some of the evidence's rows, in the file's order, with repeats side by side.
struct RowList {
    std::vector<RowRef> rows;
    /// How they fall into the cohort's groups, by the index of the group's name.
    std::vector<Sums> byGroup;
};

/// Takes a pass over the rows, so it is for a worker. `bin` counts only for RowSet::InBin.
RowList listRows(const Evidence& evidence, const ResolvedTerms& resolved, RowSet set, std::size_t bin, Instant now,
                 Progress& progress);

/// The columns that this evidence has, starting with the source line, and one row's cells under them.
struct RowColumn {
    std::string title;
    bool isText = false;
    std::function<std::string(const RowChunk&, std::size_t)> cell;
};
std::vector<RowColumn> rowColumnsOf(const Evidence& evidence);

void saveRows(const Evidence& evidence, const std::vector<RowRef>& rows, const std::string& path, Progress& progress);

} // namespace calibrant
