#include "table/line_table.h"

#include "base/text.h"

#include <algorithm>
#include <set>

namespace calibrant {

void LineTable::setTextColumns(std::vector<std::string> names) {
    textColumns_ = names.size();
    std::set<std::string> keys;
    std::ranges::transform(names, std::inserter(keys, keys.end()), columnKey);
    for (const PartitionCells& partition : file_->partitions()) {
        for (const auto& [name, cell] : partition) {
            if (keys.insert(columnKey(name)).second) {
                names.push_back(name);
            }
        }
    }
    setColumns(std::move(names));
}

void LineTable::fillPartitionCells(Batch& batch, std::size_t column) const {
    const std::size_t slot = slotOfColumn()[column];
    for (std::size_t row = 0; slot != kUnselected && row < batch.rows(); ++row) {
        const PartitionCells& partition = file_->partitions()[file_->partAt(batch.lines[row])];
        const auto found = partition.find(columns()[column]);
        batch.cells[row * batch.width + slot] = found == partition.end() ? "" : trimmed(found->second);
    }
}

void LineTable::split(Batch& batch) const {
    const std::size_t whole = withoutLineCutInCharacter(batch.text).size();
    std::optional<Batch::Fault> cut;
    if (whole < batch.text.size()) {
        batch.text.resize(whole);
        cut = {batch.firstLine + countLineBreaks(batch.text),
               "The last line ends within a character, so the file is cut off or is not UTF-8 text", true};
    }
    requireUtf8(batch.text, batch.firstLine);
    splitLines(batch);
    for (std::size_t column = textColumns_; column < slotOfColumn().size(); ++column) {
        fillPartitionCells(batch, column);
    }
    if (cut) {
        batch.faults.push_back(*cut);
    }
}

} // namespace calibrant
