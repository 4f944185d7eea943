#pragma once

#include "base/json.h"
#include "contract/summary.h"
#include "monitor/monitor.h"
#include "monitor/shadow_run.h"

/// What the window and the command line both say of a live policy.
namespace calibrant {

Json monitorJson(const LiveLog& log, const Monitoring& result, const std::optional<Shadow>& shadow);

std::vector<SummaryLine> summarize(const LiveLog& log, const Monitoring& result, const std::optional<Shadow>& shadow);

struct SliceColumn {
    std::string title;
    std::string explanation;
    std::function<double(const LiveSlice&)> figure;
    std::string (*spell)(double);
    /// Whether a figure of 0 is worth a column.
    bool showsZero = false;
    /// More about one slice's figure, a line for each part.
    std::string (*detail)(const LiveSlice&) = nullptr;
};

/// Those that have something to say of these slices.
std::vector<SliceColumn> columnsFor(const std::vector<LiveSlice>& slices);

} // namespace calibrant
