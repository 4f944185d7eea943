#pragma once

#include "base/text.h"
#include "table/table.h"

#include <numeric>

namespace calibrant::test {

/// All of a table, with a bar between the cells of a row.
struct TableCells {
    std::string header;
    std::vector<std::string> rows;
    std::vector<Batch::Fault> faults;
    bool isLastRowUnterminated = false;

    [[nodiscard]] std::string text() const { return header + '\n' + join(rows, "\n"); }
};

inline TableCells cellsOf(const TableOptions& options) {
    Progress progress;
    const auto table = openTable(options, progress);
    std::vector<std::size_t> all(table->columns().size());
    std::iota(all.begin(), all.end(), 0);
    table->select(all);
    TableCells cells{join(table->columns(), "|"), {}, {}};
    for (Batch batch; table->next(batch);) {
        for (std::size_t i = 0; i < batch.rows(); ++i) {
            cells.rows.push_back(join({batch.row(i).begin(), batch.row(i).end()}, "|"));
        }
        cells.faults.insert(cells.faults.end(), batch.faults.begin(), batch.faults.end());
        cells.isLastRowUnterminated = batch.isLastRowUnterminated;
    }
    return cells;
}

} // namespace calibrant::test
