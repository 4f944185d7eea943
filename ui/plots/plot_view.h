#pragma once

#include "plots/canvas.h"

#include <QWidget>

#include <memory>
#include <optional>

namespace calibrant {

class PlotSurface;

/// A vertical line.
struct Guide {
    double x = 0;
    QString note;
    Tone tone = Tone::Warning;
    Qt::PenStyle style = Qt::SolidLine;
};

/// A line of a plot, in values.
struct Series {
    QString name;
    QList<QPointF> points;
    Tone tone = Tone::Accent;
    Qt::PenStyle style = Qt::SolidLine;
    double width = 2;
    bool operator==(const Series&) const = default;
};

/// What a plot shows but for its marks.
struct Chart {
    Axis x;
    Axis y;
    /// A second pane under the first, on the same x axis.
    std::optional<Axis> lowerY = {};
    std::vector<Series> series = {};
    /// Where there is nothing to draw, this says why, in place of the axes.
    QString whyBlank = {};
    bool operator==(const Chart&) const = default;
};

/// From 0 to a little over the lines, or on a logarithmic scale if that is allowed and they span a wide range.
Axis axisFor(const QString& label, const std::vector<Series>& lines, bool mayBeLogarithmic = false);

/// A plot's data as a table: each row has a name and then numbers.
struct PlotNumbers {
    QStringList titles;
    std::vector<std::pair<QString, std::vector<double>>> rows;
};

enum class PlotFormat : std::uint8_t { Png, Svg, Pdf, Csv };

/// The base of every plot: axes, lines, hovering, dragging, zooming and saving. Marks have a layer of their own, so
/// that moving one redraws nothing else.
class PlotView : public QWidget {
    Q_OBJECT

public:
    explicit PlotView(const QString& name);
    ~PlotView() override;

    [[nodiscard]] const Chart& chart() const { return chart_; }
    [[nodiscard]] Pane mainPane() const;
    [[nodiscard]] Pane lowerPane() const;
    /// What hovering there says.
    [[nodiscard]] virtual QString describe(QPointF /*pixel*/) const { return {}; }

    [[nodiscard]] virtual PlotNumbers numbers() const;
    [[nodiscard]] QByteArray exported(PlotFormat format) const;

    /// As a PNG, of a plot that is not on screen.
    QByteArray exportedAt(QSize size);

    /// In for a factor over 1, about the middle or about a pixel.
    void zoom(double factor, std::optional<QPointF> about = {});
    void resetZoom();

Q_SIGNALS:
    void visibilityChanged(bool visible);
    void dragStarted();
    void dragFinished();

protected:
    /// Redraws everything if the chart differs or `underlayChanged`, and otherwise only the marks.
    void setChart(Chart chart, bool underlayChanged = false);
    void redrawMarks();

    /// Under the lines, and over them.
    virtual void paintUnderlay(Canvas& /*canvas*/) const {}
    virtual void paintMarks(Canvas& /*canvas*/) const {}
    [[nodiscard]] virtual std::vector<LegendEntry> legend() const { return {}; }

    /// What a press there would drag, as a number of the subclass's choosing.
    [[nodiscard]] virtual std::optional<int> handleAt(QPointF /*pixel*/) const { return std::nullopt; }
    virtual void dragTo(int /*handle*/, QPointF /*pixel*/) {}
    virtual void clickAt(QPointF /*pixel*/) {}
    /// The left and right arrow keys.
    virtual void step(int /*direction*/) {}

    /// The one of `values` on the x axis that is within reach of the pointer.
    [[nodiscard]] std::optional<int> nearest(const std::vector<double>& values, QPointF pixel, double reach = 7) const;

    void paintGuides(Canvas& canvas, const std::vector<Guide>& guides) const;
    /// A value beyond the chart, such as 0 on a logarithmic scale, is shown at its edge rather than lost.
    [[nodiscard]] QPointF pixelOf(const Pane& pane, QPointF value) const;
    [[nodiscard]] double probabilityAt(QPointF pixel) const;

    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// `view` is the part of the chart to show, as shares of its axes.
    void showPart(QRectF view);
    void pan(QPointF pixels);
    void redraw();

    QRectF view_{0, 0, 1, 1};
    std::optional<QPointF> pannedFrom_;
    std::unique_ptr<PlotSurface> surface_;
    Chart chart_;
    std::optional<int> dragged_;
};

} // namespace calibrant
