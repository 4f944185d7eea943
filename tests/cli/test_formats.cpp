#include "study/contract_files.h"
#include "study/files.h"
#include "support/json.h"
#include "support/program.h"
#include "support/registry.h"
#include "support/signing.h"

#include <QRegularExpression>

using namespace calibrant;
using namespace calibrant::test;

namespace {

std::string sample(const std::string& name) {
    return sourcePath("tests/data/formats/1/" + name);
}

/// By an independent validator: Debian's python3-jsonschema.
QString schemaFaults(const std::string& schema, std::string_view json) {
    const Run run = runProgram(
        "/usr/bin/python3",
        {"-W", "ignore", "-m", "jsonschema", sourcePath("resources/schemas/" + schema + ".schema.json")}, json);
    return run.status == 0 ? QString() : "Refused: " + run.err;
}

} // namespace

class FormatsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void storedSamplesStillOpenWhole() {
        for (const std::string name : {"plain", "full"}) {
            const std::string contract = sample(name + ".contract.json");
            const Contract stored = UntrustedContract::load(contract).contract;
            const Run verified = cli({"verify", contract, "--trust", sample("trust.json"), "--at",
                                      toText(stored.notBefore), "--evidence", sample("cohort.csv")});
            QVERIFY2(verified.status == 0, qPrintable(verified.out + verified.err));
            const Study study = loadStudy(sample(name + ".study.json"));
            QCOMPARE(canonicalJson(parseJson(studyText(study, sample(name + ".study.json")))),
                     canonicalJson(parseJson(readSmallFile(sample(name + ".study.json")))));
            QCOMPARE(cli({"report", sample(name + ".study.json"), "--json"}).json()["evidence_id"], stored.evidenceId);
        }
        QVERIFY(
            PrivateKey::fromPem(readSecretFile(sample("sample-private.pem")).view(), Secret("sample")).publicKey() ==
            loadPublicKey(sample("sample.pub")));
    }

    void theStoredLogCanBeMonitored() {
        const std::string contract = sample("plain.contract.json");
        const Instant start = UntrustedContract::load(contract).contract.notBefore;
        const auto monitorAfter = [&](int days, std::string_view outcomes) {
            return cli({"monitor", contract, sample("decisions.jsonl"), "-", "--trust", sample("trust.json"), "--at",
                        toText(plusDays(start, days)), "--json", "--check"},
                       outcomes);
        };
        // A missed event at 30 and a needless review at 12. The third row was held, which is over a tenth.
        const Run run = monitorAfter(400, "id,label\n1,1\n2,0\n");
        QCOMPARE(run.json()["realized_cost"], 42);
        QCOMPARE(run.json()["alerts"].back()["kind"], "coverage");
        QCOMPARE(run.status, 1);
        QCOMPARE(monitorAfter(10, "id,label\n").json()["immature"], 2);
        QCOMPARE(monitorAfter(10, "id,label\n1,maybe\n").status, 2);
    }

    void ourOwnOutputFitsTheSchemas() {
        for (const std::string name : {"plain", "full"}) {
            Study study = loadStudy(sample(name + ".study.json"));
            QCOMPARE(schemaFaults("study", studyText(study, sample("copy.json"))), "");
            study.terms.scope.window = signableTerms().scope.window;
            Progress progress;
            const Contract contract = contractOn(
                measure(evidenceOfFile(study.cohort.path, study.cohort.reading).source, study.calibrator, progress),
                study.terms);
            QCOMPARE(schemaFaults("predicate", parseJson(contract.payload())["predicate"].dump()), "");
            const std::string records = decisionsOn(serverOf(contract), "id,score,region\na,0.5,north\nb,high,north\n");
            for (const std::string_view record : split(trimmed(records), '\n')) {
                QCOMPARE(schemaFaults("decision", record), "");
            }
        }
        QCOMPARE(schemaFaults("trust", loadTrust(sample("trust.json")).text()), "");
        VERIFY_CONTAINS(schemaFaults("trust", R"({"format": "calibrant/trust/1", "signers": {}})"), "policies");
    }

    void theCommandsInTheDocsRun() {
        const QString page = QString::fromStdString(readSmallFile(sourcePath("docs/contracts.md")));
        QString script = "set -eu\nPATH=$1:$PATH\nexport EXAMPLES=$2\n";
        for (const QRegularExpressionMatch& block :
             QRegularExpression("```sh\n(.*?)```", QRegularExpression::DotMatchesEverythingOption).globalMatch(page)) {
            script += block.captured(1);
        }
        const Run run = runProgram("bash",
                                   {"-c", script.toStdString(), "docs", QFileInfo(cliPath()).path().toStdString(),
                                    sourcePath("resources/examples")},
                                   {}, QString::fromStdString(scratchPath("")));
        QVERIFY2(run.status == 0, qPrintable(run.err));
        VERIFY_CONTAINS(run.out, "Signature Verified Successfully");
    }

    void aProgramOutsideTheTreeLinksTheLibraryAndServesAKit() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("A library built with the sanitizers links only into a program built with them.");
#endif
        const std::string prefix = scratchPath("prefix");
        const std::string build = scratchPath("build");
        for (const Words& step : std::vector<Words>{{"--install", QFileInfo(cliPath()).path().toStdString() + "/..",
                                                     "--component", "serving", "--prefix", prefix},
                                                    {"-G", "Ninja", "-S", sourcePath("resources/examples/service"),
                                                     "-B", build, "-DCMAKE_PREFIX_PATH=" + prefix},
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
        QCOMPARE(runProgram(service, {"contract.json", "trust.json", "scope.json"}, "0.05 0.11 0.35",
                            QString::fromStdString(kit))
                     .out,
                 "hold unsupported\nauto-clear \nmanual-review \n");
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
};

REGISTER_TEST(FormatsTest, QCoreApplication)
#include "test_formats.moc"
