#pragma once

#include "monitor/live_log.h"

namespace calibrant {

/// Writes the mature, fairly sampled cases as a cohort, and a study of it at `path` with the contract's terms, less its
/// attestations. It overwrites nothing, and returns the cohort's path. Throws a Refusal if there are no such cases.
std::string writeNextStudy(const LiveLog& log, Instant at, const std::string& path, Progress& progress);

} // namespace calibrant
