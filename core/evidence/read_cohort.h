#pragma once

#include "evidence/cohort.h"
#include "table/table.h"

namespace calibrant {

struct ReadOptions {
    /// A contract needs the file's SHA-256; a report does not.
    bool hashed = false;
    std::size_t blockBytes = TableOptions().blockBytes;
};

TableOptions tableOptionsFor(const CohortSource& source, const ReadOptions& options = {});

/// Throws InputError for a file that cannot be read or columns that cannot be found. Bad rows and open questions are
/// left in the result, for the caller to show or for Cohort::requireUsable() to refuse.
Cohort readCohort(const CohortSource& source, Progress& progress, const ReadOptions& options = {});

} // namespace calibrant
