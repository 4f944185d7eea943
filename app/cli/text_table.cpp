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
    printTable(out, "ll", tableOf(lines).rows);
}

void printSections(std::ostream& out, const ReportSections& sections) {
    for (const ReportSection& section : sections) {
        out << (&section == sections.data() ? "" : "\n") << printable(section.title)
            << (section.title.empty() ? "" : "\n");
        bool followsTable = false;
        for (const auto& block : section.blocks) {
            if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
                out << (section.title.empty() ? "" : "  ") << (paragraph->isDetail ? "  " : "")
                    << printable(paragraph->text) << '\n';
            } else if (const auto* table = std::get_if<ReportTable>(&block)) {
                auto rows = table->rows;
                rows.insert(rows.begin(), table->header.empty() ? 0 : 1, table->header);
                printTable(out << (followsTable ? "\n" : ""), table->alignment, rows);
            }
            followsTable = std::holds_alternative<ReportTable>(block);
        }
    }
}

} // namespace calibrant::cli
