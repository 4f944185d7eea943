#pragma once

#include "table/partition_cells.h"

namespace calibrant {

inline constexpr std::string_view kDeltaLog = "_delta_log";

/// The parts that make up the latest version of the Delta Lake table in `folder`, by their paths within it. Throws
/// InputError for a table whose rows are not simply those of these parts.
std::map<std::string, PartitionCells> deltaPartsIn(const std::string& folder);

/// For a table that has to be exported first. `format` is what Spark calls it.
[[noreturn]] void failAsManagedTable(const std::string& cause, const std::string& format);

} // namespace calibrant
