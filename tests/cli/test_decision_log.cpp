#include "files/small_files.h"
#include "support/json.h"
#include "support/program.h"
#include "support/registry.h"
#include "support/signing.h"

#include <QDir>

#include <filesystem>

using namespace calibrant;
using namespace calibrant::test;

class DecisionLogTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        folder_ = scratchPath("");
        const Contract contract = contractOn(evidenceOf(labCohort()));
        overwrite(folder_ + "c.json", textOf(contract));
        overwrite(folder_ + "scope.json", scopeFileText(contract));
        overwrite(folder_ + "owner.pub", keyOf("owner").publicKey().pem());
        overwrite(folder_ + "a.csv", "id,score\na,0.5\n");
        overwrite(folder_ + "b.csv", "id,score\nb,0.5\n");
    }

    void theNameGivesTheFormat() {
        QCOMPARE(shell("decide a.csv -o d.CSV && decide a.csv -o d.jsonl && decide a.csv -o d.log --format csv").status,
                 0);
        QVERIFY(contentsOf("d.CSV").startsWith("id,group,") && contentsOf("d.log").startsWith("id,group,"));
        QVERIFY(contentsOf("d.jsonl").startsWith(R"({"id":"a")"));
        for (const char* output : {"e.parquet", "e.csv.gz", "e.xlsx", "e.csv --format jsonl", "e.jsonl --format csv"}) {
            const Run run = shell(std::string("decide a.csv -o ") + output);
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.err, ".csv");
        }
        QCOMPARE(QDir(QString::fromStdString(folder_)).entryList({"e.*"}), QStringList());
    }

    void aLogIsAddedToOrReplacedOnlyWhenAsked() {
        QCOMPARE(shell("decide a.csv -o d.csv --append").status, 0);
        const QByteArray first = contentsOf("d.csv");
        VERIFY_CONTAINS(shell("decide b.csv -o d.csv").err, "--append");
        QCOMPARE(shell("decide b.csv -o d.csv --append --replace").status, 2);
        QCOMPARE(shell("decide scope.json -o d.csv --replace").status, 2);
        QCOMPARE(contentsOf("d.csv"), first);
        QCOMPARE(shell("decide b.csv -o d.csv --append && cut -d, -f1 d.csv").out, "id\na\nb\n");
        QCOMPARE(shell("decide b.csv -o d.csv --replace && cut -d, -f1 d.csv").out, "id\nb\n");
    }

    void onlyALogOfTheSameLayoutIsAddedTo() {
        shell("decide a.csv -o json.log; decide a.csv -o csv.log --format csv; sed s/auto-clear/allow/ csv.log "
              ">other.csv;"
              "printf 'my notes' >notes; printf '{\"id\": \"x\"}' >row.jsonl");
        for (const auto& [name, options, why] : {std::tuple("json.log", " --format csv", "is JSON Lines"),
                                                 {"csv.log", "", "is CSV"},
                                                 {"other.csv", "", "other columns"},
                                                 {"notes", "", "not a log"},
                                                 {"row.jsonl", "", "not a log"},
                                                 {"a.csv", "", "not a log"}}) {
            const QByteArray before = contentsOf(name);
            VERIFY_CONTAINS(shell(std::string("decide b.csv --append -o ") + name + options).err, why);
            QCOMPARE(contentsOf(name), before);
        }
    }

    void aHalfWrittenLineDoesNotSpoilWhatIsAdded() {
        overwrite(folder_ + "two.csv", "id,score\nx,0.5\ny,0.5\n");
        overwrite(folder_ + "outcomes.csv", "id,label\n");
        for (const std::string log : {"d.csv", "d.jsonl"}) {
            for (const auto& [size, decisions] : {std::pair("-1", 3), {"-2", 2}, {"-99", 2}, {"12", 1}, {"0", 1}}) {
                const Run run = shell("decide two.csv --replace -o " + log + " && truncate -s " + size + ' ' + log +
                                      " && decide b.csv --append -o " + log + " && \"$0\" monitor c.json " + log +
                                      " outcomes.csv --trust owner.pub --json");
                QVERIFY2(run.status == 0, qPrintable(run.err));
                QCOMPARE(run.json()["decisions"], decisions);
                QCOMPARE(run.err.contains("half-written"), decisions < 3 && size[0] != '0');
            }
        }
    }

    void aPipeAndADeviceStayWhatTheyAre() {
        QCOMPARE(shell("mkfifo p.csv; timeout 60 cut -d, -f1 p.csv & decide a.csv -o p.csv; wait").out, "id\na\n");
        QVERIFY(std::filesystem::is_fifo(folder_ + "p.csv"));
        VERIFY_CONTAINS(shell("decide a.csv -o /dev/stdout").out, "manual-review");
    }

    void anInputIsNeverTheOutput() {
        shell("mkdir parts; cp a.csv parts/part-0.csv; ln -s a.csv link.csv");
        const QByteArray scope = contentsOf("scope.json");
        for (const char* command : {"a.csv --replace -o link.csv", "- --replace -o a.csv <a.csv", "a.csv >>a.csv",
                                    "parts --replace -o parts/part-0.csv", "a.csv --replace -o scope.json"}) {
            VERIFY_CONTAINS(shell(std::string("decide ") + command).err, "one of the inputs");
        }
        QCOMPARE(contentsOf("a.csv"), "id,score\na,0.5\n");
        QCOMPARE(contentsOf("parts/part-0.csv"), contentsOf("a.csv"));
        QCOMPARE(contentsOf("scope.json"), scope);
    }

    void recordsAndTheNextCohortAreAsPrivateAsTheirSource() {
        overwrite(folder_ + "outcomes.csv", "id,label\na,1\n");
        QCOMPARE(shell("umask 022; chmod 600 a.csv; chmod 644 b.csv outcomes.csv; decide a.csv -o a.jsonl;"
                       "decide b.csv -o b.jsonl; \"$0\" monitor c.json a.jsonl outcomes.csv --trust owner.pub --at " +
                       toText(plusDays(now(), 40)) +
                       " --next-study v2.study.json >/dev/null; stat -c %a a.jsonl b.jsonl v2.cohort.csv")
                     .out,
                 "600\n644\n600\n");
    }

    void aPipeOnTheWrongScaleIsHeldAndSaidToBe() {
        const Run run = shell("{ echo id,score; seq -f 'x%g,0.5' 20000; seq -f 'y,%g' 2 30000; } | decide - -o d.csv");
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.err, "29,999 of 49,999 scores are outside 0 to 1");
        QCOMPARE(contentsOf("d.csv").count(",hold,invalid-score,"), 49'999);
        QCOMPARE(shell("{ echo id,score; seq -f 'x%g,nan' 200; } | decide -").status, 0);
    }

private:
    /// In the test's folder, where `decide` has all but its table and its options.
    Run shell(const std::string& script) const {
        return runProgram("sh",
                          {"-c",
                           R"(decide() { "$0" decide c.json --trust owner.pub --scope scope.json "$@"; }; )" + script,
                           cliPath().toStdString()},
                          {}, QString::fromStdString(folder_));
    }
    [[nodiscard]] QByteArray contentsOf(const std::string& name) const {
        return QByteArray::fromStdString(readSmallFile(folder_ + name));
    }

    std::string folder_;
};

REGISTER_TEST(DecisionLogTest, QCoreApplication)
#include "test_decision_log.moc"
