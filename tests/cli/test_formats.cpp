#include "files/small_files.h"
#include "signing/contract_files.h"
#include "support/json.h"
#include "support/program.h"
#include "support/registry.h"
#include "support/signing.h"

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
            // It gains the default limit on regret, and nothing else changes.
            Json expected = parseJson(readSmallFile(sample(name + ".study.json")));
            expected["terms"]["gates"]["max_regret"] = 0.05;
            QCOMPARE(canonicalJson(parseJson(studyText(study, sample(name + ".study.json")))), canonicalJson(expected));
            QCOMPARE(cli({"report", sample(name + ".study.json"), "--json"}).json()["evidence_id"], stored.evidenceId);
        }
        QVERIFY(
            PrivateKey::fromPem(readSecretFile(sample("sample-private.pem")).view(), Secret("sample")).publicKey() ==
            loadPublicKey(sample("sample.pub")));
    }

    /// Its top bin is biased, which the first release took for chance; and its minimum ignores its limit.
    void aStoredContractIsCheckedByTheRulesItWasSignedUnder() {
        const std::string path = sample("weighted.contract.json");
        const Contract stored = UntrustedContract::load(path).contract;
        const Run verified = cli({"verify", path, "--trust", sample("sample.pub"), "--at", toText(stored.notBefore),
                                  "--evidence", sample("weighted.csv")});
        QVERIFY2(verified.status == 0, qPrintable(verified.out + verified.err));
        VERIFY_CONTAINS(verified.out, "when the probability is at least 0.98");
        VERIFY_CONTAINS(verified.out, "in hindsight with no limit");
        VERIFY_CONTAINS(verified.out, "do not bound what errors in the probabilities cost");
        Terms today = editable(stored.terms);
        today.gates.version = kContractVersion;
        VERIFY_CONTAINS(
            failedGates(price(evidenceOfFile(sample("weighted.csv"), stored.settings), today, stored.notBefore)),
            "bias");
    }

    void aStoredContractOfVersion2StillVerifies() {
        const std::string folder = sourcePath("tests/data/formats/2/");
        const Contract stored = UntrustedContract::load(folder + "sliced.contract.json").contract;
        const Run verified = cli({"verify", folder + "sliced.contract.json", "--trust", folder + "sample.pub", "--at",
                                  toText(stored.notBefore), "--evidence", folder + "cohort.csv"});
        QVERIFY2(verified.status == 0, qPrintable(verified.out + verified.err));
        VERIFY_CONTAINS(verified.out, "ACCEPTED because");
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
            study.terms.gates.maxRegret = kInfinity;
            study.terms.slices = {{"region"}, {{"amount from 900", "a reason"}}};
            QCOMPARE(schemaFaults("study", studyText(study, sample("copy.json"))), "");
            Progress progress;
            const Contract contract = contractOn(
                measure(evidenceOfFile(study.cohort.path, study.cohort.settings).source, study.calibrator, progress),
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
};

REGISTER_TEST(FormatsTest, QCoreApplication)
#include "test_formats.moc"
