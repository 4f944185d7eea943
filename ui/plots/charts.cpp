#include "plots/charts.h"

#include "base/format.h"
#include "document/qt_text.h"

namespace calibrant::charts {
namespace {

Series reference(const QString& name, QPointF from, QPointF to) {
    return {name, {from, to}, Tone::Muted, Qt::DashLine, 1};
}

} // namespace

Picture blank(const QString& why) {
    return {{{}, {}, std::nullopt, {}, why}};
}

Picture diagram(double logFloor) {
    Axis observed = probabilityAxis({}, logFloor);
    observed.label = "Observed rate";
    return {{probabilityAxis("Predicted probability", logFloor),
             observed,
             std::nullopt,
             {reference({}, {logFloor, logFloor}, {1, 1})}}};
}

Dots binDots(const QString& name, const std::vector<Bin>& bins) {
    Dots set{name, {}};
    for (const Bin& bin : bins) {
        if (const StatusLook look = lookOf(bin.status); bin.sums.rows > 0) {
            set.dots.push_back({{bin.sums.meanScore(), bin.sums.eventRate()},
                                look.marker,
                                bin.status == BinStatus::Ok ? Tone::Accent : look.tone,
                                bin.interval.low,
                                bin.interval.high});
        }
    }
    return set;
}

Dots binDots(const QString& name, const std::vector<Bin>& bins, Marker marker, Tone tone) {
    Dots set = binDots(name, bins);
    for (Dot& dot : set.dots) {
        dot.marker = marker;
        dot.tone = tone;
    }
    return set;
}

Picture corp(const Population& population, const std::vector<BandPoint>& band, const std::vector<Bin>& bins,
             double logFloor) {
    Picture picture = diagram(logFloor);
    Series& curve = picture.chart.series.emplace_back(Series{"Without bins", {}});
    for (const CurvePoint& point : corpCurve(population)) {
        curve.points.append({point.x, point.y});
    }
    Band& shade = picture.bands.emplace_back(Band{"90% band if calibrated", {}, {}});
    for (const BandPoint& point : band) {
        shade.below.append({point.score, point.low});
        shade.above.append({point.score, point.high});
    }
    picture.dots.push_back(binDots("Bins", bins, Marker::Ring, Tone::Muted));
    return picture;
}

Picture roc(const std::vector<Cut>& cuts, const Sums& all) {
    Series curve{"ROC", {{0, 0}}};
    for (std::size_t i = 0; all.events > 0 && all.nonEvents() > 0 && i < cuts.size(); ++i) {
        curve.points.append(
            {cuts[i].above.nonEventWeight / all.nonEventWeight, cuts[i].above.eventWeight / all.eventWeight});
    }
    return {{{"Non-events acted on"}, {"Events caught"}, std::nullopt, {curve, reference("Chance", {0, 0}, {1, 1})}}};
}

Picture precisionRecall(const std::vector<Cut>& cuts, const Sums& all) {
    Series curve{"Precision", {}};
    for (std::size_t i = 0; all.events > 0 && i < cuts.size(); ++i) {
        curve.points.append({cuts[i].above.eventWeight / all.eventWeight, cuts[i].above.eventRate()});
    }
    return {{{"Events caught (recall)"},
             {"Events among acted on"},
             std::nullopt,
             {curve, reference("Base rate", {0, all.eventRate()}, {1, all.eventRate()})}}};
}

Picture scoresByOutcome(const Tally& tally, Span span, const Axis& axis, bool asShares) {
    const std::vector<double> edges = axis.grid(asShares ? 40 : 20);
    const std::vector<Sums> bars = histogram(tally, span, edges);
    const Sums total = tally.sum(span);
    Picture picture{{axis, {asShares ? "Share of the outcome" : "Rows", 0, 0}}};
    for (const bool isEvent : {false, true}) {
        Series steps{isEvent ? "Events" : "Non-events",
                     {},
                     isEvent ? Tone::Accent : Tone::Muted,
                     isEvent ? Qt::SolidLine : Qt::DotLine,
                     1.6};
        const auto weightOf = [isEvent](const Sums& sums) { return isEvent ? sums.eventWeight : sums.nonEventWeight; };
        for (std::size_t i = 0; i < bars.size() && weightOf(total) > 0; ++i) {
            const double height =
                asShares ? weightOf(bars[i]) / weightOf(total) : (isEvent ? bars[i].events : bars[i].nonEvents());
            steps.points << QPointF(edges[i], height) << QPointF(edges[i + 1], height);
            picture.chart.y.high = std::max(picture.chart.y.high, 1.2 * height);
        }
        picture.chart.series.push_back(steps);
    }
    picture.chart.y.high = picture.chart.y.high > 0 ? picture.chart.y.high : 1;
    return picture;
}

Picture calibratorMap(const Calibrator& calibrator, double logFloor) {
    Picture picture = diagram(logFloor);
    picture.chart.x =
        calibrator.map.isRaw ? axisOver("Raw score", calibrator.seen) : probabilityAxis("Score", logFloor);
    picture.chart.y.label = "Probability";
    if (calibrator.map.isRaw) {
        picture.chart.series.clear();
    }
    Series& curve = picture.chart.series.emplace_back(Series{capitalized(qs(kMethodNames(calibrator.map.method))), {}});
    for (const double score : picture.chart.x.grid(300)) {
        curve.points.append({score, calibrator.map.apply(calibrator.map.isRaw ? score : std::min(score, 1.0))});
    }
    return picture;
}

std::vector<Guide> thresholdGuides(const std::vector<double>& thresholds, const QString& name) {
    std::vector<Guide> guides;
    guides.reserve(thresholds.size());
    for (const double threshold : thresholds) {
        guides.push_back({threshold, name + ' ' + qs(format::probability(std::clamp(threshold, 0.0, 1.0)))});
    }
    return guides;
}

} // namespace calibrant::charts
