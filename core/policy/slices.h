#pragma once

#include "policy/resolved.h"

namespace calibrant {

/// A kind of case for which the probabilities are wrong, as found on one half of the cohort and confirmed on the other.
struct Slice {
    std::vector<std::string> columns;
    /// Such as "region = north and amount from 900". An acceptance names the slice by it.
    std::string description;
    /// Its rows that are not held.
    Sums sums = {};
    /// For each of the policy's parts and each action: the weights that get the action, less those that would if the
    /// slice's probabilities were right. Empty without costs.
    std::vector<std::vector<Sums>> misplaced = {};

    /// Observed over predicted.
    [[nodiscard]] double oddsRatio() const { return std::exp(logit(sums.eventRate()) - logit(sums.meanScore())); }
};

/// The result of searching a cohort's other columns.
struct SliceFindings {
    double columnsSearched = 0;
    /// The costliest first.
    std::vector<Slice> slices;
};

struct Report;

/// What deciding the slice by its real risk would have saved. Under a capacity, each further slot that it would take
/// is charged at its value.
double costOf(const Slice& slice, const Report& report, const ResolvedPolicy& policy);

} // namespace calibrant
