#pragma once

#include "study/analysis.h"

namespace calibrant {

/// One figure of two sets of scores. The interval is 95%, of the other's less this one's.
struct Difference {
    std::string_view key;
    std::string_view label;
    bool lowerIsBetter = true;
    double current = kUndefined;
    double other = kUndefined;
    Interval interval = {};
};

/// One set of scores, on the rows that are compared.
struct ComparedSide {
    EvidencePtr evidence;
    Analysis analysis;
};

struct ModelComparison {
    ComparedSide own;
    ComparedSide other;
    /// Whether the two are of the same cases, and so were compared row by row, which gives far tighter intervals. Each
    /// then has only the rows that both have: none that a calibrator was fitted on, and none that one of them skips.
    bool isPaired = false;
    std::vector<Difference> differences;
};

/// Measures the scores that `current` is compared with. Raw ones are no probabilities, so they get the study's own
/// treatment: its calibrator if they are the same column of another cohort, and otherwise one fitted by the same plan.
Evidence measureForComparison(const CohortPtr& other, const Evidence& current, std::optional<CalibratorPlan> plan,
                              Progress& progress);

/// Prices both under the same bins, costs, rule and capacity, and by group if both have the terms' groups. Takes a pass
/// over the rows, so it is for a worker.
ModelComparison compare(const EvidencePtr& current, const ResolvedTerms& resolved, const EvidencePtr& other,
                        Instant now, Progress& progress);

} // namespace calibrant
