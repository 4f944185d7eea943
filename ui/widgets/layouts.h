#pragma once

#include <QBoxLayout>

#include <functional>
#include <variant>

class QFrame;

namespace calibrant {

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
/// Fills the room that it has, and scrolls only where that is under `least`, or under what `widget` needs.
QWidget* scrollingBelow(QSize least, QWidget* widget);

/// For what changes its text with each frame of a drag, but never its size. It spares the page being laid out anew.
QWidget* steady(QWidget* widget);
/// Made when it is first shown. Styling every page at once would double the time to the first diagram.
QWidget* lazily(std::function<QWidget*()> make);
/// Removes and deletes all that a layout holds.
void clear(QLayout* layout);

} // namespace calibrant
