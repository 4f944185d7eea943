#include "plots/cost_plot.h"

#include "base/format.h"
#include "document/qt_text.h"
#include "plots/charts.h"
#include "plots/cost_charts.h"
#include "policy/cutoffs.h"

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

void CostPlot::display(const std::shared_ptr<const Evidence>& evidence, const Analysis& analysis, double logFloor) {
    const Axis axis = probabilityAxis("Threshold", logFloor);
    if (evidence != evidence_.lock() || axis != axis_ || analysis.terms->edges != analysis_.terms->edges ||
        analysis.terms->heldBins != analysis_.terms->heldBins || analysis.terms->numeric != analysis_.terms->numeric) {
        steps_ = curveSteps(Partition(evidence->whole, *analysis.terms), axis.grid(kCurveSteps));
    }
    evidence_ = evidence;
    axis_ = axis;
    analysis_ = analysis;
    Chart chart{axis, {"Total cost"}};
    if (const ResolvedPolicy* policy = curvedPolicy()) {
        const Bill bill = analysis.report.bill(*policy);
        for (std::size_t cut = 0; cut < analysis.report.cutoffs.size(); ++cut) {
            const Series line{"Total cost", {}, Tone::Accent, cut % 2 == 0 ? Qt::SolidLine : Qt::DashLine};
            chart.series.push_back(charts::costLine(line, costCurveOf(steps_, *policy, analysis.report, cut), axis));
        }
        // Where a limit leaves little of the curve, the two marks must still be in the picture.
        std::vector<Series> shown = chart.series;
        shown.push_back({{}, {{0, bill.total()}, {0, bill.minimumTotal}}});
        chart.y = axisFor("Total cost", shown, axis.logarithmic);
        if (const double least = bill.minimumTotal;
            policy->capacity && !chart.y.logarithmic && least > chart.y.high / 2) {
            // What is left of the curve would be a flat stroke along the top.
            chart.y.low = least - (chart.y.high - least) / 3;
        }
    }
    setChart(std::move(chart));
}

void CostPlot::paintMinimum(Canvas& canvas, const Bill& bill) const {
    const Pane& pane = canvas.main;
    const Report& report = analysis_.report;
    const QPointF current = pixelOf(pane, {report.cutoffs[0], bill.total()});
    const QPointF best = pixelOf(pane, {report.minimum.thresholds[0], bill.minimumTotal});
    const double avoidable = bill.avoidable();
    canvas.line(best, {current.x(), best.y()}, theme().good, 1, Qt::DotLine);
    canvas.line(current, {current.x(), best.y()}, theme().bad, 4);
    canvas.marker(best, Marker::Square, theme().good);
    canvas.marker(current, Marker::Disc, theme().threshold);
    canvas.note({best.x() - 12, best.y() + 15}, true, "Minimum " + qs(format::amount(bill.minimumTotal)), theme().good,
                true);
    if (avoidable > 0) {
        canvas.note({current.x(), std::min((current.y() + best.y()) / 2, best.y() - 14)}, current.x() >= best.x(),
                    qs(format::amount(avoidable)) + " avoidable", theme().bad, true);
    }
}

void CostPlot::paintMarks(Canvas& canvas) const {
    const ResolvedPolicy* policy = curvedPolicy();
    if (policy == nullptr) {
        return;
    }
    std::vector<Guide> guides = charts::thresholdGuides(analysis_.report.cutoffs);
    for (const double threshold :
         policy->rule.followsCosts() ? std::vector<double>() : costModelCutoffs(*policy, analysis_.report)) {
        guides.push_back({threshold, "Cost model " + shown(threshold), Tone::Muted, Qt::DashLine});
    }
    paintGuides(canvas, guides);
    paintMinimum(canvas, analysis_.report.bill(*policy));
}

QString CostPlot::describe(QPointF pixel) const {
    const ResolvedPolicy* policy = curvedPolicy();
    const Pane pane = mainPane();
    if (policy == nullptr || policy->costs.actions.size() != 2 || !pane.rect.contains(pixel)) {
        return {};
    }
    const double threshold = probabilityAt(pixel);
    const std::vector<CostStep> curve = costCurveOf(steps_, *policy, analysis_.report, 0);
    const auto step =
        std::ranges::find_if(curve, [&](const CostStep& each) { return within(threshold, each.from, each.to); });
    return "Near threshold " + shown(threshold) + '\n' +
           qs(step == curve.end()
                  ? "More cases than the limit allows"
                  : format::counted(step->rowsAbove, "case") + " acted on, total cost " + format::amount(step->cost)) +
           "\nDrag to move the threshold.";
}

std::optional<int> CostPlot::handleAt(QPointF pixel) const {
    return mainPane().rect.adjusted(-7, 0, 7, 0).contains(pixel) ? nearest(analysis_.report.cutoffs, pixel, kInfinity)
                                                                 : std::nullopt;
}

void CostPlot::dragTo(int handle, QPointF pixel) {
    Q_EMIT thresholdDragged(handle, probabilityAt(pixel));
}

void CostPlot::step(int direction) {
    if (const auto& thresholds = analysis_.report.cutoffs; !thresholds.empty()) {
        const double share =
            std::clamp(std::clamp(axis_.shareOf(thresholds[0]), 0.0, 1.0) + 0.01 * direction, 0.0, 1.0);
        Q_EMIT thresholdDragged(0, roundedProbability(axis_.valueAt(share), axis_.logarithmic));
    }
}

} // namespace calibrant
