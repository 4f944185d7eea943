#pragma once

#include "plots/canvas.h"

#include <QWidget>

#include <memory>
#include <optional>

namespace calibrant {

class PlotSurface;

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
    bool operator==(const Chart&) const = default;
};

/// The base of every plot: axes, lines, hovering and dragging. Marks have a layer of their own, so that moving one
/// redraws nothing else.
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

Q_SIGNALS:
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

    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::unique_ptr<PlotSurface> surface_;
    Chart chart_;
    std::optional<int> dragged_;
};

} // namespace calibrant
