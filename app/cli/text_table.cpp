#include "cli/text_table.h"

#include <ostream>

namespace calibrant::cli {
namespace {

std::size_t widthOf(const std::string& text) {
    return std::ranges::count_if(text, [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80; });
}

} // namespace

void printTable(std::ostream& out, std::string_view alignment, const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths(alignment.size());
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], widthOf(printable(row[i])));
        }
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string cell = printable(row[i]);
            const std::string padding(widths[i] - widthOf(cell), ' ');
            line.append("  ").append(alignment[i] == 'r' ? padding + cell : cell + padding);
        }
        out << line.erase(line.find_last_not_of(' ') + 1) << '\n';
    }
}

void printSummary(std::ostream& out, const std::vector<SummaryLine>& lines) {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(lines.size());
    for (const SummaryLine& line : lines) {
        rows.push_back({line.heading, line.text});
    }
    printTable(out, "ll", rows);
}

} // namespace calibrant::cli
