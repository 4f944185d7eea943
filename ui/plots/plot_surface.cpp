#include "plots/plot_surface.h"

#include "base/format.h"
#include "document/qt_text.h"

#include <QApplication>
#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <qcustomplot.h>

namespace calibrant {
namespace {

QFont plotFont() {
    QFont font = QApplication::font();
    font.setPixelSize(QFontInfo(font).pixelSize() * 11 / 13);
    return font;
}

template <typename Base>
class Ticker final : public Base {
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*style*/, int /*precision*/) override {
        const double rounded = format::significant(tick, 6);
        return qs(std::abs(rounded) >= 1000 ? format::amount(rounded) : format::exact(rounded));
    }
};

/// Hands one layer's painting to the view.
class Sketch final : public QCPLayerable {
public:
    Sketch(QCustomPlot* plot, const QString& layer, const PlotSurface& surface, PlotSurface::Paint paint)
        : QCPLayerable(plot, layer), surface_(surface), paint_(std::move(paint)) {}

private:
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}
    void draw(QCPPainter* painter) override {
        painter->setFont(plotFont());
        Canvas canvas(*painter, surface_.mainPane(), surface_.lowerPane());
        paint_(canvas);
    }

    const PlotSurface& surface_;
    PlotSurface::Paint paint_;
};

void showAxis(QCPAxis* shown, const Axis& axis, int ticks) {
    QSharedPointer<QCPAxisTicker> ticker = QSharedPointer<Ticker<QCPAxisTicker>>::create();
    if (axis.logarithmic) {
        ticker = QSharedPointer<Ticker<QCPAxisTickerLog>>::create();
    }
    ticker->setTickCount(ticks);
    ticker->setTickStepStrategy(QCPAxisTicker::tssReadability);
    shown->setTicker(ticker);
    shown->setScaleType(axis.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    shown->setRange(axis.low, axis.high);
    shown->setLabel(axis.label);
    shown->setLabelFont(plotFont());
    shown->setTickLabelFont(plotFont());
    shown->setLabelColor(theme().muted);
    shown->setTickLabelColor(theme().muted);
    shown->setLabelPadding(3);
    shown->setPadding(1);
    shown->setTickLength(0);
    shown->setTickPen(Qt::NoPen);
    shown->setSubTicks(false);
    const bool isHorizontal = shown->orientation() == Qt::Horizontal;
    shown->setBasePen(isHorizontal ? QPen(theme().control) : QPen(Qt::NoPen));
    shown->grid()->setVisible(!isHorizontal);
    shown->grid()->setPen(QPen(translucent(theme().border, 0.7)));
    shown->grid()->setZeroLinePen(Qt::NoPen);
}

Axis axisOf(const QCPAxis* shown) {
    return {shown->label(), shown->range().lower, shown->range().upper, shown->scaleType() == QCPAxis::stLogarithmic};
}

Pane paneOf(const QCPAxisRect* pane) {
    return {pane->rect(), axisOf(pane->axis(QCPAxis::atBottom)), axisOf(pane->axis(QCPAxis::atLeft))};
}

} // namespace

PlotSurface::PlotSurface(QWidget* parent, const Paint& underlay, const Paint& marks) : plot_(new QCustomPlot(parent)) {
    plot_->setAttribute(Qt::WA_TransparentForMouseEvents);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->setPlottingHint(QCP::phFastPolylines);
    plot_->addLayer("underlay", plot_->layer("main"), QCustomPlot::limBelow);
    new Sketch(plot_, "underlay", *this, underlay);
    new Sketch(plot_, "overlay", *this, marks);
    QObject::connect(plot_, &QCustomPlot::afterReplot, plot_, [this] { redrawPending_ = false; });
}

Pane PlotSurface::mainPane() const {
    return paneOf(plot_->axisRect());
}

Pane PlotSurface::lowerPane() const {
    return lower_ != nullptr ? paneOf(lower_) : Pane{};
}

