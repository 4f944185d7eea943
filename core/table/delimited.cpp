#include "table/delimited.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "table/header.h"
#include "table/limits.h"
#include "table/plain_grid.h"
#include "table/record_parser.h"

#include <algorithm>

namespace calibrant {
namespace {

/// The top of the file as one separator would have it.
struct Layout {
    char separator = ',';
    std::vector<TextRow> rows = {};
    /// Where each row starts, and where the last one ends.
    std::vector<std::size_t> offsets = {0};
    HeaderChoice header = {};

    [[nodiscard]] auto plausibility() const {
        const std::size_t width = rows.empty() ? 0 : rows[header.row].size();
        const auto fitting = std::ranges::count(rows, width, &TextRow::size);
        return std::tuple(width > 1, header.matches, fitting, width);
    }
};

Layout layoutOf(std::string text, char separator, const TableOptions& options) {
    Layout layout{separator};
    RecordParser parser(text, separator, 1);
    try {
        while (!parser.atEnd() && layout.rows.size() < kHeaderSearchRows) {
            TextRow row;
            parser.readRecord([&](std::size_t column, std::string_view field) {
                if (column <= kMaxColumns) {
                    row.emplace_back(trimmed(field));
                }
            });
            if (std::ranges::all_of(row, &std::string::empty)) {
                continue;
            }
            layout.rows.push_back(std::move(row));
            layout.offsets.push_back(parser.position());
        }
    } catch (const InputError&) {
        // The sample may end inside a quoted field. One that is really open is named when its rows are read.
        layout.offsets.push_back(parser.position());
    }
    if (!layout.rows.empty()) {
        layout.header = findHeader(layout.rows, options.expectedNames);
    }
    return layout;
}

/// Excel's first line `sep=;`, consumed if it is there.
std::string candidateSeparators(LineBlocks& blocks) {
    const std::string_view sample = blocks.sample();
    const std::size_t lineEnd = std::min(sample.find_first_of("\r\n"), sample.size());
    std::string line = asciiLower(sample.substr(0, std::min<std::size_t>(lineEnd, 64)));
    std::erase(line, '"');
    if (!line.starts_with("sep=") || line.size() < 5 || line[4] == ' ' || static_cast<unsigned char>(line[4]) > 0x7f) {
        return ",;\t|";
    }
    blocks.skip(lineEnd + (sample.substr(lineEnd).starts_with("\r\n") ? 2 : 0));
    return {line[4]};
}

/// R's write.table quotes a name at the start of each row, and gives that column no place in the header.
bool hasRowNames(const Layout& layout, std::string_view sample) {
    const std::size_t first = layout.header.row + 1;
    for (std::size_t i = first; i < layout.rows.size(); ++i) {
        if (layout.rows[i].size() != layout.rows[first - 1].size() + 1 || layout.rows[i].back().empty() ||
            sample[layout.offsets[i]] != '"') {
            return false;
        }
    }
    return first < layout.rows.size() && sample[layout.offsets[first - 1]] == '"';
}

std::string shapeFaultOf(const RecordParser& parser, std::size_t fields, std::size_t columns) {
    return parser.isCutInQuotes() ? " opens a quotation mark that is never closed, so the file may be cut off"
                                  : " has " + format::counted(static_cast<double>(fields), "field") +
                                        " where the header has " + std::to_string(columns);
}

} // namespace

DelimitedTable::DelimitedTable(std::unique_ptr<Input> file, LineBlocks text, const TableOptions& options)
    : LineTable(std::move(file), std::move(text)) {
    const std::string separators = candidateSeparators(blocks());
    const std::string_view sample = blocks().sample();
    std::vector<Layout> layouts;
    for (const char separator : separators) {
        layouts.push_back(layoutOf(std::string(sample), separator, options));
    }
    const Layout& layout = *std::ranges::max_element(layouts, {}, &Layout::plausibility);
    if (layout.rows.empty()) {
        failAsEmpty();
    }
    TextRow names = namesOf(layout.rows[layout.header.row], layout.header);
    if (hasRowNames(layout, sample)) {
        names.insert(names.begin(), "");
    }
    headerFields_ = std::max(names.size(), layout.rows[layout.header.row].size());
    setTextColumns(std::move(names));
    separator_ = layout.separator;
    blocks().skip(layout.offsets[layout.header.row + 1]);
    blocks().respectQuotes(separator_);
}

void DelimitedTable::splitLines(Batch& batch) const {
    const std::span<const std::size_t> slotOf = slotOfTextColumn();
    if (splitPlainGrid(batch, separator_, slotOf)) {
        return;
    }
    const bool isEnded = batch.text.ends_with('\n') || batch.text.ends_with('\r');
    RecordParser parser(batch.text, separator_, batch.firstLine);
    std::size_t used = 0;
    while (!parser.atEnd()) {
        if (used + batch.width > batch.cells.size()) {
            batch.cells.resize(used + 256 * batch.width);
        }
        std::string_view* row = batch.cells.data() + used;
        const std::uint64_t line = parser.line();
        const std::size_t start = parser.position();
        std::size_t filled = 0;
        const std::size_t fields = parser.readRecord([&](std::size_t column, std::string_view field) {
            field = trimmed(field);
            filled = field.empty() ? filled : column + 1;
            if (column < slotOf.size() && slotOf[column] != kUnselected) {
                row[slotOf[column]] = field;
            }
        });
        const bool isUnterminated = !isEnded && parser.atEnd();
        if (filled == 0 && !parser.isCutInQuotes()) {
            continue;
        }
        const bool fits = fields == headerFields_ || (fields >= slotOf.size() && filled <= slotOf.size());
        if (fits && !parser.isCutInQuotes()) {
            batch.lines.push_back(line);
            batch.isLastRowUnterminated = isUnterminated;
            used += batch.width;
        } else {
            const std::string_view record = std::string_view(batch.text).substr(start, parser.position() - start);
            batch.faults.push_back(
                {line, inQuotes(trimmed(record)) + shapeFaultOf(parser, fields, slotOf.size()), isUnterminated});
        }
    }
    batch.cells.resize(used);
}

} // namespace calibrant
