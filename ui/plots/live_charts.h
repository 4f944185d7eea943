#pragma once

#include "monitor/monitor.h"
#include "plots/chart_plot.h"

/// The plots of a live policy, each against what was signed.
namespace calibrant::charts {

Picture liveDiagram(const Contract& contract, const Monitoring& result, double logFloor);
Picture costTrend(const Monitoring& result);
Picture rateTrend(const Monitoring& result);
Picture scoreDrift(const Monitoring& result);

} // namespace calibrant::charts
