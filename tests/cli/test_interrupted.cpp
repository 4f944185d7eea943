#include "files/small_files.h"
#include "signing/export.h"
#include "support/program.h"
#include "support/registry.h"
#include "support/signing.h"

#include <QDir>

using namespace calibrant;
using namespace calibrant::test;

class InterruptedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aWriteThatIsCutShortLeavesWhatWasThere_data() {
        QTest::addColumn<bool>("isKilled");
        QTest::newRow("killed") << true;
        QTest::newRow("disk full") << false;
    }

    void aWriteThatIsCutShortLeavesWhatWasThere() {
        QFETCH(const bool, isKilled);
        const std::string folder = scratchPath("");
        const std::string contract = folder + "v1.json";
        // A write past the limit on a file's size kills the process or, with that signal ignored, fails.
        const auto cutShort = [&](Words command) {
            const std::string limit =
                std::string(isKilled ? "" : "trap '' XFSZ; ") + "ulimit -c 0; ulimit -f 1; exec \"$@\"";
            command.insert(command.begin(), {"-c", limit, "sh", cliPath().toStdString()});
            const Run run = runProgram("sh", command);
            return isKilled ? run.status == -1 : run.status == 2 && run.err.contains("Nothing was changed");
        };
        overwrite(folder + "study.json",
                  studyText({{writeScratch(csvOf(labCohort())), {}}, signableTerms()}, folder + "study.json"));
        writeNewKey(folder + "owner", {});
        writeNewKey(folder + "controller", {});

        const Words exporting{"export", folder + "study.json", "--key", folder + "owner.key", "-o", contract};
        QVERIFY(cutShort(exporting));
        QCOMPARE(QDir(QString::fromStdString(folder)).entryList(QDir::Files | QDir::Hidden).join(' '),
                 "controller.key controller.pub owner.key owner.pub study.json");
        QCOMPARE(cli(exporting).status, 0);

        const std::string before = readSmallFile(contract);
        const Words approving{
            "approve", contract, "--key", folder + "controller.key", "--expect", UntrustedContract::parse(before).id};
        QVERIFY(cutShort(approving));
        QCOMPARE(readSmallFile(contract), before);
        QCOMPARE(cli(approving).status, 0);
        QCOMPARE(cli({"verify", contract, "--trust", folder + "controller.pub"}).status, 0);

        const std::string log = writeScratch("yesterday's decisions");
        QVERIFY(
            cutShort({"decide", contract, writeScratch(csvOf(labCohort())), "--trust", folder + "owner.pub", "--scope",
                      writeScratch(scopeFileText(UntrustedContract::parse(before).contract)), "-o", log, "--replace"}));
        QCOMPARE(readSmallFile(log), "yesterday's decisions");
    }
};

REGISTER_TEST(InterruptedTest, QCoreApplication)
#include "test_interrupted.moc"
