#pragma once

#include "document/qt_text.h"
#include "plots/theme.h"
#include "widgets/layouts.h"

#include <QLabel>
#include <QPushButton>

#include <functional>

class QComboBox;
class QLineEdit;

namespace calibrant {

void setTone(QWidget* widget, Tone tone);

/// Labels are always plain text, so that users' text cannot become markup.
QLabel* label(const QString& text = {}, Tone tone = Tone::Plain);
QLabel* paragraph(const QString& text = {}, Tone tone = Tone::Plain);
QLabel* heading(const QString& text, double scale = 1);

/// One line that ends in an ellipsis where it does not fit, and then has all of its text in a tooltip.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(Tone tone = Tone::Plain);
    [[nodiscard]] QSize minimumSizeHint() const override { return {20, fontMetrics().height()}; }
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }

private:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;
};

QLabel* elidedHeading(const QString& text);

enum class ButtonKind : std::uint8_t { Plain, Primary, Link };
QPushButton* button(const QString& text, std::function<void()> onClick, ButtonKind kind = ButtonKind::Plain);
inline QPushButton* link(const QString& text, std::function<void()> onClick) {
    return button(text, std::move(onClick), ButtonKind::Link);
}

QLineEdit* textBox(const QString& name, const QString& placeholder = {});
/// `onChosen` gets the index when the user, not the program, changes it.
QComboBox* comboBox(const QString& name, const QStringList& items, std::function<void(int)> onChosen);

/// Leaves the box alone if it has just these.
void setItems(QComboBox* box, const QStringList& items);

/// Hands over what is being typed in the window's focused box.
void finishTyping(const QWidget* window);
void focusFirstIn(QWidget* container);
/// focusFirstIn() takes the first of these that shows. A focus proxy would also make Tab skip all that comes before it.
void giveFocusFirst(QWidget* widget);

} // namespace calibrant
