// bench_window FILE [START]: times the real window on a cohort: opening it, the longest stall meanwhile, Cancel, and
// each slider. Given when it was started, in milliseconds since 1970, it times only its launch.

#include "support/window_driver.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QScreen>
#include <QSlider>

#include <cstdio>
#include <future>

using namespace calibrant;
using namespace calibrant::test;

namespace {

double millisecondsOf(const std::function<void()>& work) {
    QElapsedTimer timer;
    timer.start();
    work();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void print(const QString& what, double milliseconds) {
    std::printf("%-58s %9.1f ms\n", qPrintable(what), milliseconds);
}

/// Turns the event loop until `done`, and returns the longest turn.
double longestStallUntil(const std::function<bool()>& done) {
    double longest = 0;
    while (!done()) {
        longest = std::max(longest, millisecondsOf([] { QApplication::processEvents(); }));
        QTest::qSleep(1);
    }
    return longest;
}

/// Returns the longest stall meanwhile.
double waitForWorkers() {
    double longest = 0;
    // What one job delivers may start another.
    for (int round = 0; round < 3; ++round) {
        const std::future<void> waiting = std::async(std::launch::async, Job::waitForAll);
        longest = std::max(longest, longestStallUntil([&] {
                               return waiting.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
                           }));
        longest = std::max(longest, millisecondsOf([] { QApplication::processEvents(); }));
    }
    return longest;
}

void timeOpening(const WindowDriver& ui, const QString& path) {
    for (const int delay : {100, 400, 800}) {
        ui.window().open(path);
        QTest::qWait(delay);
        if (ui.document().loading().isRunning()) {
            print(QString("Cancel after %1 ms, until the worker has stopped").arg(delay), millisecondsOf([&] {
                      ui.document().loading().cancel();
                      Job::waitForAll();
                  }));
        }
        ui.document().close();
    }
    double stall = 0;
    print("Open, until the diagram is painted", millisecondsOf([&] {
              ui.window().open(path);
              stall = longestStallUntil([&] { return ui.document().isOpen(); });
              QApplication::processEvents();
          }));
    print("  longest stall of the GUI thread", stall);
}

/// From each input until the frame is painted and handed to the display.
void timeFrames(const QString& what, const std::function<void(int)>& input) {
    constexpr int frames = 300;
    std::vector<double> times(frames);
    for (int i = 0; i < frames; ++i) {
        times[i] = millisecondsOf([&] {
            input(i);
            // A redraw is queued, and it queues the painting.
            for (int turn = 0; turn < 3; ++turn) {
                QApplication::processEvents();
            }
        });
    }
    std::ranges::sort(times);
    print(what + QString(", p99 (median %1)").arg(times[frames / 2], 0, 'f', 1), times[frames * 99 / 100]);
}

void timeSliders(const WindowDriver& ui, const QString& page) {
    ui.showTab(page);
    waitForWorkers();
    for (const QString name : {"Threshold", "Cost of a false negative"}) {
        auto* slider = ui.find<QSlider>(name + " slider");
        ui.document().beginGesture();
        timeFrames(page + ": " + name, [&](int frame) { slider->setValue(100 + frame * 37 % 700); });
        ui.document().endGesture();
        ui.click("Undo");
    }
}

void timeWork(const QString& what, const std::function<void()>& start) {
    double stall = 0;
    print(what, millisecondsOf([&] {
              start();
              stall = waitForWorkers();
          }));
    print("  longest stall of the GUI thread", stall);
}

void timeCosts(const WindowDriver& ui) {
    ui.showTab("How sure we are");
    timeWork("Resampling and cross-validation", [&] { ui.type("Cost of a false positive", "13"); });
    ui.showTab("If costs are wrong");
    ui.type("False positive from", "5");
    timeWork("Worst case and minimax threshold", [&] { ui.type("False negative to", "200"); });
    ui.showTab("Capacity");
    auto* slider = ui.find<QSlider>("Limit slider");
    ui.document().beginGesture();
    timeFrames("Capacity: Limit", [&](int frame) { slider->setValue(100 + frame * 37 % 700); });
    ui.document().endGesture();
    ui.click("Undo");
}

void timeAnalysis(const WindowDriver& ui) {
    ui.showTab("Overview");
    for (const std::string scheme : {"uniform:", "quantile:"}) {
        timeFrames("Changing bins, " + QString::fromStdString(scheme) + 'N', [&](int frame) {
            ui.document().edit(
                "bins", [&](Terms& terms) { terms.bins = BinScheme::parse(scheme + std::to_string(5 + frame % 16)); });
        });
    }
    ui.showTab("Groups");
    timeWork("Split by the column region", [&] { ui.choose("Split by", "region"); });
    ui.showTab("Overview");
    for (const QString method : {"Platt", "Beta", "Isotonic"}) {
        timeWork("Fit " + method + " on half, and measure the rest", [&] { ui.choose("Calibrator", method); });
    }
    timeWork("The consistency band", [&] { ui.showTab("Calibration"); });
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    const QString path = QFileInfo(QApplication::arguments().value(1)).absoluteFilePath();
    const WindowDriver ui;
    if (argc > 2) {
        ui.load(path.toStdString());
        QApplication::processEvents();
        print("Launch, until the first diagram is painted",
              static_cast<double>(QDateTime::currentMSecsSinceEpoch() - QByteArray(argv[2]).toLongLong()));
        return 0;
    }
    ui.window().resize(ui.window().screen()->availableSize());
    timeOpening(ui, path);
    ui.type("Cost of a false positive", "12");
    ui.type("Cost of a false negative", "80");
    for (const QString page : {"Overview", "Bins", "Calibration", "Recalibrate", "Groups", "Compare"}) {
        timeSliders(ui, page);
    }
    ui.showTab("Costs");
    for (const QString part : {"Cost table", "Capacity", "If costs are wrong", "How sure we are", "Scenarios"}) {
        timeSliders(ui, part);
    }
    timeCosts(ui);
    // A limit on the middle one of three actions makes the cohort minimum a search.
    ui.document().edit("three actions", [](Terms& terms) {
        terms.costs.value().actions = {{"allow", {300, 0}}, {"review", {120, 25}}, {"block", {0, 120}}};
        terms.setRule({});
        terms.capacity = {"review", 100, 1000};
    });
    timeSliders(ui, "Overview");
    ui.click("Undo");
    timeAnalysis(ui);
    print("Closing the study", millisecondsOf([&] { ui.document().close(); }));
    return 0;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return 1;
}
