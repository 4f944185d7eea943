#include "base/error.h"
#include "base/text.h"
#include "table/delimited.h"
#include "table/json_lines.h"
#include "table/parquet_table.h"
#include "table/parts.h"
#include "table/sheet_table.h"

namespace calibrant {
namespace {

void refuseOtherFormats(std::string_view head) {
    if (head.starts_with("\xD0\xCF\x11\xE0")) {
        throw InputError(
            "This is an old .xls workbook, or one with a password. Save it as .xlsx without a password, or as CSV.");
    }
    if (head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("\xFD\x37zXZ") || head.starts_with("BZh9")) {
        throw InputError("This is packed with zstd, xz or bzip2, and only gzip is read. Unpack it first.");
    }
}

std::unique_ptr<Table> openText(std::unique_ptr<Input> input, const std::string& encoding,
                                const TableOptions& options) {
    LineBlocks blocks(textOf(*input, encoding), options.blockBytes);
    const std::string_view start = trimmed(blocks.sample());
    if (start.starts_with('[') && trimmed(start.substr(1)).starts_with('{')) {
        JsonLinesTable::failAsOtherJson();
    }
    if (start.starts_with('{')) {
        return std::make_unique<JsonLinesTable>(std::move(input), std::move(blocks));
    }
    return std::make_unique<DelimitedTable>(std::move(input), std::move(blocks), options);
}

} // namespace

std::unique_ptr<Table> openTable(const TableOptions& options, Progress& progress) {
    if (isFolder(options.path)) {
        const Parts parts = partsIn(options.path);
        return parts.areParquet
                   ? openParquet(options, progress)
                   : openText(joinedParts(options.path, parts.names, options.encoding, options.hashed), "", options);
    }
    auto file = std::make_unique<FileSource>(options.path, options.hashed);
    const std::string_view head = file->head();
    refuseOtherFormats(head);
    // A header may start with these letters too, but it is text.
    if (head.starts_with("PAR1") && head.find('\0') != std::string_view::npos) {
        return openParquet(options, progress);
    }
    if (head.starts_with("PK\x03\x04")) {
        return openSheet(*file, options, progress);
    }
    return openText(std::move(file), options.encoding, options);
}

} // namespace calibrant
