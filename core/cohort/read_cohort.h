#pragma once

#include "cohort/cohort.h"
#include "table/table.h"

namespace calibrant {

struct ReadOptions {
    /// A contract needs the file's SHA-256; a report does not.
    bool hashed = false;
    std::size_t blockBytes = TableOptions().blockBytes;
    /// For a stored import that left its columns to be found: where each role has one usual name, nothing is asked.
    bool trustsNames = false;
};

TableOptions tableOptionsFor(const CohortSource& source, const ReadOptions& options = {});

/// Throws InputError for a file that cannot be read or columns that chooseColumns() does not settle. Bad rows and other
/// questions are left in the result, for the caller to show or for Cohort::requireUsable() to refuse.
Cohort readCohort(const CohortSource& source, Progress& progress, const ReadOptions& options = {});

} // namespace calibrant
