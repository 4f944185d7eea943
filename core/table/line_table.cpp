#include "table/line_table.h"

namespace calibrant {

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
    if (cut) {
        batch.faults.push_back(*cut);
    }
}

} // namespace calibrant
