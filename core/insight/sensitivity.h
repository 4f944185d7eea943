#pragma once

#include "stats/curves.h"
#include "study/analysis.h"

namespace calibrant {

/// "What if my costs are wrong?", for two actions and one table for all. The cost of an error here is what it adds
/// to the right action for that outcome: fp − tn, and fn − tp.
struct Sensitivity {
    double falsePositive = 0;
    double falseNegative = 0;
    /// From the least to the most that each may be, within the costs' ranges. Undefined without ranges.
    Interval falsePositiveRange;
    Interval falseNegativeRange;
    /// The ratios of the second to the first at which the present actions cost within 1% of the best. Undefined if
    /// none.
    Interval ratios;

    /// The threshold whose worst avoidable cost over the costs' ranges is least. Undefined without ranges.
    double minimaxThreshold = kUndefined;
    double minimaxAvoidable = kUndefined;

    /// The present actions, and each corner of the ROC hull, as the weights of their false positives and negatives.
    CurvePoint errors;
    std::vector<CurvePoint> hullErrors;

    /// The cost of the errors that another threshold would avoid, as a share of the least possible.
    [[nodiscard]] double avoidableShare(double falsePositiveCost, double falseNegativeCost) const;
};

/// Nothing unless the terms have two actions, each the cheaper for one outcome, and no groups.
std::optional<Sensitivity> sensitivityOf(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report);

struct NetBenefit {
    double threshold = 0;
    double model = 0;
    double actingOnAll = 0;
};
/// Vickers and Elkin (2006), over all rows. Acting on none is 0.
std::vector<NetBenefit> decisionCurve(const Tally& tally, const std::vector<double>& thresholds);

struct RateShift {
    double eventRate = 0;
    double costPerCase = 0;
    /// With the threshold that would then be cheapest.
    double leastCostPerCase = 0;
};
/// From a quarter of the present odds to four times them, with each outcome's scores as they are.
std::vector<RateShift> eventRateCurve(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report);

} // namespace calibrant
