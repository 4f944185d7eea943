#pragma once

#include <map>
#include <string>

namespace calibrant {

/// The columns that are the same throughout one part of a table, and are not stored in it, with their cells.
using PartitionCells = std::map<std::string, std::string>;

/// From the folders named key=value in a part's path.
PartitionCells partitionOf(const std::string& part);

/// As Hive's folders and URIs escape characters.
std::string withoutPercentEscapes(std::string_view text);

} // namespace calibrant
