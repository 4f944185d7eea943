#pragma once

#include "table/line_table.h"

namespace calibrant {

/// Text with commas, semicolons, tabs or bars between its fields.
class DelimitedTable final : public LineTable {
public:
    DelimitedTable(std::unique_ptr<Input> file, LineBlocks text, const TableOptions& options);

private:
    void split(Batch& batch) const override;

    char separator_ = ',';
};

} // namespace calibrant
