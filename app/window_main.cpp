#include "shell/main_window.h"

#include <QApplication>

#include <QScreen>
#include <iostream>

int main(int argc, char** argv) {
    // Answered before QApplication, which would need a display.
    const std::string_view first = argc > 1 ? argv[1] : "";
    if (first == "--help" || first == "-h" || first == "--version") {
        std::cout << (first == "--version" ? "calibrant " CALIBRANT_VERSION "\n"
                                           : "Usage: calibrant [FILE]\nOpens the window on a cohort, a study or a "
                                             "contract.\nFor scripts, see calibrant-cli --help.\n");
        return 0;
    }
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        std::cerr << "There is no display to open the window on. Use calibrant-cli here.\n";
        return 2;
    }

    const QApplication application(argc, argv);
    calibrant::setUpApplication();
    int status = 0;
    {
        calibrant::MainWindow window;
        if (const QStringList arguments = QApplication::arguments(); arguments.size() > 1) {
            window.open(arguments[1]);
        }
        window.screen()->availableSize().height() < 960 ? window.showMaximized() : window.show();
        window.offerLostWork();
        status = QApplication::exec();
    }
    calibrant::Job::waitForAll();
    return status;
}
