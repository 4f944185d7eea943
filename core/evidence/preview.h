#pragma once

#include "base/progress.h"
#include "evidence/cohort.h"
#include "table/header.h"

namespace calibrant {

/// The top of a file, for choosing how to read it.
struct Preview {
    std::vector<std::string> sheets;
    std::string sheet;
    std::vector<std::string> columns;
    std::vector<TextRow> rows;
    std::vector<std::uint64_t> lines;
};

Preview previewOf(const CohortSource& source, Progress& progress);

/// The columns whose first cells could be scores on this scale.
std::vector<std::string> columnsOfScores(const Preview& preview, Scale scale);

struct Proposal {
    /// A role is left open where two columns fit it.
    Reading reading;
    /// Whether the names alone settle it, as they do for the command line, with nothing else worth asking.
    bool isObvious = false;
};

/// Fills in the roles that `reading` leaves open, or that name a column which is not there, from the columns' names
/// and contents.
Proposal proposeReading(const Preview& preview, Reading reading);

} // namespace calibrant
