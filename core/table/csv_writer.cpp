#include "table/csv_writer.h"

#include <algorithm>

namespace calibrant {
namespace {

/// Apostrophes are looked past, so that adding one can always be undone.
bool looksLikeFormula(std::string_view cell) {
    const std::size_t start = cell.find_first_not_of("' ");
    return start != std::string_view::npos &&
           std::string_view("=+-@\t\r\n").find(cell[start]) != std::string_view::npos;
}

} // namespace

void CsvWriter::plain(std::string_view cell) {
    if (std::exchange(isRowStarted_, true)) {
        out_ += separator_;
    }
    // Semicolons and tabs are quoted too, since a spreadsheet may take either for the separator.
    if (std::ranges::none_of(
            cell, [this](char c) { return c == separator_ || c == '"' || c == ';' || (c >= '\t' && c <= '\r'); })) {
        out_ += cell;
        return;
    }
    out_ += '"';
    for (const char c : cell) {
        out_.append(c == '"' ? 2 : 1, c);
    }
    out_ += '"';
}

void CsvWriter::text(std::string_view cell) {
    looksLikeFormula(cell) ? plain('\'' + std::string(cell)) : plain(cell);
}

void CsvWriter::endRow() {
    out_ += '\n';
    isRowStarted_ = false;
}

std::string_view withoutFormulaGuard(std::string_view cell) {
    return cell.starts_with('\'') && looksLikeFormula(cell) ? cell.substr(1) : cell;
}

} // namespace calibrant
