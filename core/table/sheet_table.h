#pragma once

#include "table/byte_source.h"
#include "table/table.h"

namespace calibrant {

/// One sheet of an .xlsx workbook. Its lines are the sheet's own row numbers.
std::unique_ptr<Table> openSheet(FileSource& file, const TableOptions& options, Progress& progress);

} // namespace calibrant
