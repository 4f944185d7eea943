#pragma once

#include "insight/sampling_noise.h"
#include "insight/sensitivity.h"

namespace calibrant {

/// In plain words, what is odd about a cost table on this cohort: an action that never pays, or a table so lopsided
/// that nearly everyone or no one is acted on.
std::vector<std::string> remarksOnCosts(const Analysis& analysis);

/// Where the threshold came from and, unless that is the cost model, what the difference costs.
std::string describeOrigin(const Analysis& analysis);

/// What the groups' own thresholds save over the one threshold of the terms' table, with each group's rows priced by
/// its own table either way. The terms must have groups.
double savingOverOneThreshold(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report);

/// "0.150 and 0.625".
std::string describeThresholds(const std::vector<double>& thresholds);

/// In sentences.
std::vector<std::string> describe(const Sensitivity& sensitivity, const ResolvedPolicy& policy, const Report& report);
std::vector<std::string> describe(const SamplingNoise& noise, const ResolvedPolicy& policy, const Report& report);

} // namespace calibrant
