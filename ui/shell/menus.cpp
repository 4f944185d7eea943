#include "shell/menus.h"

#include "document/preferences.h"
#include "document/qt_text.h"
#include "plots/theme.h"
#include "shell/file_flow.h"
#include "shell/help_dialog.h"
#include "widgets/prompts.h"

#include <QActionGroup>
#include <QCoreApplication>
#include <QMenu>

namespace calibrant {

using preferences::Appearance;

void applyPreferredTheme() {
    const Appearance appearance = preferences::appearance();
    applyTheme(appearance == Appearance::System ? systemPrefersDark() : appearance == Appearance::Dark);
}

void addRecentMenu(QMenu* parent, FileFlow& files) {
    QMenu* menu = parent->addMenu("Open &recent");
    QObject::connect(parent, &QMenu::aboutToShow, menu, [menu, &files] {
        menu->clear();
        for (const QString& path : preferences::recentFiles()) {
            menu->addAction(asButtonText(path), &files, [&files, path] { files.open(path); });
        }
        menu->setDisabled(menu->isEmpty());
    });
}

void addExamplesMenu(QMenu* parent, FileFlow& files) {
    QMenu* menu = parent->addMenu("Open an &example");
    menu->addAction("&Lab cohort", &files, [&files] { files.openExample(Example::Lab); });
    menu->addAction("&Fraud cohort", &files, [&files] { files.openExample(Example::Fraud); });
}

void addAppearanceActions(QMenu* menu) {
    auto* group = new QActionGroup(menu);
    for (const auto& [text, appearance] : {std::pair("Colours as the &system", Appearance::System),
                                           {"&Light", Appearance::Light},
                                           {"&Dark", Appearance::Dark}}) {
        QAction* action = group->addAction(menu->addAction(text, menu, [chosen = appearance] {
            preferences::setAppearance(chosen);
            applyPreferredTheme();
        }));
        action->setCheckable(true);
        action->setChecked(appearance == preferences::appearance());
    }
}

void addHelpActions(QMenu* menu, QWidget* window) {
    menu->addAction("&How it works, and what the words mean", QKeySequence::HelpContents, window,
                    [window] { showHelp(window); });
    menu->addAction("&About Calibrant", window, [window] {
        tell(window, "Calibrant " + QCoreApplication::applicationVersion(),
             "Calibrant's source is under the MIT licence. This program links QCustomPlot, and so is under the GNU "
             "GPL, version 3. It also uses Qt, under the LGPL.");
    });
}

} // namespace calibrant
