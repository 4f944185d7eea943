#include "table/plain_grid.h"

#include "base/text.h"
#include "table/field_starts.h"
#include "table/line_blocks.h"

#include <numeric>

namespace calibrant {

bool splitPlainGrid(Batch& batch, char separator, std::span<const std::size_t> slotOfColumn) {
    const std::string_view text = batch.text;
    if (!text.ends_with('\n') || text.find('"') != std::string_view::npos) {
        return false;
    }
    const std::size_t fields = slotOfColumn.size();
    const std::size_t rows = countLineBreaks(text);
    const std::span<const std::uint32_t> starts = fieldStarts(text, separator);
    if (starts.size() != rows * fields + 1) {
        return false;
    }
    const std::vector<std::size_t> columnOfSlot = columnsOfSlots(slotOfColumn, batch.width);
    batch.cells.resize(rows * batch.width);
    std::string_view* cell = batch.cells.data();
    for (const std::uint32_t* row = starts.data(); row != &starts.back(); row += fields) {
        std::size_t filled = 0;
        for (const std::size_t column : columnOfSlot) {
            *cell = trimmed({text.data() + row[column], row[column + 1] - 1 - row[column]});
            filled |= cell++->size();
        }
        // With as many line ends as rows, this also shows that there is none inside a row.
        if (filled == 0 || text[row[fields] - 1] != '\n') {
            batch.cells.clear();
            return false;
        }
    }
    batch.lines.resize(rows);
    std::iota(batch.lines.begin(), batch.lines.end(), batch.firstLine);
    return true;
}

} // namespace calibrant
