#include "support/fixtures.h"
#include "support/registry.h"
#include "support/window_driver.h"

#include <QApplication>
#include <QFile>
#include <QRegularExpression>

#include <thread>

using namespace calibrant;
using namespace calibrant::test;

class MemoTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aMemoAndALoadDoNotCancelEachOther() {
        const WindowDriver ui;
        ui.openExample("lab");
        std::atomic<bool> isReleased = false;
        bool hasLoaded = false;
        ui.document().loading().start(
            [&](Progress& progress) {
                while (!isReleased) {
                    progress.throwIfCancelled();
                    std::this_thread::yield();
                }
                return true;
            },
            [&](bool /*result*/) { hasLoaded = true; }, {});
        const std::string path = scratchPath("memo.pdf");
        ui.trigger("Save a decision memo");
        ui.answerFileDialog(path);
        const bool isSaved = QTest::qWaitFor([&] { return QFile::exists(QString::fromStdString(path)); }, 20'000);
        isReleased = true;
        Job::waitForAll();
        QVERIFY(isSaved);
        QTRY_VERIFY(hasLoaded);
    }

    void theMemoIsAPdfOfTwoOrThreePages() {
        const WindowDriver ui;
        ui.openExample("lab");
        const std::string path = scratchPath("memo.pdf");
        ui.trigger("Save a decision memo");
        ui.answerFileDialog(path);
        VERIFY_CONTAINS(ui.text("notice"), "The memo is saved");
        QFile memo(QString::fromStdString(path));
        QVERIFY(memo.open(QIODevice::ReadOnly));
        QVERIFY(QString::fromLatin1(memo.readAll()).contains(QRegularExpression("/Count [23]\\s")));
    }
};

REGISTER_TEST(MemoTest, QApplication)
#include "test_memo.moc"
