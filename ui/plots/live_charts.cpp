#include "plots/live_charts.h"

#include "document/qt_text.h"
#include "plots/charts.h"

namespace calibrant::charts {
namespace {

double daysIn(const Monitoring& result, std::size_t period) {
    return result.periodStarts[period].number - result.periodStarts[0].number;
}

/// A line of what was expected, and a point with its interval for what was seen in each period.
template <typename Expected, typename Seen>
Picture trend(const Monitoring& result, const QString& label, const QString& expectedName, const Expected& expected,
              const Seen& seen) {
    Series line{expectedName, {}, Tone::Muted, Qt::DashLine};
    Series extent;
    Dots dots{"Live", {}};
    for (std::size_t i = 0; i < result.periods.size(); ++i) {
        const LiveSlice& period = result.periods[i];
        const double x = daysIn(result, i);
        if (const double y = expected(period); std::isfinite(y)) {
            line.points.append({x, y});
        }
        if (const auto [y, interval] = seen(period); std::isfinite(y)) {
            dots.dots.push_back({{x, y}, Marker::Disc, Tone::Accent, interval.low, interval.high});
            extent.points << QPointF(x, interval.low) << QPointF(x, interval.high);
        }
    }
    const double span = std::max(1.0, result.periods.empty() ? 0 : daysIn(result, result.periods.size() - 1));
    const QString days = result.periods.empty() ? "Days" : "Days since " + qs(toText(result.periodStarts[0]));
    return {{{days, -0.04 * span, 1.04 * span}, axisFor(label, {line, extent}), std::nullopt, {line}}, {}, {dots}};
}

} // namespace

Picture liveDiagram(const Contract& contract, const Monitoring& result, double logFloor) {
    Picture picture = diagram(logFloor);
    picture.dots.push_back(binDots("Signed", contract.report.bins, Marker::Ring, Tone::Muted));
    if (result.calibration) {
        picture.dots.push_back(binDots("Live", result.calibration->bins, Marker::Disc, Tone::Accent));
    }
    return picture;
}

Picture costTrend(const Monitoring& result) {
    return trend(
        result, "Cost a case", "Promised", [](const LiveSlice& period) { return period.promisedCost; },
        [](const LiveSlice& period) { return std::pair(period.policyCost.mean(), period.policyCost.interval()); });
}

Picture rateTrend(const Monitoring& result) {
    return trend(
        result, "Event rate", "Predicted", [](const LiveSlice& period) { return period.fair.meanScore(); },
        [](const LiveSlice& period) {
            return std::pair(period.fair.eventRate(), period.fair.rows > 0
                                                          ? wilsonInterval(period.fair.eventRate(), period.fair.rows)
                                                          : Interval());
        });
}

Picture scoreDrift(const Monitoring& result) {
    Series promised{"Signed", {}, Tone::Muted, Qt::DashLine};
    Series live{"Live", {}};
    for (std::size_t i = 0; i < result.bins.size(); ++i) {
        for (const double x : {static_cast<double>(i) + 0.5, static_cast<double>(i) + 1.5}) {
            promised.points.append({x, result.bins[i].promisedShare});
            live.points.append({x, result.bins[i].decisions / std::max(1.0, result.scored)});
        }
    }
    return {{{"Signed bin, from the lowest", 0.5, static_cast<double>(result.bins.size()) + 0.5},
             axisFor("Share of cases", {promised, live}),
             std::nullopt,
             {promised, live}}};
}

} // namespace calibrant::charts
