#pragma once

#include "policy/report.h"

namespace calibrant {

/// How a policy treats a cohort or a group. To act is to give any action but the first. The shares are by weight, and
/// undefined without a threshold.
struct ActionRates {
    double actedRows = kUndefined;
    /// These two are of all rows.
    double heldShare = kUndefined;
    double actedShare = kUndefined;
    /// These two leave out the held rows.
    double falsePositiveRate = kUndefined;
    double falseNegativeRate = kUndefined;
};

ActionRates actionRatesOf(const Report& report);

/// One line of what a policy costs.
struct BillLine {
    std::string action;
    /// By the table for all.
    Price price;
    Sums cases;
    double cost = 0;
};

/// Each action, and last the held cases, as "hold".
std::vector<BillLine> billLinesOf(const ResolvedPolicy& policy, const Report& report);

/// What moving to the cohort minimum would change. Fewer are negative.
struct MoveToMinimum {
    double moreCases = 0;
    double moreEvents = 0;
};

MoveToMinimum moveToMinimumOf(const Report& report);

} // namespace calibrant
