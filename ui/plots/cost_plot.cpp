#include "plots/cost_plot.h"

#include "base/format.h"
#include "document/edits.h"
#include "document/qt_text.h"

namespace calibrant {
namespace {

constexpr int kCurveSteps = 400;

QString shown(double threshold) {
    return qs(format::probability(std::clamp(threshold, 0.0, 1.0)));
}

} // namespace

CostPlot::CostPlot() : PlotView("Total cost by threshold") {
    setAccessibleDescription("The left and right keys move the threshold.");
}

double CostPlot::costAt(const CurveStep& step, std::size_t cut, const CostTable& costs) const {
    // As if the two actions at this cut shared all the rows, corrected for the rows that other actions take.
    const Report& report = analysis_.report;
    double cost = costs.holdPrice().of(report.held) + costs.actions[cut].price.of(step.below) +
                  costs.actions[cut + 1].price.of(step.above);
    for (std::size_t i = 0; i < costs.actions.size(); ++i) {
        cost += costs.actions[i].price.of(report.ranges[i]) -
                costs.actions[std::clamp(i, cut, cut + 1)].price.of(report.ranges[i]);
    }
    return cost;
}

Series CostPlot::curveOf(std::size_t cut, const CostTable& costs) const {
    const std::vector<double>& thresholds = analysis_.terms.rule.thresholds;
    const double from = cut == 0 ? 0 : std::max(0.0, thresholds[cut - 1]);
    const double to = cut + 1 == thresholds.size() ? 1 : std::min(1.0, thresholds[cut + 1]);
    // With many distinct scores the steps are too small to see, and one point of each draws the same line.
    const bool isSmooth = steps_.size() > kCurveSteps / 2;
    Series curve{"Total cost", {}, Tone::Accent, cut % 2 == 0 ? Qt::SolidLine : Qt::DashLine};
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const double start = std::max(from, steps_[i].score);
        const double end = std::min(to, i + 1 < steps_.size() ? steps_[i + 1].score : 1);
        if (start <= end) {
            curve.points.append({start, costAt(steps_[i], cut, costs)});
            if (!isSmooth || end == to || axis_.shareOf(end) - axis_.shareOf(start) > 2.0 / kCurveSteps) {
                curve.points.append({end, curve.points.last().y()});
            }
        }
    }
    return curve;
}

void CostPlot::display(const std::shared_ptr<const Evidence>& evidence, const Analysis& analysis, double logFloor) {
    const Axis axis = probabilityAxis("Threshold", logFloor);
    if (evidence != evidence_.lock() || axis != axis_ || analysis.terms.bins != analysis_.terms.bins ||
        analysis.terms.heldBins != analysis_.terms.heldBins) {
        steps_ = curveSteps(Partition(evidence->whole, analysis.terms), axis.grid(kCurveSteps));
    }
    evidence_ = evidence;
    axis_ = axis;
    analysis_ = analysis;
    analysis_.terms = shownTerms(analysis);
    Chart chart{axis, {"Total cost"}};
    if (analysis.terms.groups) {
        analysis_.terms.costs.reset();
    }
    if (const auto& costs = analysis_.terms.costs) {
        for (std::size_t cut = 0; cut + 1 < costs->actions.size(); ++cut) {
            chart.series.push_back(curveOf(cut, *costs));
        }
        chart.y = axisFor("Total cost", chart.series, axis.logarithmic);
    }
    setChart(std::move(chart));
}

void CostPlot::paintMinimum(Canvas& canvas, const CostTable& costs) const {
    const Pane& pane = canvas.main;
    const Report& report = analysis_.report;
    const QPointF current = pixelOf(pane, {analysis_.terms.rule.thresholds[0], report.totalCost(costs)});
    const QPointF best = pixelOf(pane, {report.minimum.thresholds[0], report.minimumCost(costs)});
    const double avoidable = report.avoidableCost(costs);
    canvas.line(best, {current.x(), best.y()}, theme().good, 1, Qt::DotLine);
    canvas.line(current, {current.x(), best.y()}, theme().bad, 4);
    canvas.marker(best, Marker::Square, theme().good);
    canvas.marker(current, Marker::Disc, theme().threshold);
    canvas.note({best.x() - 12, best.y() + 15}, true, "Minimum " + qs(format::amount(report.minimumCost(costs))),
                theme().good, true);
    if (avoidable > 0) {
        canvas.note({current.x(), std::min((current.y() + best.y()) / 2, best.y() - 14)}, current.x() >= best.x(),
                    qs(format::amount(avoidable)) + " avoidable", theme().bad, true);
    }
}

void CostPlot::paintMarks(Canvas& canvas) const {
    const auto& costs = analysis_.terms.costs;
    if (!costs) {
        return;
    }
    const Pane& pane = canvas.main;
    const auto mark = [&](double threshold, const QColor& color, double width, Qt::PenStyle style) {
        const double x = pixelOf(pane, {threshold, 0}).x();
        canvas.line({x, pane.rect.top()}, {x, pane.rect.bottom()}, color, width, style);
        return QPointF(x, pane.rect.top());
    };
    const bool followsModel = analysis_.terms.rule.source == Source::CostModel;
    for (const double threshold : analysis_.terms.rule.thresholds) {
        canvas.note(mark(threshold, theme().threshold, 2, Qt::SolidLine), true, "Threshold " + shown(threshold),
                    theme().warning, true);
    }
    for (const double threshold : followsModel ? std::vector<double>() : costs->thresholds()) {
        canvas.note(mark(threshold, theme().muted, 1, Qt::DashLine), true, "Cost model " + shown(threshold),
                    theme().muted);
    }
    paintMinimum(canvas, *costs);
}

QString CostPlot::describe(QPointF pixel) const {
    const auto& costs = analysis_.terms.costs;
    const Pane pane = mainPane();
    if (!costs || costs->actions.size() != 2 || !pane.rect.contains(pixel)) {
        return {};
    }
    const double threshold = probabilityAt(pixel);
    const CurveStep& step = *(std::ranges::lower_bound(steps_, threshold, {}, &CurveStep::score) - 1);
    return "Near threshold " + shown(threshold) +
           qs("\n" + format::counted(step.above.rows, "case") + " acted on, total cost " +
              format::amount(costAt(step, 0, *costs))) +
           "\nDrag to move the threshold.";
}

std::optional<int> CostPlot::handleAt(QPointF pixel) const {
    return mainPane().rect.adjusted(-7, 0, 7, 0).contains(pixel)
               ? nearest(analysis_.terms.rule.thresholds, pixel, kInfinity)
               : std::nullopt;
}

void CostPlot::dragTo(int handle, QPointF pixel) {
    Q_EMIT thresholdDragged(handle, probabilityAt(pixel));
}

void CostPlot::step(int direction) {
    if (const auto& thresholds = analysis_.terms.rule.thresholds; !thresholds.empty()) {
        const double share =
            std::clamp(std::clamp(axis_.shareOf(thresholds[0]), 0.0, 1.0) + 0.01 * direction, 0.0, 1.0);
        Q_EMIT thresholdDragged(0, roundedProbability(axis_.valueAt(share), axis_.logarithmic));
    }
}

} // namespace calibrant
