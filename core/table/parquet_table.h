#pragma once

#include "table/table.h"

namespace calibrant {

/// A Parquet file, or a folder of parts. Its lines are its rows, from 1. Arrow does not link beside Debian's OpenSSL,
/// so the reading is done by `calibrant-parquet`, a program beside this one; see app/parquet_main.cpp.
std::unique_ptr<Table> openParquet(const TableOptions& options, Progress& progress);

} // namespace calibrant
