#pragma once

#include "table/table.h"

namespace calibrant {

/// Splits a block of delimited text several times faster than RecordParser, if it is plain: no quotation mark, and
/// every line ended, filled and as wide as the header. Otherwise it gives false, and leaves no rows.
bool splitPlainGrid(Batch& batch, char separator, std::span<const std::size_t> slotOfColumn);

} // namespace calibrant
