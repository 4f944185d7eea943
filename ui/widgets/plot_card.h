#pragma once

#include <QString>

class QFrame;
class QLabel;
class QWidget;

namespace calibrant {

class PlotView;

/// A plot under its title, with the menu that zooms, copies and saves it. `beside` goes to the right of the title,
/// and `body`, where it is given, stands in for the plot and must hold it.
QFrame* plotCard(QWidget* title, PlotView* plot, QWidget* beside = nullptr, QWidget* body = nullptr);
/// Titled with the plot's own name.
QFrame* plotCard(PlotView* plot, const QString& explanation);

} // namespace calibrant
