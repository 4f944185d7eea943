#pragma once

#include "base/progress.h"
#include "table/byte_source.h"

#include <vector>

namespace calibrant {

bool isFolder(const std::string& path);

/// The files in which Spark, and the like, write one table.
struct Parts {
    /// Relative to the folder, in byte order.
    std::vector<std::string> names;
    bool areParquet = false;
};

Parts partsIn(const std::string& folder);

/// Text parts as one text in UTF-8, with one header.
std::unique_ptr<Input> joinedParts(const std::string& folder, std::vector<std::string> names,
                                   const std::string& encoding, bool hashed);

/// In hex. For a folder, the SHA-256 of what `sha256sum` prints for its parts.
std::string sha256OfTable(const std::string& path, Progress& progress);

} // namespace calibrant
