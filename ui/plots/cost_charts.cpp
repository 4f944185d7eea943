#include "plots/cost_charts.h"

#include "document/qt_text.h"
#include "stats/partition.h"

namespace calibrant::charts {
namespace {

Picture withLines(const Axis& x, const QString& yLabel, std::vector<Series> lines) {
    const Axis y = axisFor(yLabel, lines);
    return {{x, y, std::nullopt, std::move(lines)}};
}

} // namespace

Series nthLine(const QString& name, std::size_t index) {
    constexpr std::array tones{Tone::Accent, Tone::Good, Tone::Bad, Tone::Plain, Tone::Muted};
    constexpr std::array styles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
    return {name, {}, tones.at(index % tones.size()), styles.at(index % styles.size())};
}

Picture expectedCosts(const CostTable& costs, double logFloor) {
    const Axis x = probabilityAxis("Probability of the event", logFloor);
    std::vector<Series> lines;
    for (const Action& action : costs.actions) {
        Series& line = lines.emplace_back(nthLine(qs(action.name), lines.size()));
        for (const double p : x.grid(logFloor > 0 ? 80 : 1)) {
            line.points.append({p, action.price.expected(p)});
        }
    }
    const Axis y = axisFor("Expected cost", lines, logFloor > 0);
    Picture picture{{x, y, std::nullopt, lines}};
    // One very dear action would flatten the crossings, which are the point.
    double highest = 0;
    for (const double p : x.grid(80)) {
        highest = std::max(highest, std::ranges::min(costs.actions, {}, [p](const Action& each) {
                                        return each.price.expected(p);
                                    }).price.expected(p));
    }
    if (highest > 0) {
        picture.chart.y = {"Expected cost", y.logarithmic ? 0 : y.low, std::min(y.high, 3 * highest)};
    }
    return picture;
}

Series costLine(Series line, const std::vector<CostStep>& curve, const Axis& axis, double unit) {
    // Among many distinct scores a step is too small to see, and one point of it draws the same line.
    const bool isSmooth = curve.size() > 100;
    for (const CostStep& step : curve) {
        line.points.append({step.from, step.cost / unit});
        if (!isSmooth || &step == &curve.back() || axis.shareOf(step.to) - axis.shareOf(step.from) > 0.006) {
            line.points.append({step.to, step.cost / unit});
        }
    }
    return line;
}

Series costCurve(Series line, const Evidence& evidence, const ResolvedPolicy& policy, const Report& report,
                 const Axis& axis, double unit) {
    const std::vector<CurveStep> steps = curveSteps(Partition(evidence.whole, policy), axis.grid(200));
    return costLine(std::move(line), costCurveOf(steps, policy, report, 0), axis, unit);
}

Picture avoidableMap(const Sensitivity& sensitivity) {
    constexpr int cells = 60;
    constexpr std::array limits{0.01, 0.1, 0.5};
    const auto around = [](const QString& label, double cost) { return Axis{label, cost / 10, cost * 10, true}; };
    Picture picture{{around("Cost of a false positive", sensitivity.falsePositive),
                     around("Cost of a false negative", sensitivity.falseNegative)}};
    picture.regions = {{"Under 1%", Tone::Good, 0.45},
                       {"1–10%", Tone::Muted, 0.16},
                       {"10–50%", Tone::Bad, 0.18},
                       {"Over 50%", Tone::Bad, 0.42}};
    const std::vector<double> xs = picture.chart.x.grid(cells);
    const std::vector<double> ys = picture.chart.y.grid(cells);
    // The share depends only on the ratio of the two costs, and so is the same along each diagonal.
    for (int diagonal = 1 - cells; diagonal < cells; ++diagonal) {
        const int firstColumn = std::max(0, -diagonal);
        const double share = sensitivity.avoidableShare(xs[firstColumn], ys[firstColumn + diagonal]);
        Region& region = picture.regions[std::ranges::lower_bound(limits, share) - limits.begin()];
        for (int column = firstColumn; column < cells && column + diagonal < cells; ++column) {
            region.cells.emplace_back(QPointF(xs[column], ys[column + diagonal]),
                                      QPointF(xs[column + 1], ys[column + diagonal + 1]));
        }
    }
    if (const Interval& x = sensitivity.falsePositiveRange; !std::isnan(x.low)) {
        const Interval& y = sensitivity.falseNegativeRange;
        picture.chart.series.push_back(
            {{},
             {{x.low, y.low}, {x.high, y.low}, {x.high, y.high}, {x.low, y.high}, {x.low, y.low}},
             Tone::Plain,
             Qt::DashLine,
             1});
    }
    picture.dots.push_back({{},
                            {{{sensitivity.falsePositive, sensitivity.falseNegative},
                              Marker::Disc,
                              Tone::Plain,
                              kUndefined,
                              kUndefined,
                              "Your costs"}}});
    return picture;
}

Picture decisionCurve(const Tally& tally, double logFloor) {
    const Axis x = probabilityAxis("Threshold", logFloor);
    std::vector<double> thresholds = x.grid(200);
    thresholds.pop_back();
    std::vector lines{nthLine("Model", 0), nthLine("Act on all", 1),
                      Series{"On none", {{logFloor, 0}, {1, 0}}, Tone::Muted, Qt::DotLine}};
    const double rate = std::max(tally.total().eventRate(), 1e-9);
    for (const NetBenefit& point : calibrant::decisionCurve(tally, thresholds)) {
        lines[0].points.append({point.threshold, point.model});
        lines[1].points.append({point.threshold, point.actingOnAll});
    }
    return {{x, {"Net benefit", -0.2 * rate, 1.2 * rate}, std::nullopt, lines}};
}

Picture eventRate(const std::vector<RateShift>& curve) {
    std::vector lines{nthLine("As now", 0), nthLine("Threshold moved", 1)};
    for (const RateShift& point : curve) {
        lines[0].points.append({point.eventRate, point.costPerCase});
        lines[1].points.append({point.eventRate, point.leastCostPerCase});
    }
    return withLines(axisOver("Event rate", {curve.front().eventRate, curve.back().eventRate}), "Cost per case", lines);
}

Picture bestThresholds(const SamplingNoise& noise, double logFloor) {
    const Axis x = probabilityAxis("The cheapest threshold of a resampled cohort", logFloor);
    const std::vector<double>& draws = noise.bestThresholdDraws;
    const std::vector<double> edges = x.grid(100);
    Series steps{"Resampled cohorts", {}};
    for (std::size_t i = 0; !draws.empty() && i + 1 < edges.size(); ++i) {
        const auto from = i == 0 ? draws.begin() : std::ranges::lower_bound(draws, edges[i]);
        const auto to = i + 2 == edges.size() ? draws.end() : std::ranges::lower_bound(draws, edges[i + 1]);
        const double share = static_cast<double>(to - from) / static_cast<double>(draws.size());
        steps.points << QPointF(edges[i], share) << QPointF(edges[i + 1], share);
    }
    return withLines(x, "Share of resamples", {steps});
}

} // namespace calibrant::charts
