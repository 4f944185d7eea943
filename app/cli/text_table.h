#pragma once

#include "insight/report_model.h"

#include <iosfwd>

namespace calibrant::cli {

/// Prints rows in aligned columns, indented. `alignment` has an `l` or an `r` for each column.
void printTable(std::ostream& out, std::string_view alignment, const std::vector<std::vector<std::string>>& rows);

void printSummary(std::ostream& out, const std::vector<SummaryLine>& lines);

/// A report as plain text, which has no pictures.
void printSections(std::ostream& out, const ReportSections& sections);

} // namespace calibrant::cli
