#include "widgets/layouts.h"

#include <QEvent>
#include <QFrame>
#include <QScrollArea>

namespace calibrant {
namespace {

/// A column gives whatever holds wrapped text all of its preferred height, even past the window's edge. What should
/// grow and shrink with the column therefore must not pass that on.
class ElasticItem final : public QWidgetItem {
public:
    using QWidgetItem::QWidgetItem;
    [[nodiscard]] bool hasHeightForWidth() const override { return false; }
};

class Column final : public QVBoxLayout {
public:
    void addElastic(QWidget* widget, int factor) {
        addChildWidget(widget);
        addItem(new ElasticItem(widget));
        setStretch(count() - 1, factor);
    }
};

/// It has no layout, so its child's requests for one end here.
class SteadyWidget : public QWidget {
public:
    explicit SteadyWidget(QWidget* child) : child_(child) { child->setParent(this); }

    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override { return child_->minimumSizeHint(); }

private:
    void resizeEvent(QResizeEvent* /*event*/) override { child_->resize(size()); }

    QWidget* child_;
};

class RoomyWidget final : public SteadyWidget {
public:
    RoomyWidget(QWidget* child, QSize least) : SteadyWidget(child), least_(least) {}

    [[nodiscard]] QSize minimumSizeHint() const override { return SteadyWidget::minimumSizeHint().expandedTo(least_); }

private:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::LayoutRequest) {
            updateGeometry();
        }
        return QWidget::event(event);
    }

    QSize least_;
};

QScrollArea* scrollAreaOf(QWidget* contents) {
    auto* area = new QScrollArea;
    contents->setObjectName("scrolled");
    area->setWidget(contents);
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

class LazyWidget final : public QWidget {
public:
    explicit LazyWidget(std::function<QWidget*()> make) : make_(std::move(make)) {}

private:
    void showEvent(QShowEvent* /*event*/) override {
        if (layout() == nullptr) {
            QWidget* made = make_();
            setLayout(column({Grow{made}}));
            made->show();
            layout()->activate();
        }
    }

    std::function<QWidget*()> make_;
};

void add(QBoxLayout* layout, QWidget* widget) {
    layout->addWidget(widget);
}
void add(Column* layout, QWidget* widget) {
    // Unaligned, a button would limit the whole column to its own width.
    layout->addWidget(
        widget, 0, widget->sizePolicy().horizontalPolicy() == QSizePolicy::Maximum ? Qt::AlignLeft : Qt::Alignment());
}
void add(QBoxLayout* layout, QLayout* inner) {
    layout->addLayout(inner);
}
void add(QBoxLayout* layout, Stretch /*stretch*/) {
    layout->addStretch(1);
}
void add(QBoxLayout* layout, int space) {
    layout->addSpacing(space);
}
void add(QHBoxLayout* layout, const Grow& grow) {
    std::visit([layout](auto* item) { add(layout, item); }, grow.item);
    layout->setStretch(layout->count() - 1, grow.factor);
}
void add(Column* layout, const Grow& grow) {
    const auto* inner = std::get_if<QLayout*>(&grow.item);
    layout->addElastic(inner != nullptr ? widgetOf(*inner) : std::get<QWidget*>(grow.item), grow.factor);
}

template <typename Layout>
Layout* filled(std::initializer_list<LayoutItem> items, int spacing) {
    auto* layout = new Layout;
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (const LayoutItem& item : items) {
        std::visit([layout](const auto& each) { add(layout, each); }, item);
    }
    return layout;
}

} // namespace

QHBoxLayout* row(std::initializer_list<LayoutItem> items, int spacing) {
    return filled<QHBoxLayout>(items, spacing);
}

QVBoxLayout* column(std::initializer_list<LayoutItem> items, int spacing) {
    return filled<Column>(items, spacing);
}

QHBoxLayout* evenly(std::initializer_list<QWidget*> widgets) {
    QHBoxLayout* layout = row({}, 10);
    for (QWidget* widget : widgets) {
        widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        layout->addWidget(widget, 1);
    }
    return layout;
}

QWidget* steady(QWidget* widget) {
    return new SteadyWidget(widget);
}

QWidget* lazily(std::function<QWidget*()> make) {
    return new LazyWidget(std::move(make));
}

QLayout* padded(QLayout* layout, int horizontal, int vertical) {
    layout->setContentsMargins(horizontal, vertical, horizontal, vertical);
    return layout;
}

QWidget* widgetOf(QLayout* layout) {
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

void styleAsCard(QFrame* frame, QLayout* layout) {
    frame->setProperty("card", true);
    frame->setLayout(padded(layout, 12, 7));
}

QFrame* card(QLayout* layout) {
    auto* frame = new QFrame;
    styleAsCard(frame, layout);
    return frame;
}

QWidget* scrolling(QLayout* layout) {
    QScrollArea* area = scrollAreaOf(widgetOf(layout));
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

QWidget* scrollingBelow(QSize least, QWidget* widget) {
    return scrollAreaOf(new RoomyWidget(widget, least));
}

void clear(QLayout* layout) {
    while (QLayoutItem* item = layout->takeAt(0)) {
        if (item->widget() != nullptr) {
            // Later, because it may be the button whose click led here.
            item->widget()->hide();
            item->widget()->deleteLater();
        } else if (item->layout() != nullptr) {
            clear(item->layout());
        }
        delete item;
    }
}

} // namespace calibrant
