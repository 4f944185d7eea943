#include "document/recovery.h"
#include "files/small_files.h"
#include "support/program.h"
#include "support/registry.h"
#include "support/window_driver.h"

#include <QDir>
#include <csignal>
#include <sys/resource.h>

using namespace calibrant;
using namespace calibrant::test;

namespace {

std::string writeLabStudy(const std::string& path, double falsePositive = 12) {
    std::string text =
        studyText({{sourcePath("resources/examples/lab.csv"), {}}, termsWithCosts(falsePositive, 80)}, path);
    overwrite(path, text);
    return text;
}

double falsePositiveIn(const std::string& path) {
    return loadStudy(path).terms.costs.value().actions[1].price.ifNoEvent;
}

/// A write past it kills the process or, where that signal is ignored, fails as on a full disk.
void limitFileSize(rlim_t bytes) {
    const rlimit noCore{0, 0};
    const rlimit size{bytes, RLIM_INFINITY};
    setrlimit(RLIMIT_CORE, &noCore);
    setrlimit(RLIMIT_FSIZE, &size);
}

} // namespace

class NothingIsLostTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// Not a test of its own: the two below run it in another process, to be killed.
    void editUntilKilled() {
        const std::string home = qgetenv("VICTIM_HOME").toStdString();
        if (home.empty()) {
            QSKIP("Only as another test's process.");
        }
        const WindowDriver ui(home);
        ui.load(home + "lab.study.json");
        ui.type("Cost of a false positive", "45");
        QTRY_VERIFY(
            !QDir(QString::fromStdString(home) + "calibrant/calibrant/unsaved").entryList({"*.json"}).isEmpty());
        if (qEnvironmentVariableIsSet("DIE_WHILE_SAVING")) {
            limitFileSize(100);
            ui.click("Save");
        } else {
            std::ignore = std::raise(SIGKILL);
        }
    }

    void aKilledWindowOffersItsWorkBack_data() {
        QTest::addColumn<QString>("death");
        QTest::newRow("while editing") << "DIE_WHILE_EDITING=1";
        QTest::newRow("while saving") << "DIE_WHILE_SAVING=1";
    }

    void aKilledWindowOffersItsWorkBack() {
        QFETCH(const QString, death);
        const std::string home = scratchPath("");
        const std::string path = home + "lab.study.json";
        const std::string before = writeLabStudy(path);
        QCOMPARE(runProgram("env", {"VICTIM_HOME=" + home, "TMPDIR=" + home, death.toStdString(),
                                    QCoreApplication::applicationFilePath().toStdString(), "test_nothing_is_lost",
                                    "editUntilKilled"})
                     .status,
                 -1);
        QCOMPARE(readSmallFile(path), before);
        {
            const WindowDriver ui(home);
            ui.click("Ask next time");
        }
        {
            const WindowDriver ui(home);
            VERIFY_CONTAINS(ui.allText(), "Your changes to lab.study.json were kept");
            ui.click("Restore them");
            QCOMPARE(ui.text("Cost of a false positive"), "45");
            QVERIFY(ui.window().isWindowModified());
            // An open window's own draft is not lost work.
            QTRY_VERIFY(findLostWork().empty());
            ui.click("Save");
            QCOMPARE(falsePositiveIn(path), 45);
        }
        QVERIFY(findLostWork().empty());
    }

    void aFullDiskLeavesTheStudyWholeAndSaysSo() {
        const std::string path = scratchPath("lab.study.json");
        const std::string before = writeLabStudy(path);
        const WindowDriver ui;
        ui.load(path);
        ui.type("Cost of a false positive", "45");
        std::ignore = std::signal(SIGXFSZ, SIG_IGN);
        limitFileSize(100);
        ui.click("Save");
        limitFileSize(RLIM_INFINITY);
        VERIFY_CONTAINS(ui.allText(), "Nothing was changed. Make room on the disk, or choose another folder.");
        QCOMPARE(readSmallFile(path), before);
        QVERIFY(ui.window().isWindowModified());
    }

    void someoneElsesChangeIsNotOverwrittenInSilence() {
        const std::string path = scratchPath("lab.study.json");
        writeLabStudy(path);
        const WindowDriver ui;
        ui.load(path);
        ui.type("Cost of a false positive", "45");
        writeLabStudy(path, 7);
        ui.click("Save");
        VERIFY_CONTAINS(ui.allText(), "Someone else has changed this study");
        ui.click("Cancel");
        QCOMPARE(falsePositiveIn(path), 7);
        ui.click("Save");
        ui.click("Replace theirs");
        QCOMPARE(falsePositiveIn(path), 45);

        ui.type("Cost of a false positive", "46");
        ui.click("Save");
        QCOMPARE(falsePositiveIn(path), 46);

        writeLabStudy(path, 8);
        const std::string mine = scratchPath("mine.json");
        ui.click("Save");
        ui.click("Save mine beside it");
        ui.answerFileDialog(mine);
        QTRY_VERIFY(QFile::exists(QString::fromStdString(mine)));
        QCOMPARE(falsePositiveIn(mine), 46);
        QCOMPARE(falsePositiveIn(path), 8);
    }
};

REGISTER_TEST(NothingIsLostTest, QApplication)
#include "test_nothing_is_lost.moc"
