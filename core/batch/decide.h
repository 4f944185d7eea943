#pragma once

#include "contract/decision_records.h"
#include "contract/scale_check.h"
#include "table/cells.h"
#include "table/table.h"

#include <functional>

namespace calibrant {

struct DecideOptions {
    TableOptions table;
    /// Columns. Empty for those of the signed cohort, or else `id` and `score`.
    std::vector<std::string> id = {};
    std::string score = {};
    RecordFormat format = RecordFormat::JsonLines;
    /// False where the records follow others.
    bool withHeader = true;
    /// Asked once for each block of rows.
    std::function<Instant()> clock = now;
};

struct DecideSummary {
    std::uint64_t decided = 0;
    std::map<Reason, std::uint64_t> held;
    /// Why all rows from some point on were held, if they were.
    std::optional<Reason> refusal;
    /// Set if all rows were held for being on another scale than the contract's.
    std::optional<ScaleCheck> wrongScale = {};
    /// The columns that were read.
    std::vector<std::string> id = {};
    std::string score = {};
};

/// On `scale`, or undefined. A percentage is a probability, so it is no logit and no raw score.
double scoreInCell(std::string_view cell, Scale scale, NumberReader& numbers);

/// Writes one record for each row, in order, in memory that does not grow with the rows. One call is one batch, and its
/// scores are looked over before any is decided, so a pipe is read to its end first. Throws InputError for a table
/// that cannot be read, or a Refusal if the contract, which names its columns, cannot be either.
DecideSummary decide(const Server& server, const DecideOptions& options,
                     const std::function<void(std::string_view)>& write, Progress& progress);

} // namespace calibrant
