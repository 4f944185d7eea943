#include "shell/menus.h"

#include "document/preferences.h"
#include "document/qt_text.h"
#include "panels/prompts.h"
#include "plots/theme.h"
#include "shell/file_flow.h"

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
    menu->addAction("&How it works", QKeySequence::HelpContents, window, [window] {
        tell(window, "From a cohort to a contract",
             "1. Open a cohort: past cases, each with the model's score and what really happened.\n\n"
             "2. Read the verdict. It says whether the probabilities can be trusted, and offers a remedy for each "
             "check that fails.\n\n"
             "3. Set what a needless action and a missed event cost. The threshold follows; drag it to see what "
             "another would cost.\n\n"
             "4. Export the contract. A service that verifies it decides by these terms, and holds any case that they "
             "do not cover.");
    });
    menu->addAction("&About Calibrant", window, [window] {
        tell(window, "Calibrant " + QCoreApplication::applicationVersion(),
             "Calibrant's source is under the MIT licence. This program links QCustomPlot, and so is under the GNU "
             "GPL, version 3. It also uses Qt, under the LGPL.");
    });
}

} // namespace calibrant
