#include "plots/canvas.h"

#include "base/format.h"

#include <QApplication>
#include <QPainter>

namespace calibrant {
namespace {

QFont weighted(QFont font, bool bold) {
    font.setWeight(bold ? QFont::DemiBold : QFont::Normal);
    return font;
}

} // namespace

double Axis::shareOf(double value) const {
    if (logarithmic) {
        return value > 0 ? std::log(value / low) / std::log(high / low) : 0;
    }
    return (value - low) / (high - low);
}

double Axis::valueAt(double share) const {
    return logarithmic ? low * std::pow(high / low, share) : low + share * (high - low);
}

std::vector<double> Axis::grid(int count) const {
    std::vector<double> values;
    for (int i = 0; i <= count; ++i) {
        values.push_back(valueAt(static_cast<double>(i) / count));
    }
    return values;
}

Axis probabilityAxis(const QString& label, double logFloor) {
    return {logFloor > 0 ? label + " (log scale)" : label, logFloor, 1, logFloor > 0};
}

Axis axisOver(const QString& label, const Interval& range) {
    const double margin = range.high > range.low ? 0 : std::max(std::abs(range.low) / 100, 1e-3);
    return {label, std::max(range.low - margin, -1e200), std::min(range.high + margin, 1e200)};
}

double roundedProbability(double value, bool logarithmic) {
    value = std::clamp(value, 0.0, 1.0);
    return logarithmic ? format::significant(value, 2) : std::round(value * 1000) / 1000;
}

QRectF Pane::column(double from, double to) const {
    return QRectF(QPointF(x(from), rect.top()), QPointF(std::max(x(to), x(from) + 2), rect.bottom())) & rect;
}

Canvas::Canvas(QPainter& painter, Pane mainPane, Pane lowerPane)
    : main(std::move(mainPane)), lower(std::move(lowerPane)), painter_(painter) {
    painter_.setClipRect((main.rect | lower.rect).adjusted(-6, -6, 6, 6));
}

void Canvas::fill(const QRectF& rect, const QColor& color, Qt::BrushStyle pattern) {
    painter_.setRenderHint(QPainter::Antialiasing, false);
    painter_.fillRect(rect, QBrush(color, pattern));
}

void Canvas::line(QPointF from, QPointF to, const QColor& color, double width, Qt::PenStyle style) {
    painter_.setRenderHint(QPainter::Antialiasing, from.x() != to.x() && from.y() != to.y());
    painter_.setPen(QPen(color, width, style, Qt::FlatCap));
    painter_.drawLine(from, to);
}

void Canvas::marker(QPointF at, Marker marker, const QColor& color) {
    constexpr double r = 4;
    const bool isSolid = marker == Marker::Disc || marker == Marker::Square;
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setPen(QPen(color, isSolid ? 1 : 1.8));
    painter_.setBrush(isSolid ? color : theme().surface);
    switch (marker) {
    case Marker::None: break;
    case Marker::Disc:
    case Marker::Ring: painter_.drawEllipse(at, r, r); break;
    case Marker::Square: painter_.drawRect(QRectF(at - QPointF(3.5, 3.5), QSizeF(7, 7))); break;
    case Marker::Triangle: painter_.drawPolygon(QPolygonF({{0, -5}, {5, 4}, {-5, 4}}).translated(at)); break;
    case Marker::Diamond:
        painter_.drawPolygon(QPolygonF({{0, -5.5}, {5.5, 0}, {0, 5.5}, {-5.5, 0}}).translated(at));
        break;
    case Marker::Cross:
        line(at - QPointF(5, 5), at + QPointF(5, 5), color, 2.5);
        line(at - QPointF(5, -5), at + QPointF(5, -5), color, 2.5);
        break;
    }
}

void Canvas::band(const QList<QPointF>& below, const QList<QPointF>& above, const QColor& color) {
    QPolygonF outline;
    const auto add = [&](QPointF value) { outline.append(main.at(value.x(), value.y())); };
    std::for_each(below.begin(), below.end(), add);
    std::for_each(above.rbegin(), above.rend(), add);
    painter_.save();
    painter_.setClipRect(main.rect);
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(color);
    painter_.drawPolygon(outline);
    painter_.restore();
}

double Canvas::widthOf(const QString& text, bool bold) const {
    return QFontMetricsF(weighted(painter_.font(), bold)).horizontalAdvance(text);
}

void Canvas::text(QPointF anchor, Qt::Alignment alignment, const QString& text, const QColor& color, bool bold) {
    painter_.setFont(weighted(painter_.font(), bold));
    painter_.setPen(color);
    painter_.drawText(QRectF(anchor, QSizeF(0, 0)),
                      static_cast<int>(alignment.toInt()) | Qt::TextDontClip | Qt::TextSingleLine, text);
}

void Canvas::note(QPointF point, bool preferRight, const QString& text, const QColor& color, bool bold) {
    constexpr double gap = 6;
    if (!main.rect.adjusted(-14, -20, 14, 20).contains(point)) {
        return;
    }
    const QString shown =
        QFontMetricsF(weighted(painter_.font(), bold)).elidedText(text, Qt::ElideMiddle, main.rect.width() * 0.55);
    const QSizeF size(widthOf(shown, bold) + 4, painter_.fontMetrics().height());
    const bool fitsRight = point.x() + gap + size.width() <= main.rect.right();
    const bool fitsLeft = point.x() - gap - size.width() >= main.rect.left();
    const bool onRight = preferRight ? fitsRight : !fitsLeft;
    QRectF box({onRight ? point.x() + gap : point.x() - gap - size.width(), 0}, size);
    box.moveTop(
        std::max(main.rect.top(), std::min(point.y() - size.height() / 2, main.rect.bottom() - size.height() - 1)));
    const double step = box.top() < main.rect.center().y() ? size.height() : -size.height();
    while (std::ranges::any_of(notes_, [&](const QRectF& other) { return other.intersects(box); })) {
        box.translate(0, step);
    }
    notes_.push_back(box);
    fill(box, translucent(theme().surface, 0.8));
    this->text(box.center(), Qt::AlignCenter, shown, color, bold);
}

void Canvas::message(const QString& text) {
    painter_.setFont(QApplication::font());
    painter_.setPen(theme().muted);
    painter_.drawText(main.rect, Qt::AlignCenter | Qt::TextWordWrap, text);
}

void Canvas::legend(const std::vector<LegendEntry>& entries, double width) {
    constexpr double swatch = 18;
    constexpr double gap = 11;
    double needed = 0;
    for (const LegendEntry& entry : entries) {
        needed += swatch + widthOf(entry.name) + gap;
    }
    painter_.setClipping(false);
    const QFont font = painter_.font();
    if (needed > width) {
        QFont narrower = font;
        narrower.setPixelSize(std::max(8, static_cast<int>(font.pixelSize() * width / needed)));
        painter_.setFont(narrower);
    }
    QPointF at(std::clamp(width - needed, 0.0, main.rect.left()), 8);
    for (const LegendEntry& entry : entries) {
        fill(QRectF(at.x(), at.y() - 5, 14, 10), entry.color, entry.fill);
        if (entry.line != Qt::NoPen) {
            line(at, at + QPointF(14, 0), entry.color, 2, entry.line);
        }
        marker(at + QPointF(7, 0), entry.marker, entry.color);
        text(at + QPointF(swatch, 0), Qt::AlignLeft | Qt::AlignVCenter, entry.name, theme().muted);
        at.rx() += swatch + widthOf(entry.name) + gap;
    }
    painter_.setFont(font);
}

} // namespace calibrant
