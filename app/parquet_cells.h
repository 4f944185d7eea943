#pragma once

#include <arrow/type_fwd.h>

#include <functional>
#include <string>

namespace calibrant {

using CellWriter = std::function<void(std::int64_t row, std::string& out)>;

/// Spells the cells that are not null as the programs that write them do. `array` must outlive it.
CellWriter writerFor(const arrow::Field& field, const arrow::Array& array);

bool holdsNumbers(const arrow::DataType& type);

} // namespace calibrant
