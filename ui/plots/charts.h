#pragma once

#include "plots/chart_plot.h"
#include "policy/calibrator.h"
#include "policy/terms.h"
#include "stats/curves.h"

/// The plots that take no input. `logFloor` is 0 for linear scales.
namespace calibrant::charts {

Picture blank(const QString& why);

/// The axes and diagonal of a reliability diagram, to which dots and lines are added.
Picture diagram(double logFloor);
/// Each bin's point and interval, shaped by its status.
Dots binDots(const QString& name, const std::vector<Bin>& bins);
/// The same in one shape, to lay over another.
Dots binDots(const QString& name, const std::vector<Bin>& bins, Marker marker, Tone tone);

Picture corp(const Population& population, const std::vector<BandPoint>& band, const std::vector<Bin>& bins,
             double logFloor);
Picture roc(const std::vector<Cut>& cuts, const Sums& all);
Picture precisionRecall(const std::vector<Cut>& cuts, const Sums& all);

/// Of the entries in `span`, along `axis`: as shares of each outcome's own rows, or else as counts.
Picture scoresByOutcome(const Tally& tally, Span span, const Axis& axis, bool asShares);

Picture calibratorMap(const Calibrator& calibrator, double logFloor);

std::vector<Guide> thresholdGuides(const std::vector<double>& thresholds, const QString& name = "Threshold");

} // namespace calibrant::charts
