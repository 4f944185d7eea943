#pragma once

#include "base/progress.h"
#include "table/partition_cells.h"

#include <vector>

namespace calibrant {

bool isFolder(const std::string& path);

/// The files in which Spark, and the like, write one table. Of a Delta Lake table, those that its log has not removed.
struct Parts {
    /// Relative to the folder, in byte order.
    std::vector<std::string> names;
    /// One for each name.
    std::vector<PartitionCells> partitions;
    bool areParquet = false;
};

Parts partsIn(const std::string& folder);

/// In hex. For a folder, the SHA-256 of the lines that listingLine() gives for its parts.
std::string sha256OfTable(const std::string& path, Progress& progress);

/// As `sha256sum` prints it.
std::string listingLine(const std::string& sha256, const std::string& name);

} // namespace calibrant
