#include "table/delimited.h"

namespace calibrant {

std::unique_ptr<Table> openTable(const TableOptions& options) {
    auto file = std::make_unique<FileSource>(options.path, options.hashed);
    LineBlocks blocks(textOf(*file, options.encoding), options.blockBytes);
    return std::make_unique<DelimitedTable>(std::move(file), std::move(blocks), options);
}

} // namespace calibrant
