#pragma once

#include "monitor/audit_sample.h"

namespace calibrant {

/// The counts of a day of the log, or of several together.
struct LiveDays {
    DateRange days;
    double decisions = 0;
    std::map<Reason, double> heldBy = {};
    /// The cases that have a probability, by signed bin and then those in no bin.
    std::vector<double> byBin = {};
    /// The decided cases, by the action that their score asks for whatever the capacity.
    std::vector<double> byAction = {};
    double labelled = 0;
    /// The mature decisions whose outcome has to be collected, and those of them that have it.
    double due = 0;
    double dueLabelled = 0;
    /// Records that were left out because their id has other records that disagree.
    double disputed = 0;

    [[nodiscard]] double held() const;
    [[nodiscard]] double scored() const;
    LiveDays& operator+=(const LiveDays& other);
};

/// The stretches of a log that are each judged, so that a long good past cannot hide a bad yesterday.
struct LogWindows {
    static constexpr int kRecentDays = 14;

    LiveDays whole;
    /// Each of the recent days, and the last 3, 7 and 14 together. All of them are shorter than the log.
    std::vector<LiveDays> recent;
    /// The same, counted back from the last day on which outcomes are due.
    std::vector<LiveDays> lastDue;

    LogWindows(const LiveLog& log, Instant at);
};

} // namespace calibrant
