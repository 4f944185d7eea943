#include "plots/plot_view.h"

#include "base/csv_writer.h"
#include "base/format.h"
#include "document/qt_text.h"
#include "plots/plot_surface.h"

#include <QMouseEvent>
#include <QToolTip>

namespace calibrant {

Axis axisFor(const QString& label, const std::vector<Series>& lines, bool mayBeLogarithmic) {
    double least = kInfinity;
    double most = 0;
    for (const Series& line : lines) {
        for (const QPointF& point : line.points) {
            least = std::min(least, point.y());
            most = std::max(most, point.y());
        }
    }
    if (mayBeLogarithmic && least > 0 && most > 30 * least) {
        return {label + " (log scale)", least / 2, most * 2, true};
    }
    least = std::min(least, 0.0);
    const double margin = most > least ? 0.1 * (most - least) : 1;
    return {label, least < 0 ? least - margin : 0, most + margin};
}

PlotView::PlotView(const QString& name) {
    const auto paintUnder = [this](Canvas& canvas) {
        if (!chart_.whyBlank.isEmpty()) {
            canvas.message(chart_.whyBlank);
            return;
        }
        paintUnderlay(canvas);
        canvas.legend(legend(), width());
    };
    const auto paintOver = [this](Canvas& canvas) {
        if (chart_.whyBlank.isEmpty()) {
            paintMarks(canvas);
        }
        if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
            canvas.line(canvas.main.rect.topLeft(), canvas.main.rect.topRight(), theme().accent, 2, Qt::DotLine);
        }
    };
    surface_ = std::make_unique<PlotSurface>(this, paintUnder, paintOver);
    setAccessibleName(name);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(200, 130);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

PlotView::~PlotView() = default;

Pane PlotView::mainPane() const {
    return surface_->mainPane();
}

Pane PlotView::lowerPane() const {
    return surface_->lowerPane();
}

void PlotView::setChart(Chart chart, bool underlayChanged) {
    if (chart == chart_ && !underlayChanged) {
        redrawMarks();
        return;
    }
    view_ = chart.x == chart_.x ? view_ : QRectF(0, 0, 1, 1);
    chart_ = std::move(chart);
    redraw();
}

void PlotView::redraw() {
    const auto partOf = [](const Axis& axis, double from, double to) {
        return from == 0 && to == 1 ? axis : Axis{axis.label, axis.valueAt(from), axis.valueAt(to), axis.logarithmic};
    };
    Chart shown = chart_;
    shown.x = partOf(chart_.x, view_.left(), view_.right());
    shown.y = partOf(chart_.y, view_.top(), view_.bottom());
    surface_->show(shown, !legend().empty());
}

void PlotView::showPart(QRectF view) {
    view.moveTo(std::clamp(view.x(), 0.0, 1 - view.width()), std::clamp(view.y(), 0.0, 1 - view.height()));
    view_ = view;
    redraw();
}

void PlotView::zoom(double factor, std::optional<QPointF> about) {
    const QRectF area = mainPane().rect;
    const QPointF pixel = about.value_or(area.center());
    const QPointF share((pixel.x() - area.left()) / area.width(), (area.bottom() - pixel.y()) / area.height());
    const double size = std::clamp(view_.width() / factor, 1e-4, 1.0);
    showPart({view_.topLeft() + share * (view_.width() - size), QSizeF(size, size)});
}

void PlotView::resetZoom() {
    showPart({0, 0, 1, 1});
}

void PlotView::pan(QPointF pixels) {
    const QRectF area = mainPane().rect;
    showPart(view_.translated(-pixels.x() / area.width() * view_.width(), pixels.y() / area.height() * view_.height()));
}

void PlotView::wheelEvent(QWheelEvent* event) {
    zoom(std::pow(1.002, event->angleDelta().y()), event->position());
}

QPointF PlotView::pixelOf(const Pane& pane, QPointF value) const {
    return pane.at(std::clamp(value.x(), chart_.x.low, chart_.x.high),
                   std::clamp(value.y(), chart_.y.low, chart_.y.high));
}

void PlotView::paintGuides(Canvas& canvas, const std::vector<Guide>& guides) const {
    const auto topOf = [&](const Guide& guide) {
        return QPointF(pixelOf(canvas.main, {guide.x, 0}).x(), canvas.main.rect.top());
    };
    // The lines first, so that none runs through another's note.
    for (const Guide& guide : guides) {
        canvas.line(topOf(guide), {topOf(guide).x(), canvas.main.rect.bottom()},
                    guide.tone == Tone::Warning ? theme().threshold : colorOf(guide.tone),
                    guide.style == Qt::SolidLine ? 2 : 1, guide.style);
    }
    for (const Guide& guide : guides) {
        if (!guide.note.isEmpty()) {
            canvas.note(topOf(guide), true, guide.note, colorOf(guide.tone), guide.style == Qt::SolidLine);
        }
    }
}

double PlotView::probabilityAt(QPointF pixel) const {
    const Pane pane = mainPane();
    const double value = pane.xValueAt(std::clamp(pixel.x(), pane.rect.left(), pane.rect.right()));
    return view_.width() < 0.3 ? format::significant(value, 4) : roundedProbability(value, chart_.x.logarithmic);
}

PlotNumbers PlotView::numbers() const {
    PlotNumbers table{{"series", chart_.x.label, chart_.y.label}, {}};
    for (const Series& series : chart_.series) {
        for (const QPointF& point : series.points) {
            table.rows.push_back({series.name.isEmpty() ? "Reference" : series.name, {point.x(), point.y()}});
        }
    }
    return table;
}

QByteArray PlotView::exportedAt(QSize size) {
    resize(size);
    surface_->resize(size);
    redraw();
    return exported(PlotFormat::Png);
}

QByteArray PlotView::exported(PlotFormat format) const {
    if (format != PlotFormat::Csv) {
        return surface_->picture(format, accessibleName());
    }
    const PlotNumbers table = numbers();
    CsvWriter csv;
    for (const QString& title : table.titles) {
        csv.text(title.toStdString());
    }
    csv.endRow();
    for (const auto& [name, values] : table.rows) {
        csv.text(name.toStdString());
        for (qsizetype i = 0; i + 1 < table.titles.size(); ++i) {
            csv.plain(i < std::ssize(values) && !std::isnan(values[i]) ? format::exact(values[i]) : "");
        }
        csv.endRow();
    }
    return QByteArray::fromStdString(csv.take());
}

void PlotView::redrawMarks() {
    surface_->redrawMarks();
}

std::optional<int> PlotView::nearest(const std::vector<double>& values, QPointF pixel, double reach) const {
    const Pane pane = mainPane();
    const auto distance = [&](double value) { return std::abs(pixelOf(pane, {value, 0}).x() - pixel.x()); };
    const auto found = std::ranges::min_element(values, {}, distance);
    return found != values.end() && distance(*found) <= reach ? std::optional(static_cast<int>(found - values.begin()))
                                                              : std::nullopt;
}

bool PlotView::event(QEvent* event) {
    switch (event->type()) {
    case QEvent::Resize:
        surface_->resize(size());
        redraw();
        break;
    case QEvent::StyleChange:
    case QEvent::ScreenChangeInternal: redraw(); break;
    case QEvent::Show:
    case QEvent::Hide: Q_EMIT visibilityChanged(event->type() == QEvent::Show); break;
    case QEvent::FocusIn:
    case QEvent::FocusOut: redrawMarks(); break;
    case QEvent::ToolTip: {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), asTooltip(describe(help->pos())), this);
        return true;
    }
    default: break;
    }
    return QWidget::event(event);
}

