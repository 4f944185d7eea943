#pragma once

#include "plots/theme.h"

#include <QList>
#include <QPointF>
#include <QRectF>

class QPainter;

namespace calibrant {

struct Axis {
    QString label;
    double low = 0;
    double high = 1;
    bool logarithmic = false;

    /// Where `value` lies, from 0 to 1 inside the range. On a logarithmic axis 0 lies at the low end.
    [[nodiscard]] double shareOf(double value) const;
    [[nodiscard]] double valueAt(double share) const;
    /// `count` + 1 values at even distances, both ends included.
    [[nodiscard]] std::vector<double> grid(int count) const;
    bool operator==(const Axis&) const = default;
};

/// From 0, or from `logFloor` on a logarithmic scale if that is above 0, to 1.
Axis probabilityAxis(const QString& label, double logFloor);

/// Over a range of values, which may be a single one.
Axis axisOver(const QString& label, const Interval& range);

/// A probability picked with a mouse, with no more digits than a mouse can mean.
double roundedProbability(double value, bool logarithmic);

/// A rectangle of a plot, with the axes that it shows at present.
struct Pane {
    QRectF rect;
    Axis xAxis;
    Axis yAxis;

    [[nodiscard]] double x(double value) const {
        return rect.left() + rect.width() * std::clamp(xAxis.shareOf(value), -2.0, 3.0);
    }
    [[nodiscard]] double y(double value) const {
        return rect.bottom() - rect.height() * std::clamp(yAxis.shareOf(value), -2.0, 3.0);
    }
    [[nodiscard]] QPointF at(double xValue, double yValue) const { return {x(xValue), y(yValue)}; }
    [[nodiscard]] double xValueAt(double pixel) const { return xAxis.valueAt((pixel - rect.left()) / rect.width()); }
    [[nodiscard]] double yValueAt(double pixel) const { return yAxis.valueAt((rect.bottom() - pixel) / rect.height()); }
    /// The full height between two values, cut to the pane.
    [[nodiscard]] QRectF column(double from, double to) const;
};

struct LegendEntry {
    QString name;
    QColor color;
    Marker marker = Marker::None;
    Qt::BrushStyle fill = Qt::NoBrush;
    Qt::PenStyle line = Qt::NoPen;
};

/// Draws a plot's notes and marks, in pixels.
class Canvas {
public:
    Canvas(QPainter& painter, Pane mainPane, Pane lowerPane);

    const Pane main;
    /// Empty if the plot has no lower pane.
    const Pane lower;

    void fill(const QRectF& rect, const QColor& color, Qt::BrushStyle pattern = Qt::SolidPattern);
    void line(QPointF from, QPointF to, const QColor& color, double width = 1, Qt::PenStyle style = Qt::SolidLine);
    void marker(QPointF at, Marker marker, const QColor& color);
    /// The area between two curves of the main pane, given in values.
    void band(const QList<QPointF>& below, const QList<QPointF>& above, const QColor& color);

    [[nodiscard]] double widthOf(const QString& text, bool bold = false) const;
    /// `alignment` says which part of the text is at `anchor`.
    void text(QPointF anchor, Qt::Alignment alignment, const QString& text, const QColor& color, bool bold = false);
    /// A note beside a point of the main pane: on the preferred side if it fits, and clear of earlier notes.
    void note(QPointF point, bool preferRight, const QString& text, const QColor& color, bool bold = false);
    /// Wrapped, in the middle of the main pane.
    void message(const QString& text);
    /// Along the top, from the left.
    void legend(const std::vector<LegendEntry>& entries, double width);

private:
    QPainter& painter_;
    std::vector<QRectF> notes_;
};

} // namespace calibrant
