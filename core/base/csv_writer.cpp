#include "base/csv_writer.h"

#include <algorithm>

namespace calibrant {
namespace {

/// Apostrophes are looked past, so that adding one can always be undone.
bool looksLikeFormula(std::string_view cell) {
    const std::size_t start = cell.find_first_not_of("' ");
    return start != std::string_view::npos &&
           std::string_view("=+-@\t\r\n").find(cell[start]) != std::string_view::npos;
}

/// A sign and digits, such as -5 or +44.12. A spreadsheet takes it for a number, and runs nothing.
bool isSignedNumeral(std::string_view cell) {
    return cell.find_first_of("+-") == 0 && cell.find_first_not_of("0123456789.", 1) == std::string_view::npos &&
           std::ranges::count(cell, '.') <= 1 && cell.find_first_of("0123456789") != std::string_view::npos;
}

void appendQuoted(std::string& out, std::string_view cell, char separator) {
    // Semicolons and tabs are quoted too, since a spreadsheet may take either for the separator.
    if (std::ranges::none_of(
            cell, [=](char c) { return c == separator || c == '"' || c == ';' || (c >= '\t' && c <= '\r'); })) {
        out += cell;
        return;
    }
    out += '"';
    for (const char c : cell) {
        out.append(c == '"' ? 2 : 1, c);
    }
    out += '"';
}

} // namespace

bool isGuardedInCsv(std::string_view cell) {
    return looksLikeFormula(cell) && !isSignedNumeral(cell);
}

void appendCsvText(std::string& out, std::string_view cell, char separator) {
    isGuardedInCsv(cell) ? appendQuoted(out, '\'' + std::string(cell), separator) : appendQuoted(out, cell, separator);
}

std::string& CsvWriter::nextCell() {
    return std::exchange(isRowStarted_, true) ? out_ += separator_ : out_;
}

void CsvWriter::plain(std::string_view cell) {
    appendQuoted(nextCell(), cell, separator_);
}

void CsvWriter::text(std::string_view cell) {
    appendCsvText(nextCell(), cell, separator_);
}

void CsvWriter::endRow() {
    out_ += '\n';
    isRowStarted_ = false;
}

std::string_view withoutFormulaGuard(std::string_view cell) {
    return cell.starts_with('\'') && looksLikeFormula(cell) ? cell.substr(1) : cell;
}

} // namespace calibrant
