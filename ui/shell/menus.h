#pragma once

class QMenu;
class QWidget;

namespace calibrant {

class FileFlow;

void applyPreferredTheme();

void addRecentMenu(QMenu* parent, FileFlow& files);
void addExamplesMenu(QMenu* parent, FileFlow& files);
void addAppearanceActions(QMenu* menu);
void addHelpActions(QMenu* menu, QWidget* window);

} // namespace calibrant
