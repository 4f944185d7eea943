#include "base/error.h"
#include "base/text.h"
#include "table/delimited.h"
#include "table/joined_parts.h"
#include "table/json_keys.h"
#include "table/json_lines.h"
#include "table/parquet_table.h"
#include "table/parts.h"
#include "table/rereadable.h"
#include "table/sheet_table.h"

#include <sys/stat.h>

#include <algorithm>
#include <mutex>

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

/// A folder's parts come already decoded.
LineBlocks blocksOf(Input& input, const TableOptions& options) {
    return {textOf(input, input.partitions().empty() ? options.encoding : ""), options.blockBytes};
}

std::unique_ptr<Input> textPartsOf(const TableOptions& options, Parts parts) {
    return std::make_unique<JoinedParts>(options.path, std::move(parts), options.encoding, options.hashed);
}

std::vector<std::string> keysOfAllLines(JsonKeys keys, const std::string& path, const std::string& encoding,
                                        Progress& progress) {
    const TableOptions options{path, encoding};
    auto input = isFolder(path) ? textPartsOf(options, partsIn(path)) : std::make_unique<FileSource>(path, false);
    LineBlocks blocks = blocksOf(*input, options);
    keys.addAll(std::move(input), std::move(blocks), progress);
    return keys.inOrder();
}

/// One job opens its file several times, and need not search it each time. Were the keys ever stale, a line with
/// another would still be an error.
std::vector<std::string> rememberedKeys(const JsonKeys& atTop, const TableOptions& options, Progress& progress) {
    struct stat status{};
    if (stat(options.path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return keysOfAllLines(atTop, options.path, options.encoding, progress);
    }
    const std::tuple file(status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
                          options.encoding, atTop.inOrder());
    static std::mutex mutex;
    static std::pair<std::remove_const_t<decltype(file)>, std::vector<std::string>> last;
    if (const std::scoped_lock lock(mutex); last.first == file) {
        return last.second;
    }
    std::vector<std::string> keys = keysOfAllLines(atTop, options.path, options.encoding, progress);
    const std::scoped_lock lock(mutex);
    last = {file, keys};
    return keys;
}

/// Any line may bring a new key, so the text is read once for its keys and again for its rows.
std::unique_ptr<Table> openJsonLines(std::unique_ptr<Input> input, LineBlocks blocks, const TableOptions& options,
                                     Progress& progress) {
    const JsonKeys atTop(blocks.sample());
    if (atTop.inOrder().empty()) {
        JsonLinesTable::failAsOtherJson();
    }
    if (!isStream(options.path)) {
        return std::make_unique<JsonLinesTable>(std::move(input), std::move(blocks),
                                                rememberedKeys(atTop, options, progress));
    }
    const Rereadable copy(blocks, progress);
    return std::make_unique<JsonLinesTable>(
        std::move(input), LineBlocks(std::make_unique<FileSource>(copy.path(), false), options.blockBytes),
        keysOfAllLines(atTop, copy.path(), "", progress));
}

/// Below a comment or a broken first line, which is then named as a bad row.
bool hasObjectNearTop(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    return std::ranges::any_of(
        std::span(lines).first(std::min<std::size_t>(lines.size(), 5)),
        [](std::string_view line) { return line.starts_with("{\"") && trimmed(line).ends_with('}'); });
}

std::unique_ptr<Table> openText(std::unique_ptr<Input> input, const TableOptions& options, Progress& progress) {
    LineBlocks blocks = blocksOf(*input, options);
    const std::string_view start = trimmed(blocks.sample());
    if (start.starts_with('[') && trimmed(start.substr(1)).starts_with('{')) {
        JsonLinesTable::failAsOtherJson();
    }
    if (start.starts_with('{') || hasObjectNearTop(start)) {
        return openJsonLines(std::move(input), std::move(blocks), options, progress);
    }
    return std::make_unique<DelimitedTable>(std::move(input), std::move(blocks), options);
}

} // namespace

std::unique_ptr<Table> openTable(const TableOptions& options, Progress& progress) {
    if (isFolder(options.path)) {
        const Parts parts = partsIn(options.path);
        return parts.areParquet ? openParquet(options, progress)
                                : openText(textPartsOf(options, parts), options, progress);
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
    return openText(std::move(file), options, progress);
}

} // namespace calibrant
