#include "plots/chart_plot.h"

#include "base/format.h"
#include "document/qt_text.h"

namespace calibrant {

void ChartPlot::display(Picture picture) {
    picture_ = std::move(picture);
    setChart(picture_.chart, true);
}

void ChartPlot::setMarks(std::vector<Guide> guides, std::vector<Dot> dots) {
    guides_ = std::move(guides);
    marks_ = std::move(dots);
    redrawMarks();
}

void ChartPlot::paintDot(Canvas& canvas, const Dot& dot) const {
    if (std::isnan(dot.at.x()) || std::isnan(dot.at.y())) {
        return;
    }
    const QPointF at = pixelOf(canvas.main, dot.at);
    if (!std::isnan(dot.low)) {
        canvas.line(pixelOf(canvas.main, {dot.at.x(), dot.low}), pixelOf(canvas.main, {dot.at.x(), dot.high}),
                    colorOf(dot.tone), 1.3);
    }
    canvas.marker(at, dot.marker, colorOf(dot.tone));
    if (!dot.note.isEmpty()) {
        canvas.note(at + QPointF(2, at.y() > canvas.main.rect.bottom() - 30 ? -16 : 12), true, dot.note,
                    colorOf(dot.tone), true);
    }
}

void ChartPlot::paintUnderlay(Canvas& canvas) const {
    for (const Region& region : picture_.regions) {
        for (const QRectF& cell : region.cells) {
            const QRectF pixels(canvas.main.at(cell.left(), cell.bottom()).toPoint(),
                                canvas.main.at(cell.right(), cell.top()).toPoint());
            canvas.fill(pixels & canvas.main.rect, translucent(colorOf(region.tone), region.opacity),
                        region.tone == Tone::Good ? Qt::Dense3Pattern : Qt::SolidPattern);
        }
    }
    for (const Band& band : picture_.bands) {
        canvas.band(band.below, band.above, translucent(colorOf(band.tone), 0.2));
    }
    for (const Dots& set : picture_.dots) {
        std::ranges::for_each(set.dots, [&](const Dot& dot) { paintDot(canvas, dot); });
    }
}

void ChartPlot::paintMarks(Canvas& canvas) const {
    paintGuides(canvas, guides_);
    std::ranges::for_each(marks_, [&](const Dot& dot) { paintDot(canvas, dot); });
}

std::vector<LegendEntry> ChartPlot::legend() const {
    std::vector<LegendEntry> entries;
    for (const Series& series : picture_.chart.series) {
        entries.push_back({series.name, colorOf(series.tone), Marker::None, Qt::NoBrush, series.style});
    }
    for (const Band& band : picture_.bands) {
        entries.push_back({band.name, translucent(colorOf(band.tone), 0.3), Marker::None, Qt::SolidPattern});
    }
    for (const Dots& set : picture_.dots) {
        entries.push_back({set.dots.empty() ? "" : set.name, colorOf(set.dots.empty() ? Tone::Plain : set.dots[0].tone),
                           set.dots.empty() ? Marker::None : set.dots[0].marker});
    }
    for (const Region& region : picture_.regions) {
        entries.push_back({region.name, translucent(colorOf(region.tone), std::max(0.15, region.opacity)), Marker::None,
                           region.tone == Tone::Good ? Qt::Dense3Pattern : Qt::SolidPattern});
    }
    std::erase_if(entries, [](const LegendEntry& entry) { return entry.name.isEmpty(); });
    return entries;
}

QString ChartPlot::describe(QPointF pixel) const {
    const Pane pane = mainPane();
    const auto shown = [](double value) { return qs(format::exact(format::significant(value, 3))); };
    return pane.rect.contains(pixel) ? pane.xAxis.label + ": " + shown(pane.xValueAt(pixel.x())) + '\n' +
                                           pane.yAxis.label + ": " + shown(pane.yValueAt(pixel.y()))
                                     : QString();
}

PlotNumbers ChartPlot::numbers() const {
    PlotNumbers table = PlotView::numbers();
    table.titles << "low" << "high";
    for (const Band& band : picture_.bands) {
        for (qsizetype i = 0; i < band.below.size(); ++i) {
            table.rows.push_back({band.name, {band.below[i].x(), kUndefined, band.below[i].y(), band.above[i].y()}});
        }
    }
    for (const Dots& set : picture_.dots) {
        for (const Dot& dot : set.dots) {
            table.rows.push_back({set.name, {dot.at.x(), dot.at.y(), dot.low, dot.high}});
        }
    }
    for (const Region& region : picture_.regions) {
        for (const QRectF& cell : region.cells) {
            table.rows.push_back({region.name, {cell.left(), cell.top()}});
        }
    }
    return table;
}

} // namespace calibrant
