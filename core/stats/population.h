#pragma once

#include "base/progress.h"
#include "cohort/grouping.h"
#include "policy/metrics.h"
#include "policy/weighting.h"
#include "stats/hull.h"
#include <memory>
#include <mutex>

namespace calibrant {

/// The last result of Partition::cells(). It depends only on which rows are held, and a slider asks for it with every
/// frame, for each of a policy's groups.
struct RememberedCells {
    std::mutex mutex;
    std::vector<Span> open;
    std::vector<Sums> cells;
};

/// A cohort or one of its groups, with all that can be known of it before there are terms.
struct Population {
    std::string name;
    Tally tally;
    Hull hull;
    Weighting weighting;
    /// All but the two that depend on bins.
    Metrics metrics;
    /// Null until it is measured.
    std::shared_ptr<RememberedCells> remembered = {};
};

Tally tallyOf(const Cohort& cohort, Progress& progress);

/// One for each group that has rows, in the byte order of their names, with only its name and tally filled in.
std::vector<Population> groupsOf(const Cohort& cohort, const Grouping& grouping, Progress& progress);

/// Fills in the rest from the tally.
void measurePopulation(Population& population, bool hasProbabilities, Progress& progress);

} // namespace calibrant
