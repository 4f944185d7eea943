#pragma once

class QWidget;

namespace calibrant {

/// The way from a cohort to a contract, and what the window's words mean.
void showHelp(QWidget* parent);

} // namespace calibrant
