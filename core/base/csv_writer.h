#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace calibrant {

/// Builds delimited text that a spreadsheet opens as the same cells.
class CsvWriter {
public:
    explicit CsvWriter(char separator = ',') : separator_(separator) {}

    /// Users' text. What a spreadsheet would run as a formula gets a leading apostrophe.
    void text(std::string_view cell);
    /// A number or one of our own words.
    void plain(std::string_view cell);
    void endRow();

    std::string take() { return std::exchange(out_, {}); }

private:
    std::string& nextCell();

    char separator_;
    bool isRowStarted_ = false;
    std::string out_;
};

/// Whether CsvWriter::text() gives the cell an apostrophe.
bool isGuardedInCsv(std::string_view cell);

/// One cell, as CsvWriter::text() writes it.
void appendCsvText(std::string& out, std::string_view cell, char separator);

/// Undoes the apostrophe that CsvWriter::text() adds, and the one that the first release gave to -5 too.
std::string_view withoutFormulaGuard(std::string_view cell);

} // namespace calibrant
