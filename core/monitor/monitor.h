#pragma once

#include "monitor/audit_sample.h"
#include "study/analysis.h"

namespace calibrant {

/// What became of some of the log's cases.
struct LiveSlice {
    std::string name;
    double decisions = 0;
    double held = 0;
    std::map<Reason, double> heldBy;
    /// Cases given an action that is named "abstain".
    double abstentions = 0;
    double overrides = 0;
    /// Cases given the action that capacity limits, and turned away from it.
    double givenSlots = 0;
    double turnedAway = 0;
    /// Of its own batches for a period, and of all batches otherwise. Undefined without a capacity.
    double slotCount = kUndefined;
    /// Of the decided cases.
    double mature = 0;
    double unlabelled = 0;
    double labelledCost = 0;
    /// Of the fair sample: outcomes against forecasts, and what the policy's actions cost.
    Sums fair;
    double squaredError = 0;
    CostSample policyCost;
    /// What the signed evidence led one to expect.
    double promisedCost = kUndefined;
    double promisedShare = kUndefined;

    [[nodiscard]] double immature() const { return decisions - held - mature; }
    [[nodiscard]] double capacityUse() const { return slotCount > 0 ? givenSlots / slotCount : kUndefined; }
    [[nodiscard]] double brier() const { return fair.rows > 0 ? squaredError / fair.rows : kUndefined; }
    /// Of the actions really taken, with held cases whose outcome is final. Undefined if a mature case has no outcome.
    [[nodiscard]] double realizedCost() const { return unlabelled > 0 ? kUndefined : labelledCost; }
};

/// Of holds by their reason, which must not be empty.
inline Reason commonestOf(const std::map<Reason, double>& heldBy) {
    return std::ranges::max_element(heldBy, {}, [](const auto& entry) { return entry.second; })->first;
}

struct Alert {
    enum class Kind : std::uint8_t { Bias, SelectiveLabels, Coverage, Saturated, Expiring, Drift, Outage, NotJoined };
    Kind kind = Kind::Bias;
    /// With the next step.
    std::string message;
};
inline constexpr Names<Alert::Kind, 8> kAlertNames{
    {"bias", "selective-labels", "coverage", "saturated", "expiring", "drift", "outage", "not-joined"}};

/// A live policy as of one moment.
struct Monitoring {
    Basis basis = Basis::None;
    LiveSlice whole;
    /// Days, weeks or months, by the log's span, each with its first day.
    std::vector<LiveSlice> periods;
    std::vector<Day> periodStarts;
    std::vector<LiveSlice> groups;
    /// The contract's actions, and then the held cases.
    std::vector<LiveSlice> actions;
    std::vector<LiveSlice> bins;
    /// Cases that have a probability, whether or not it is in a bin.
    double scored = 0;
    /// Of the whole log. See Drift.
    double movedShare = kUndefined;
    double stabilityIndex = kUndefined;
    /// When the first and the last of the immature cases become final.
    std::optional<DateRange> outcomesDue;
    /// From the audit sample alone, if it is complete.
    std::optional<CostSample> estimate;
    /// The fair sample under the signed bins and thresholds.
    std::optional<Report> calibration;
    std::vector<Alert> alerts;
};

Monitoring monitor(const LiveLog& log, Instant at, Progress& progress);

} // namespace calibrant
