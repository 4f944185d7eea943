#include "table/json_lines.h"

#include "base/error.h"
#include "base/text.h"
#include "table/json_line_parser.h"

namespace calibrant {
JsonLinesTable::JsonLinesTable(std::unique_ptr<Input> file, LineBlocks text, std::vector<std::string> keys)
    : LineTable(std::move(file), std::move(text)) {
    for (std::size_t column = 0; column < keys.size(); ++column) {
        columnOf_.emplace(keys[column], column);
        keys[column] = std::string(trimmed(keys[column]));
    }
    setTextColumns(std::move(keys));
}

void JsonLinesTable::splitLines(Batch& batch) const {
    const std::span<const std::size_t> slotOf = slotOfTextColumn();
    for (JsonLineParser parser(batch); parser.next();) {
        const std::size_t start = batch.cells.size();
        batch.cells.resize(start + batch.width);
        // Keys nearly always come in the order of the columns.
        std::size_t expected = 0;
        std::optional<std::string> newKey;
        const bool isWhole = parser.read([&](std::string_view key) -> std::string_view* {
            if (expected >= slotOf.size() || columns()[expected] != key) {
                const auto found = columnOf_.find(key);
                expected = found == columnOf_.end() ? columns().size() : found->second;
                if (found == columnOf_.end()) {
                    newKey = key;
                }
            }
            const std::size_t slot = expected < slotOf.size() ? slotOf[expected] : kUnselected;
            ++expected;
            return slot == kUnselected ? nullptr : &batch.cells[start + slot];
        });
        if (isWhole && newKey) {
            throw InputError("Line " + std::to_string(parser.line()) + " has the key " + inQuotes(*newKey) +
                             ", which the file did not have when it was opened. Open it again once it is written.");
        }
        if (isWhole) {
            batch.lines.push_back(parser.line());
        } else {
            batch.cells.resize(start);
            batch.faults.push_back({parser.line(),
                                    inQuotes(parser.record()) + " is not one whole JSON object with each key once",
                                    parser.isUnterminated()});
        }
    }
}

void JsonLinesTable::failAsOtherJson() {
    throw InputError("This is JSON, but not JSON Lines, which has one whole object on each line. In pandas, use "
                     "to_json(orient=\"records\", lines=True).");
}

} // namespace calibrant
