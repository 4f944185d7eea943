#include "widgets/controls.h"

#include <QComboBox>
#include <QEvent>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QStyle>

namespace calibrant {
namespace {

/// Outside dialogs, Qt's own takes only the space bar.
class Button final : public QPushButton {
public:
    using QPushButton::QPushButton;

private:
    void keyPressEvent(QKeyEvent* event) override {
        event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ? click() : QPushButton::keyPressEvent(event);
    }
};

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

void finishTyping(const QWidget* window) {
    if (auto* typing = qobject_cast<QLineEdit*>(window->focusWidget()); typing != nullptr && typing->isModified()) {
        Q_EMIT typing->editingFinished();
    }
}

void giveFocusFirst(QWidget* widget) {
    widget->setProperty("focusFirst", true);
}

void focusFirstIn(QWidget* container) {
    for (QWidget* child : container->findChildren<QWidget*>()) {
        if (child->property("focusFirst").toBool() && child->isVisibleTo(container)) {
            child->setFocus();
            return;
        }
    }
    for (QWidget* next = container->nextInFocusChain(); next != container; next = next->nextInFocusChain()) {
        if (container->isAncestorOf(next) && next->isVisibleTo(container) && next->isEnabled() &&
            (next->focusPolicy() & Qt::TabFocus) != 0) {
            next->setFocus();
            return;
        }
    }
}

} // namespace calibrant
