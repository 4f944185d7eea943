#pragma once

#include "document/qt_text.h"
#include "plots/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include <functional>
#include <variant>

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

struct Stretch {};
struct Grow {
    std::variant<QWidget*, QLayout*> item;
    int factor = 1;
};
/// A number is so much space.
using LayoutItem = std::variant<QWidget*, QLayout*, Stretch, Grow, int>;
QHBoxLayout* row(std::initializer_list<LayoutItem> items, int spacing = 8);
QVBoxLayout* column(std::initializer_list<LayoutItem> items, int spacing = 6);
/// Side by side in equal widths, whatever they hold.
QHBoxLayout* evenly(std::initializer_list<QWidget*> widgets);
QLayout* padded(QLayout* layout, int horizontal, int vertical);

QWidget* widgetOf(QLayout* layout);
QFrame* card(QLayout* layout);
void styleAsCard(QFrame* frame, QLayout* layout);
/// Scrolls up and down where the window is too small for it.
QWidget* scrolling(QLayout* layout);

/// Made when it is first shown. Styling every page at once would double the time to the first diagram.
QWidget* lazily(std::function<QWidget*()> make);
/// Hands over what is being typed in the window's focused box.
void finishTyping(const QWidget* window);
void focusFirstIn(QWidget* container);

/// Removes and deletes all that a layout holds.
void clear(QLayout* layout);

} // namespace calibrant