void PlotSurface::addLowerPane() {
    lower_ = new QCPAxisRect(plot_);
    QCPLayoutGrid* grid = plot_->plotLayout();
    grid->addElement(1, 0, lower_);
    grid->setRowStretchFactor(1, 0.36);
    grid->setRowSpacing(0);
    lower_->setMinimumSize(10, 48);
    auto* aligned = new QCPMarginGroup(plot_);
    for (QCPAxisRect* pane : plot_->axisRects()) {
        pane->setMarginGroup(QCP::msLeft | QCP::msRight, aligned);
    }
    for (QCPAxis* axis : lower_->axes()) {
        axis->grid()->setLayer("grid");
        axis->setLayer("axes");
    }
    lower_->setMinimumMargins({0, 8, 12, 0});
}

void PlotSurface::showSeries(const std::vector<Series>& series) {
    plot_->clearPlottables();
    for (const Series& line : series) {
        // A QCPGraph would reorder the points of a vertical step.
        auto* curve = new QCPCurve(plot_->xAxis, plot_->yAxis);
        const auto plottable = [](double value, const Axis& axis) {
            return axis.logarithmic ? std::max(value, axis.low / 2) : value;
        };
        const Pane pane = mainPane();
        for (const QPointF& point : line.points) {
            curve->addData(plottable(point.x(), pane.xAxis), plottable(point.y(), pane.yAxis));
        }
        curve->setPen(QPen(colorOf(line.tone), line.width, line.style));
    }
}

void PlotSurface::show(const Chart& chart, bool hasLegend) {
    if (chart.lowerY && lower_ == nullptr) {
        addLowerPane();
    }
    // QCustomPlot 2.1.0 reads the ratio once, before the widget is on its screen.
    plot_->setBufferDevicePixelRatio(plot_->devicePixelRatioF());
    plot_->setBackground(theme().surface);
    plot_->axisRect()->setMinimumMargins({0, hasLegend ? 24 : 8, 12, 6});
    // As many labels as there is room for.
    const int labelWidth = chart.x.logarithmic || chart.x.high - chart.x.low < 0.01 ? 85 : 55;
    const int across = std::clamp((plot_->width() - 70) / labelWidth, 2, chart.x.logarithmic ? 8 : 5);
    showAxis(plot_->xAxis, chart.x, across);
    showAxis(plot_->yAxis, chart.y,
             std::clamp((plot_->height() - (chart.lowerY ? 130 : 60)) / 28, 2, chart.y.logarithmic ? 8 : 5));
    if (chart.lowerY) {
        showAxis(lower_->axis(QCPAxis::atBottom), chart.x, across);
        showAxis(lower_->axis(QCPAxis::atLeft), *chart.lowerY, 2);
        lower_->axis(QCPAxis::atLeft)->grid()->setVisible(false);
    }
    plot_->xAxis->setVisible(chart.whyBlank.isEmpty() && !chart.lowerY);
    plot_->yAxis->setVisible(chart.whyBlank.isEmpty());
    showSeries(chart.series);
    redrawPending_ = true;
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

void PlotSurface::redrawMarks() {
    if (!redrawPending_ && plot_->isVisible()) {
        plot_->layer("overlay")->replot();
    }
}

void PlotSurface::resize(QSize size) {
    plot_->resize(size);
}

QByteArray PlotSurface::picture(PlotFormat format, const QString& title) const {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    const QSize size = plot_->size();
    const auto paintOn = [&](QPaintDevice* device) {
        QCPPainter painter(device);
        painter.setMode(QCPPainter::pmVectorized);
        painter.setMode(QCPPainter::pmNonCosmetic);
        plot_->toPainter(&painter, size.width(), size.height());
    };
    if (format == PlotFormat::Svg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        svg.setTitle(title);
        paintOn(&svg);
    } else if (format == PlotFormat::Pdf) {
        QPdfWriter pdf(&buffer);
        pdf.setTitle(title);
        pdf.setResolution(72);
        pdf.setPageLayout({QPageSize(size, {}, QPageSize::ExactMatch), QPageLayout::Portrait, {}});
        paintOn(&pdf);
    } else {
        plot_->toPixmap(size.width(), size.height(), 2).save(&buffer, "PNG");
    }
    return buffer.data();
}

} // namespace calibrant
