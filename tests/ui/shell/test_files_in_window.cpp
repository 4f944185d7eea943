#include "files/small_files.h"
#include "support/registry.h"
#include "support/window_driver.h"

#include <QDropEvent>
#include <QMimeData>
#include <QSemaphore>

using namespace calibrant;
using namespace calibrant::test;

class FilesInWindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aStudyIsSavedListedAndReopened() {
        const WindowDriver ui;
        ui.openExample("lab");
        VERIFY_CONTAINS(ui.window().windowTitle(), "lab.csv");
        ui.type("Cost of a false positive", "45");
        QVERIFY(ui.window().isWindowModified());
        const std::string path = scratchPath("review.study.json");
        ui.click("Save");
        ui.answerFileDialog(path);
        QTRY_VERIFY(!ui.window().isWindowModified());
        VERIFY_CONTAINS(ui.window().windowTitle(), "review.study.json");
        ui.trigger("Close study");
        ui.click("review.study.json");
        QCOMPARE(ui.text("Cost of a false positive"), "45");
    }

    void unsavedWorkIsNotLostWithoutAQuestion() {
        const WindowDriver ui;
        ui.openExample("lab");
        ui.type("Cost of a false positive", "45");
        ui.window().close();
        ui.click("Cancel");
        QVERIFY(ui.window().isVisible());
        ui.window().open(QString::fromStdString(writeScratch(csvOf(labPolicyCohort()))));
        ui.click("Discard");
        VERIFY_CONTAINS(ui.text("cohortCounts"), "12 rows");

        ui.type("Threshold", "0.3");
        const std::string path = scratchPath("kept.json");
        ui.window().close();
        ui.click("Save");
        ui.answerFileDialog(path);
        QTRY_VERIFY(!ui.window().isVisible());
        QVERIFY(loadStudy(path).terms.rule.source == RuleSource(ChosenRule{{0.3}}));
    }

    void aDroppedFileOpens() {
        const WindowDriver ui;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(QString::fromStdString(writeScratch(csvOf(labCohort()), "dropped.csv")))});
        QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&ui.window(), &enter);
        QApplication::sendEvent(&ui.window(), &drop);
        QTRY_VERIFY(ui.window().windowTitle().contains("dropped.csv"));
    }

    void badInputLeavesTheOpenStudyAsItWas() {
        const WindowDriver ui;
        ui.openExample("lab");
        const Study before = ui.document().study();
        ui.window().open(QString::fromStdString(writeScratch("id,score,label\na,0.2,0\nb,high,1\n", "bad.csv")));
        QTRY_VERIFY(ui.allText().contains("Line 3, column \"score\": \"high\" is not a number"));
        VERIFY_CONTAINS(ui.allText(), "bad.csv");
        ui.click("Cancel");
        ui.window().open(
            QString::fromStdString(writeScratch(R"({"format": "calibrant/study/1", "cohrot": {}})", "bad.json")));
        QTRY_VERIFY(ui.allText().contains("bad.json: The key \"cohrot\" is unknown"));
        ui.click("Close");
        QVERIFY(ui.document().study() == before);
        QCOMPARE(ui.text("Total cost"), "9,800");
    }

    void longWorkShowsProgressAndACancelledResultIsDropped() {
        const WindowDriver ui;
        ui.openExample("lab");
        QSemaphore release;
        bool delivered = false;
        const auto work = [&](Progress& progress) {
            progress.report("Reading rows", 0.5);
            release.acquire();
            return true;
        };
        ui.document().loading().start(work, [&](bool /*result*/) { delivered = true; }, {});
        QTRY_VERIFY(ui.allText().contains("Reading rows"));
        ui.type("Threshold", "0.2");
        const QString total = ui.text("Total cost");
        ui.click("Cancel this work");
        release.release();
        Job::waitForAll();
        QApplication::processEvents();
        QCOMPARE(total, "5,120");
        QVERIFY(!delivered && !ui.shows("Progress"));
    }

    void aChangeOnDiskIsNoticedAtOnce() {
        const WindowDriver ui;
        const std::string path = writeScratch(csvOf(labCohort()));
        ui.load(path);
        overwrite(path, csvOf(labPolicyCohort()));
        VERIFY_CONTAINS(ui.text("notice"), "changed on disk");
        ui.click("Load it again");
        QTRY_VERIFY(ui.text("cohortCounts").startsWith("12 rows"));
    }

    void aStudyWhoseCohortMovedAsksWhereItIs() {
        const Study study{{scratchPath("gone.csv"), {}}, termsWithCosts(12, 80)};
        const WindowDriver ui;
        ui.window().open(QString::fromStdString(writeScratch(studyText(study, scratchPath("s.json")), "s.json")));
        ui.click("Find the cohort");
        ui.answerFileDialog(writeScratch(csvOf(labCohort()), "moved.csv"));
        QCOMPARE(ui.text("Total cost"), "5,120");
        QVERIFY(ui.window().isWindowModified());
    }
};

REGISTER_TEST(FilesInWindowTest, QApplication)
#include "test_files_in_window.moc"
