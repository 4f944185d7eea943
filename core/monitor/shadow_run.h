#pragma once

#include "monitor/audit_sample.h"

namespace calibrant {

/// What a candidate would have done with the logged scores.
struct Shadow {
    double replayed = 0;
    double changed = 0;
    /// The candidate's cost less the live policy's, for each case of the fair sample. Both are priced by the
    /// candidate's table, but for a live action that it lacks, which keeps its own price.
    CostSample difference;
    /// The candidate has a capacity, and a log does not mark its batches.
    bool isOneBatch = false;
};

/// A contract, which need not be trusted since it decides nothing, or a study. Throws InputError.
Contract loadCandidate(const std::string& path, Progress& progress);

/// A capacity is projected on the whole log, as the window projects it on a cohort. Throws InputError for a candidate
/// that needs what the log does not have.
Shadow replay(const LiveLog& log, const Contract& candidate, Instant at, Progress& progress);

} // namespace calibrant
