#include "plots/plot_view.h"

#include "document/qt_text.h"
#include "plots/plot_surface.h"

#include <QMouseEvent>
#include <QToolTip>

namespace calibrant {

PlotView::PlotView(const QString& name) {
    const auto paintUnder = [this](Canvas& canvas) {
        paintUnderlay(canvas);
        canvas.legend(legend(), width());
    };
    const auto paintOver = [this](Canvas& canvas) {
        paintMarks(canvas);
        if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
            canvas.line(canvas.main.rect.topLeft(), canvas.main.rect.topRight(), theme().accent, 2, Qt::DotLine);
        }
    };
    surface_ = std::make_unique<PlotSurface>(this, paintUnder, paintOver);
    setAccessibleName(name);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 170);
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
    chart_ = std::move(chart);
    surface_->show(chart_, !legend().empty());
}

void PlotView::redrawMarks() {
    surface_->redrawMarks();
}

std::optional<int> PlotView::nearest(const std::vector<double>& values, QPointF pixel, double reach) const {
    const Pane pane = mainPane();
    const auto distance = [&](double value) {
        return std::abs(std::clamp(pane.x(value), pane.rect.left(), pane.rect.right()) - pixel.x());
    };
    const auto found = std::ranges::min_element(values, {}, distance);
    return found != values.end() && distance(*found) <= reach ? std::optional(static_cast<int>(found - values.begin()))
                                                              : std::nullopt;
}

bool PlotView::event(QEvent* event) {
    switch (event->type()) {
    case QEvent::Resize: surface_->resize(size()); break;
    case QEvent::StyleChange:
    case QEvent::ScreenChangeInternal: surface_->show(chart_, !legend().empty()); break;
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
    if (event->button() != Qt::LeftButton) {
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
    if (std::exchange(dragged_, std::nullopt)) {
        Q_EMIT dragFinished();
    }
}

void PlotView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        step(event->key() == Qt::Key_Left ? -1 : 1);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace calibrant
