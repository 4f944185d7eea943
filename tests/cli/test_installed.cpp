#include "files/small_files.h"
#include "signing/contract_files.h"
#include "support/postgres.h"
#include "support/registry.h"
#include "support/signing.h"

#include <QDir>
#include <QRegularExpression>

using namespace calibrant;
using namespace calibrant::test;

namespace {

std::string buildFolder() {
    return QFileInfo(cliPath()).path().toStdString() + "/..";
}

} // namespace

class InstalledTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        const Run run = runProgram("cmake", {"--install", buildFolder(), "--prefix", prefix_});
        QVERIFY2(run.status == 0, qPrintable(run.err));
    }

    /// Each page may use the files of those before it.
    void theCommandsInTheManualRun() {
        const Postgres database;
        const QRegularExpression blocks("```sh\n(.*?)```", QRegularExpression::DotMatchesEverythingOption);
        QStringList pages{"contracts.md", "monitoring.md"};
        pages += QDir(QString::fromStdString(sourcePath("docs"))).entryList({"*.md"}) << "../README.md";
        pages.removeDuplicates();
        QString script =
            "set -eu\nPATH=$1/bin:$PATH\nexport EXAMPLES=$1/share/calibrant/examples\ncp \"$EXAMPLES/lab.csv\" .\n" +
            QString::fromStdString(database.exports());
        for (const QString& page : pages) {
            for (const auto& block :
                 blocks.globalMatch(QString::fromStdString(readSmallFile(sourcePath("docs/" + page.toStdString()))))) {
                // The two that build and test are tried by packaging/try-on-fresh-debian.
                script += block.captured(1).startsWith("packaging/") ? "" : block.captured(1);
            }
        }
        const Run run = runProgram("bash", {"-c", script.toStdString(), "docs", prefix_}, {},
                                   QString::fromStdString(scratchPath("")));
        QVERIFY2(run.status == 0, qPrintable(run.err));
        for (const char* shown : {"Signature Verified Successfully", "2 under chargeback-review", "A query rounded"}) {
            VERIFY_CONTAINS(run.out, shown);
        }
    }

    void theManualsLinksLeadSomewhere() {
        const QDir docs(QString::fromStdString(sourcePath("docs")));
        for (const QString& page : docs.entryList({"*.md"}) + QStringList{"../README.md"}) {
            const QString text = QString::fromStdString(readSmallFile(docs.filePath(page).toStdString()));
            for (const auto& link : QRegularExpression("\\]\\((?!https:)([^)#]+)").globalMatch(text)) {
                QVERIFY2(QFileInfo(docs.filePath(page)).dir().exists(link.captured(1)),
                         qPrintable(page + ": " + link.captured(1)));
            }
        }
    }

    void theShellAndTheDesktopKnowIt() {
        const std::string share = prefix_ + "/share/";
        const auto completionsOf = [&](const std::string& words, int at) {
            return runProgram("bash", {"-c",
                                       ". \"$0\"; COMP_WORDS=(" + words + "); COMP_CWORD=" + std::to_string(at) +
                                           "; _calibrant_cli; echo ${COMPREPLY[*]}",
                                       share + "bash-completion/completions/calibrant-cli"})
                .out;
        };
        QCOMPARE(completionsOf("calibrant-cli d", 1), "diff decide\n");
        QCOMPARE(completionsOf("calibrant-cli sql --di", 2), "--dialect --digits\n");
        VERIFY_CONTAINS(readSmallFile(share + "man/man1/calibrant-cli.1").c_str(), "\\-\\-supersedes");
        if (QFile::exists(QString::fromStdString(prefix_ + "/bin/calibrant"))) {
            QCOMPARE(
                runProgram("desktop-file-validate", {share + "applications/org.calibrant.Calibrant.desktop"}).status,
                0);
        }
    }

    void aProgramOutsideTheTreeLinksTheLibraryAndServesAKit() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("A library built with the sanitizers links only into a program built with them.");
#endif
        const std::string prefix = scratchPath("prefix");
        const std::string build = scratchPath("build");
        for (const Words& step :
             std::vector<Words>{{"--install", buildFolder(), "--component", "serving", "--prefix", prefix},
                                {"-G", "Ninja", "-S", sourcePath("resources/examples/service"), "-B", build,
                                 "-DCMAKE_PREFIX_PATH=" + prefix},
                                {"--build", build}}) {
            const Run run = runProgram("cmake", step);
            QVERIFY2(run.status == 0, qPrintable(run.out + run.err));
        }
        Trust trust;
        trust.policies["chargeback-review"].roles["threshold"].signers = {
            trust.addSigner("owner", keyOf("owner").publicKey())};
        const std::string kit = scratchPath("kit");
        writeServingKit(kit, textOf(contractOn(evidenceOf(labCohort()))), trust, now());
        const QString service = QString::fromStdString(build + "/service");
        QCOMPARE(runProgram(service, {"contract.json", "trust.json", "scope.json"}, "0.05 0.11 nan\n\n0,5\n0.35",
                            QString::fromStdString(kit))
                     .out,
                 "hold unsupported\nauto-clear \nhold invalid-score\nhold invalid-score\nhold invalid-score\n"
                 "manual-review \n");
        QVERIFY(!runProgram("ldd", {service.toStdString()}).out.contains("Qt"));

        const QString command = QRegularExpression("calibrant-cli( decide .*)")
                                    .match(QString::fromStdString(readSmallFile(kit + "/README.txt")))
                                    .captured(1);
        QCOMPARE(runProgram("sh", {"-c", "\"$0\"" + command.toStdString(), cliPath().toStdString()}, {},
                            QString::fromStdString(kit))
                     .status,
                 0);
        VERIFY_CONTAINS(readSmallFile(kit + "/decisions.jsonl").c_str(), "manual-review");
    }

private:
    std::string prefix_ = scratchPath("installed");
};

REGISTER_TEST(InstalledTest, QCoreApplication)
#include "test_installed.moc"