void PlotView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier)) {
        pannedFrom_ = event->position();
    }
    if (pannedFrom_ || event->button() != Qt::LeftButton) {
        return;
    }
    dragged_ = handleAt(event->position());
    if (dragged_) {
        Q_EMIT dragStarted();
    } else {
        clickAt(event->position());
    }
}

void PlotView::mouseMoveEvent(QMouseEvent* event) {
    if (pannedFrom_) {
        pan(event->position() - *std::exchange(pannedFrom_, event->position()));
        return;
    }
    if (dragged_) {
        dragTo(*dragged_, event->position());
        return;
    }
    setCursor(handleAt(event->position()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
    if (QToolTip::isVisible()) {
        QToolTip::showText(event->globalPosition().toPoint(), asTooltip(describe(event->position())), this);
    }
}

void PlotView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    pannedFrom_.reset();
    if (std::exchange(dragged_, std::nullopt)) {
        Q_EMIT dragFinished();
    }
}

void PlotView::keyPressEvent(QKeyEvent* event) {
    if (event->modifiers().testFlag(Qt::ShiftModifier) && event->key() >= Qt::Key_Left &&
        event->key() <= Qt::Key_Down) {
        // Left, up, right, down.
        constexpr std::array<QPointF, 4> moves{{{40, 0}, {0, 40}, {-40, 0}, {0, -40}}};
        pan(moves.at(event->key() - Qt::Key_Left));
    } else if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        step(event->key() == Qt::Key_Left ? -1 : 1);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace calibrant
