#include "panels/widgets.h"

#include <QComboBox>
#include <QEvent>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QScrollArea>
#include <QStyle>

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

class LazyWidget final : public QWidget {
public:
    explicit LazyWidget(std::function<QWidget*()> make) : make_(std::move(make)) {}

private:
    void showEvent(QShowEvent* /*event*/) override {
        if (layout() == nullptr) {
            QWidget* made = make_();
            setLayout(column({Grow{made}}));
            setFocusProxy(made->focusProxy());
            made->show();
            layout()->activate();
        }
    }

    std::function<QWidget*()> make_;
};

/// Outside dialogs, Qt's own takes only the space bar.
class Button final : public QPushButton {
public:
    using QPushButton::QPushButton;

private:
    void keyPressEvent(QKeyEvent* event) override {
        event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ? click() : QPushButton::keyPressEvent(event);
    }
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

void setTone(QWidget* widget, Tone tone) {
    constexpr std::array names{"", "muted", "accent", "good", "warning", "bad"};
    const QString name = names.at(static_cast<std::size_t>(tone));
    if (widget->property("tone").toString() != name) {
        widget->setProperty("tone", name);
        if (widget->testAttribute(Qt::WA_WState_Polished)) {
            widget->style()->unpolish(widget);
            widget->style()->polish(widget);
            widget->update();
        }
    }
}

QLabel* label(const QString& text, Tone tone) {
    auto* made = new QLabel;
    made->setTextFormat(Qt::PlainText);
    made->setText(text);
    setTone(made, tone);
    return made;
}

QLabel* paragraph(const QString& text, Tone tone) {
    QLabel* made = label(text, tone);
    made->setWordWrap(true);

    return made;
}

QLabel* heading(const QString& text, double scale) {
    QLabel* made = label(text);
    QFont font = made->font();
    font.setWeight(QFont::DemiBold);
    font.setPixelSize(qRound(QFontInfo(font).pixelSize() * scale));
    made->setFont(font);
    return made;
}

ElidedLabel::ElidedLabel(Tone tone) {
    setTextFormat(Qt::PlainText);
    setTone(this, tone);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).drawText(rect(), static_cast<int>(alignment().toInt()) | Qt::TextSingleLine,
                            fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        setToolTip(fontMetrics().horizontalAdvance(text()) > width() ? asTooltip(text()) : QString());
    }
    return QLabel::event(event);
}

QLabel* elidedHeading(const QString& text) {
    auto* made = new ElidedLabel;
    QFont font = made->font();
    font.setWeight(QFont::DemiBold);
    made->setFont(font);
    made->setText(text);
    return made;
}

QPushButton* button(const QString& text, std::function<void()> onClick, ButtonKind kind) {
    auto* made = new Button(text);
    made->setAutoDefault(false);
    made->setFocusPolicy(Qt::TabFocus);
    made->setProperty("kind", std::array{"", "primary", "link"}.at(static_cast<std::size_t>(kind)));
    made->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    if (kind == ButtonKind::Link) {
        made->setCursor(Qt::PointingHandCursor);
    }
    // A click leaves the focus where it is, so a box that is being typed in has to be told to finish.
    QObject::connect(made, &QPushButton::clicked, made, [made, onClick = std::move(onClick)] {
        finishTyping(made->window());
        onClick();
    });
    return made;
}

QLineEdit* textBox(const QString& name, const QString& placeholder) {
    auto* box = new QLineEdit;
    box->setAccessibleName(name);
    box->setPlaceholderText(placeholder);
    return box;
}

QComboBox* comboBox(const QString& name, const QStringList& items, std::function<void(int)> onChosen) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->addItems(items);
    box->setMaxVisibleItems(16);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(8);
    QObject::connect(box, &QComboBox::activated, box, std::move(onChosen));
    return box;
}

void setItems(QComboBox* box, const QStringList& items) {
    if (box->property("items") != items) {
        box->setProperty("items", items);
        box->clear();
        box->addItems(items);
    }
}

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

QWidget* lazily(std::function<QWidget*()> make) {
    return new LazyWidget(std::move(make));
}

void finishTyping(const QWidget* window) {
    if (auto* typing = qobject_cast<QLineEdit*>(window->focusWidget()); typing != nullptr && typing->isModified()) {
        Q_EMIT typing->editingFinished();
    }
}

void focusFirstIn(QWidget* container) {
    for (QWidget* next = container->nextInFocusChain(); next != container; next = next->nextInFocusChain()) {
        if (container->isAncestorOf(next) && next->isVisibleTo(container) && next->isEnabled() &&
            (next->focusPolicy() & Qt::TabFocus) != 0) {
            next->setFocus();
            return;
        }
    }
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
    auto* area = new QScrollArea;
    QWidget* contents = widgetOf(layout);
    contents->setObjectName("scrolled");
    area->setWidget(contents);
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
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
