#include "files/small_files.h"
#include "support/fixtures.h"
#include "support/json.h"
#include "support/program.h"
#include "support/registry.h"

using namespace calibrant;
using namespace calibrant::test;

class CommandLineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theReportIsReadableByDefault() {
        const Run run = cli({"report", sourcePath("resources/examples/lab.study.json")});
        QCOMPARE(run.status, 0);
        for (const char* part : {"900 rows, 450 events", "Unproven", "9,800", "5,120", "4,680", "manual-review"}) {
            VERIFY_CONTAINS(run.out, part);
        }
    }

    void optionsSetTheTerms() {
        const std::string cohort = writeScratch(csvOf(labCohort()));
        const Json policy = cli({"report", cohort, "--json", "--cost-fp", "12", "--cost-fn", "80", "--cost-tp", "20",
                                 "--cost-tn", "-8"})
                                .json()["policy"];
        QCOMPARE(policy["thresholds"][0], 0.25);
        QCOMPARE(policy["total_cost"], 420 * 20 + 280 * 12 + 30 * 80 - 170 * 8);
        QCOMPARE(cli({"report", "-", "--json", "--cost-fp", "12", "--cost-fn", "80", "--threshold", "best"},
                     csvOf(labCohort()))
                     .json()["policy"]["source"],
                 "empirical");
        QVERIFY(cli({"report", cohort, "--json"}).json()["policy"].is_null());
    }

    void theExitStatusTellsMeritsFromMistakes() {
        const std::string cohort = writeScratch(csvOf(labCohort()));
        QCOMPARE(cli({"report", cohort, "--check"}).status, 1);
        QCOMPARE(cli({"report", cohort, "--check", "--hold", "0"}).status, 0);
        for (const Words& mistake : std::vector<Words>{{},
                                                       {"report"},
                                                       {"report", "absent.csv"},
                                                       {"report", cohort, "--cost-fp", "12"},
                                                       {"report", cohort, "--hold", "10"},
                                                       {"report", cohort, "--max-gap", "nan"},
                                                       {"report", cohort, "--colour"}}) {
            const Run run = cli(mistake);
            QCOMPARE(run.status, 2);
            QVERIFY(run.out.isEmpty() && !run.err.isEmpty());
        }
    }

    void aBadRowIsNamedByFileLineColumnAndValue() {
        const Run run = cli({"report", writeScratch("id,score,label\na,0.2,0\nb,1.2,1\nc,7,1\n", "q3.csv")});
        QCOMPARE(run.status, 2);
        for (const char* part : {"q3.csv", "Line 3", "\"score\"", "\"1.2\"", "1 more", "--scale"}) {
            VERIFY_CONTAINS(run.err, part);
        }
    }

    void everyCommandShowsAnExample() {
        for (const std::string command : {"report", "init", "keygen", "export", "verify"}) {
            VERIFY_CONTAINS(cli({command, "--help"}).out,
                            QString::fromStdString("Examples:\n  calibrant-cli " + command));
        }
    }

    void fromACohortToAVerifiedContract() {
        const std::string study = scratchPath("review.study.json");
        const std::string key = scratchPath("owner");
        const std::string contract = scratchPath("v1.json");
        const std::string passphrase = writeScratch("correct horse\n", "passphrase.txt");
        const Words init{
            "init", writeScratch(csvOf(labCohort())), "--cost-fp", "12", "--cost-fn", "80", "--hold", "0", "-o", study};
        const Words sign{"export", study, "--key", key + ".key", "--passphrase-file", passphrase, "-o", contract};
        QCOMPARE(cli(init).status, 0);
        QCOMPARE(cli(init).status, 2);
        QCOMPARE(cli({"keygen", "-o", key}).status, 2);
        QCOMPARE(cli({"keygen", "-o", key, "--passphrase-file", passphrase}).status, 0);

        const Run incomplete = cli(sign);
        QCOMPARE(incomplete.status, 1);
        VERIFY_CONTAINS(incomplete.err, "owners.threshold");
        overwrite(study, studyText({loadStudy(study).cohort, signableTerms()}, study));
        QCOMPARE(cli(sign).status, 0);
        QCOMPARE(cli(sign).status, 2);

        const Json verdict = cli({"verify", contract, "--trust", key + ".pub", "--json"}).json();
        QCOMPARE(verdict["valid"], true);
        QCOMPARE(verdict["version"], 1);
        QCOMPARE(cli({"keygen", "-o", key + "2", "--no-passphrase"}).status, 0);
        const Run stranger = cli({"verify", contract, "--trust", key + "2.pub"});
        QCOMPARE(stranger.status, 1);
        VERIFY_CONTAINS(stranger.out, "untrusted");
    }
};

REGISTER_TEST(CommandLineTest, QCoreApplication)
#include "test_command_line.moc"
