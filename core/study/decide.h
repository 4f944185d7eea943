#pragma once

#include "study/decision_records.h"
#include "table/cells.h"
#include "table/table.h"

#include <functional>

namespace calibrant {

struct DecideOptions {
    TableOptions table;
    /// Columns. Empty for `id`, and for `score` or the one column with a usual name for it.
    std::string id = {};
    std::string score = {};
    RecordFormat format = RecordFormat::JsonLines;
    /// Asked once for each block of rows.
    std::function<Instant()> clock = now;
};

struct DecideSummary {
    std::uint64_t decided = 0;
    std::map<Reason, std::uint64_t> held;
    /// Why all rows from some point on were held, if they were.
    std::optional<Reason> refusal;
};

/// On `scale`, or undefined. A percentage is a probability, so it is no logit and no raw score.
double scoreInCell(std::string_view cell, Scale scale, NumberReader& numbers);

/// Writes one record for each row, in order, in memory that does not grow with the rows. One call is one batch: under a
/// capacity the rows are read twice, and only the winning claims are kept between.
DecideSummary decide(const Server& server, const DecideOptions& options,
                     const std::function<void(std::string_view)>& write, Progress& progress);

} // namespace calibrant
