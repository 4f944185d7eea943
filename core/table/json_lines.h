#pragma once

#include "table/line_table.h"

#include <map>

namespace calibrant {

/// One JSON object on each line. The columns are the keys of all the lines; a key that a line lacks is a blank cell.
class JsonLinesTable final : public LineTable {
public:
    JsonLinesTable(std::unique_ptr<Input> file, LineBlocks text, std::vector<std::string> keys);

    [[noreturn]] static void failAsOtherJson();

private:
    void splitLines(Batch& batch) const override;

    std::map<std::string, std::size_t, std::less<>> columnOf_;
};

} // namespace calibrant
