#pragma once

#include "base/progress.h"
#include "cohort/cohort.h"
#include "table/header.h"

namespace calibrant {

/// Some rows of a file, for choosing how to read it.
struct Preview {
    std::vector<std::string> sheets;
    std::string sheet;
    std::vector<std::string> columns;
    std::vector<TextRow> rows;
    std::vector<std::uint64_t> lines;
};

/// The first rows.
Preview previewOf(const CohortSource& source, Progress& progress);

/// Some thousands of rows from all over the file, and rows with each rare value of a column that could be a score, an
/// outcome or a weight. Its errors do not name the file.
Preview sampleOf(const CohortSource& source, Progress& progress);

/// The columns whose first cells could be scores on this scale.
std::vector<std::string> columnsOfScores(const Preview& preview, Scale scale);

} // namespace calibrant
