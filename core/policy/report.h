#pragma once

#include "policy/metrics.h"
#include "policy/resolved.h"
#include "policy/slices.h"
#include "policy/weighting.h"

namespace calibrant {

/// The first key that more than one row has.
struct Repeat {
    std::vector<std::string> columns;
    /// One for each column.
    std::vector<std::string> values;
    /// The first few.
    std::vector<std::uint32_t> lines;
};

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
    /// These two are only for showing. They name a case or a person, so no contract has them.
    std::optional<Repeat> firstRepeatedId;
    std::optional<Repeat> firstRepeatedEntity;
};

/// The cheapest way to cut the cohort within any capacity, which only the rows can tell.
struct CohortMinimum {
    /// Each is the lowest score above its cut, and infinite where there is none.
    std::vector<double> thresholds;
    std::vector<Sums> actions;
};

/// A capacity, projected on the rows.
struct Allocation {
    std::vector<Sums> actions;
    /// The saving of the first case that finds no slot, and so what one more slot is worth. 0 if there is room for all.
    double slotValue = 0;
    /// The share that finds a slot among the cases with just that saving.
    double marginalShare = 0;
    /// The lowest score that gets the action. Infinite if none does.
    double cutoff = kInfinity;
    double turnedAway = 0;

    /// Whether the limit changes anything.
    [[nodiscard]] bool binds() const { return turnedAway > 0; }
};

/// The costs, within their ranges, at which the present actions lose most against the best threshold.
struct WorstCase {
    std::vector<Price> prices;
    double avoidableCost = 0;
    double totalCost = 0;
};

/// What each action's events and non-events cost in all, and the held rows.
struct Bill {
    std::vector<Price> actions;
    double held = 0;
    /// These two are within any capacity.
    double costModelTotal = 0;
    double minimumTotal = 0;
    /// The rule, and the cost model, were there no capacity.
    double unlimitedTotal = 0;
    double unlimitedCostModelTotal = 0;

    [[nodiscard]] double total() const;
    /// What the cohort minimum would save.
    [[nodiscard]] double avoidable() const { return exceeds(total(), minimumTotal) ? total() - minimumTotal : 0; }
    /// What a capacity adds.
    [[nodiscard]] double limitCost() const { return total() - unlimitedTotal; }
    Bill& operator+=(const Bill& other);
};

/// The measured figures of one cohort, or one group, under resolved terms. The gates, the bins' statuses and the
/// costs follow from these alone, which is how a verifier rechecks them without the rows.
struct Report {
    /// How many groups are judged side by side, this one included. The more there are, the more evidence it takes to
    /// call
    /// one wrong.
    double peers = 1;
    Sums all;
    Weighting weighting;
    Metrics metrics;
    RowChecks checks;
    /// Empty for raw scores with no calibrator.
    std::vector<Bin> bins;
    Sums held;
    /// The rows not held, by fixed band and by the action that they get. With no threshold there is one range.
    std::vector<Bin> bands;
    std::vector<Sums> ranges;
    /// These three are set where the terms have costs. The cells are the rows not held, in order of score, between the
    /// cuts
    /// against which regret is measured. They have only weights and squared weights, since some are a single row.
    std::vector<Sums> cells;
    std::vector<Sums> costModelRanges;
    CohortMinimum minimum;

    /// Where the terms have a capacity: how the rule, and how the cost model, would fill it.
    std::optional<Allocation> allocation;
    std::optional<Allocation> costModelAllocation;
    /// The probabilities at which the priced policy changes action: the rule's thresholds, but for where a capacity
    /// moves them. Empty where each group has its own.
    std::vector<double> cutoffs;
    std::optional<WorstCase> worstCase;
    /// Absent unless the cohort's other columns were searched.
    std::optional<SliceFindings> slices;

    /// Where the terms have groups: each member in the order of their names, and the rows of all other groups. The
    /// rows by action above are then the members' together.
    std::vector<Report> members;
    Sums otherGroups;

    /// The rows by the action that they get, within any capacity. The gates read `ranges`, which know of none.
    [[nodiscard]] const std::vector<Sums>& actions() const { return allocation ? allocation->actions : ranges; }
    [[nodiscard]] Sums decided() const;
    /// Of the bins that are not held, which is what the gate judges.
    [[nodiscard]] double largestOpenGap() const;
    /// As ResolvedPolicy::parts(), and in their order.
    [[nodiscard]] std::span<const Report> parts() const {
        return members.empty() ? std::span(this, 1) : std::span(members);
    }

    /// By the policy's costs, and each member's rows by its own. The policy must have the report's actions and groups.
    [[nodiscard]] Bill bill(const ResolvedPolicy& policy) const;
    /// Of these rows by action, and the held ones, by one table.
    [[nodiscard]] double costOf(const std::vector<Sums>& byAction, const CostTable& costs) const;

    /// The bins and bands are then of the members' rows that are not held. A bin that every member holds has all of
    /// theirs.
    void pool(std::vector<Report> memberReports, const Sums& others, const ResolvedPolicy& policy);

    /// Fills in the bins, with their intervals and statuses, and the two metrics that depend on them.
    void setBins(const std::vector<Sums>& sums, const EvaluationTerms& terms);
    void setBands(const std::vector<Sums>& sums, const Gates& gates);
};

} // namespace calibrant
