#pragma once

#include "table/line_table.h"

namespace calibrant {

/// Text with commas, semicolons, tabs or bars between its fields.
class DelimitedTable final : public LineTable {
public:
    DelimitedTable(std::unique_ptr<Input> file, LineBlocks text, const TableOptions& options);

private:
    void splitLines(Batch& batch) const override;

    char separator_ = ',';
    /// With any at its end that have no name, and so are no columns.
    std::size_t headerFields_ = 0;
};

} // namespace calibrant
