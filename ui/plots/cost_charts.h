#pragma once

#include "insight/cost_curve.h"
#include "insight/sampling_noise.h"
#include "insight/sensitivity.h"
#include "plots/chart_plot.h"

/// The policy owner's plots that take no input.
namespace calibrant::charts {

/// Lines that can be told apart without their colour.
Series nthLine(const QString& name, std::size_t index);

Picture expectedCosts(const CostTable& costs, double logFloor);

Series costLine(Series line, const std::vector<CostStep>& curve, const Axis& axis, double unit = 1);

/// The cost, divided by `unit`, as the first threshold moves and any others stay. The terms must have no groups.
Series costCurve(Series line, const Evidence& evidence, const ResolvedPolicy& policy, const Report& report,
                 const Axis& axis, double unit = 1);

Picture avoidableMap(const Sensitivity& sensitivity);
Picture decisionCurve(const Tally& tally, double logFloor);
Picture eventRate(const std::vector<RateShift>& curve);
Picture bestThresholds(const SamplingNoise& noise, double logFloor);

} // namespace calibrant::charts
