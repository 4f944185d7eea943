#pragma once

#include "policy/metrics.h"
#include "policy/terms.h"

namespace calibrant {

/// What the rows say, beyond their scores and outcomes. A part is absent where the cohort has no such column.
struct RowChecks {
    /// Rows whose id, or entity, is that of an earlier row.
    std::optional<double> repeatedIds;
    std::optional<double> repeatedEntities;
    std::optional<DateRange> dates;
    double outsideWindow = 0;
    double belowResolution = 0;
    /// These two are set where a calibrator was fitted here.
    std::string calibratorId;
    std::optional<double> sharedWithFit;
};

/// The cheapest way to cut the cohort, which only the rows can tell.
struct CohortMinimum {
    /// Each is the lowest score above its cut, and infinite where there is none.
    std::vector<double> thresholds;
    std::vector<Sums> actions;
};

/// The measured figures of one cohort, or one group, under resolved terms. The gates, the bins' statuses and the
/// costs follow from these alone, which is how a verifier rechecks them without the rows.
struct Report {
    Sums all;
    WeightSpread spread;
    Metrics metrics;
    RowChecks checks;
    /// Empty for raw scores with no calibrator.
    std::vector<Bin> bins;
    Sums held;
    /// The rows not held, by tenth of [0, 1] and by the action that they get. With no threshold there is one range.
    std::array<Sums, 10> tenths;
    std::vector<Sums> ranges;
    /// These two are set where the terms have costs.
    std::vector<Sums> costModelRanges;
    CohortMinimum minimum;

    [[nodiscard]] Sums decided() const;
    [[nodiscard]] double costOf(const std::vector<Sums>& actions, const CostTable& costs) const;
    [[nodiscard]] double totalCost(const CostTable& costs) const { return costOf(ranges, costs); }
    [[nodiscard]] double minimumCost(const CostTable& costs) const { return costOf(minimum.actions, costs); }
    [[nodiscard]] double avoidableCost(const CostTable& costs) const;

    /// Fills in the bins, with their intervals and statuses, and the two metrics that depend on them.
    void setBins(const std::vector<Sums>& sums, const Terms& resolved);
};

} // namespace calibrant
