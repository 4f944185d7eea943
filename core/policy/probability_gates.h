#pragma once

#include "policy/gates.h"

namespace calibrant {

/// The gates that judge one set of rows by its probabilities: all of a cohort, or one group of it. `policy` is null
/// without costs, and has no groups.
Qualification judgeProbabilities(const Report& report, const EvaluationTerms& terms, const ResolvedPolicy* policy);

/// The errors that the bins and bands show beyond chance. A policy's groups may each be too small to show one that
/// they share.
std::vector<Failure> errorsInPooledRows(const Report& report, const EvaluationTerms& terms,
                                        const std::optional<Regret>& regret);

} // namespace calibrant
