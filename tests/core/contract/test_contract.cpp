#include "base/digest.h"
#include "contract/verification.h"
#include "files/small_files.h"
#include "policy/report_json.h"
#include "signing/export.h"
#include "support/fixtures.h"
#include "support/registry.h"
#include "support/signing.h"

#include <QFileInfo>
#include <nlohmann/json.hpp>

using namespace calibrant;
using namespace calibrant::test;

namespace {

Draft draftOf(const Terms& terms, const ExportOptions& options = {}) {
    return draftContract(evidenceOf(labCohort()), terms, options, now());
}

std::string signedText(const std::string& payload = draftOf(signableTerms()).contract.payload()) {
    return signedBy({"owner"}, payload);
}

std::string reasonOf(const std::string& text, int daysAhead = 0) {
    const auto rejection = verify(text, trustIn("owner"), plusDays(now(), daysAhead)).rejection();
    return rejection ? kReasonNames(*rejection) : "valid";
}

} // namespace

class ContractTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSignedContractVerifiesAndHoldsNoRow() {
        const Evidence evidence = evidenceOf(labCohort());
        const std::string path = scratchPath("v1.json");
        const std::string id =
            writeContract(draftContract(evidence, signableTerms(), {}, now()).contract, keyOf("owner"), path);
        const Verification result = verify(readSmallFile(path), trustIn("owner"), now());
        QVERIFY2(result.valid(), result.message().c_str());
        const std::string payload = Envelope::parse(readSmallFile(path)).payload();
        QCOMPARE(id, "sha256:" + toHex(sha256(payload)));
        QCOMPARE(result.contract().value().cohortSha256, toHex(sha256(csvOf(labCohort()))));
        QCOMPARE(result.contract().value().terms.rule.thresholds[0], 12.0 / 92);
        QVERIFY(payload.find("\"c17\"") == std::string::npos);
        QVERIFY(payload.find(QDir::tempPath().toStdString() + '/') == std::string::npos);
        VERIFY_CONTAINS(errorOf([&] { writeContract(result.contract().value(), keyOf("owner"), path); }),
                        "never overwritten");
    }

    void allThatIsMissingIsListed() {
        const QString refusal = errorOf([] { draftContract(evidenceOf(labCohort()), {}, {}, now()); });
        for (const char* part : {"[support]", "No costs", "policy", "scope.event", "scope.window", "owners.costs",
                                 "\"held-out\"", "\"window\""}) {
            VERIFY_CONTAINS(refusal, part);
        }
        QVERIFY(!refusal.contains("\"unique\""));
    }

    void aRuleThatDecidesNothingCannotBeSigned() {
        Terms terms = signableTerms();
        terms.setRule(ChosenRule{{0.5}});
        VERIFY_CONTAINS(errorOf([&] { draftOf(terms); }), "rule.reason");
        terms.setRule(ChosenRule{{0}}, "all");
        VERIFY_CONTAINS(errorOf([&] { draftOf(terms); }), "same action");
        terms.rule = {};
        terms.costs.value().actions[1].price.ifNoEvent = 0;
        VERIFY_CONTAINS(errorOf([&] { draftOf(terms); }), "never the cheapest");
    }

    void aLifeIsShortenedToFitAndSaysSo() {
        const auto days = [](const Draft& draft) {
            return dayOf(draft.contract.expires).number - dayOf(draft.contract.notBefore).number;
        };
        Terms terms = signableTerms();
        QCOMPARE(days(draftOf(terms)), 90);
        QVERIFY(draftOf(terms).notices.empty());
        // The window ended 60 days ago, outcomes took 30, and evidence is fresh for 365.
        QCOMPARE(days(draftOf(terms, {365, {}})), 335);
        terms.setRule(ChosenRule{{0.5}}, "queue outage");
        QCOMPARE(days(draftOf(terms)), 30);
        VERIFY_CONTAINS(draftOf(terms).notices.at(0).text.c_str(), "shortened");
    }

    void versionsFormAChainOfOnePolicy() {
        const UntrustedContract first = UntrustedContract::parse(signedText());
        const Draft second = draftOf(signableTerms(), {{}, first});
        QCOMPARE(second.contract.version, 2);
        QCOMPARE(second.contract.supersedes, first.id);
        Terms other = signableTerms();
        other.policyName = "another";
        VERIFY_CONTAINS(errorOf([&] { draftOf(other, {{}, first}); }), "same policy");
    }

    void timeEndsAContract() {
        const std::string text = signedText();
        QCOMPARE(reasonOf(text, -1), "not-yet-valid");
        QCOMPARE(reasonOf(text, 89), "valid");
        QCOMPARE(reasonOf(text, 90), "expired");
        QCOMPARE(reasonOf(text, 336), "stale");
    }

    void anotherKeyOrAnyChangedByteIsUntrusted() {
        const std::string text = signedText();
        QCOMPARE(verify(text, Trust::ofKey(PrivateKey::generate().publicKey()), now()).rejection(), Reason::Untrusted);
        QCOMPARE(reasonOf("{}"), "untrusted");
        Json envelope = parseJson(text);
        const std::string payload = Envelope::parse(text).payload();
        for (std::size_t i = 0; i < payload.size(); ++i) {
            std::string changed = payload;
            changed[i] ^= 1;
            envelope["payload"] = toBase64(changed);
            QCOMPARE(reasonOf(envelope.dump()), "untrusted");
        }
    }

    void aGoodSignatureDoesNotExcuseABadContract_data() {
        QTest::addColumn<QString>("pointer");
        QTest::addColumn<QString>("value");
        const auto add = [](const char* pointer, const char* value) { QTest::newRow(pointer) << pointer << value; };
        add("/terms/costs/actions/0/if_event", "800");
        add("/terms/owners/costs", "\"treasury\"");
        add("/terms/rule/thresholds/0", "0.5");
        add("/terms/held_bins", "[99]");
        add("/terms/only_on_sundays", "true");
        add("/only_on_sundays", "true");
        add("/version", "2");
        add("/expires", "\"2999-01-01T00:00:00Z\"");
        add("/report/policy/total_cost", "1");
        add("/report/bins/0/count", "500");
        add("/report/gate_inputs/bins/1/events", "11");
    }

    void aGoodSignatureDoesNotExcuseABadContract() {
        QFETCH(const QString, pointer);
        QFETCH(const QString, value);
        Json statement = parseJson(draftOf(signableTerms()).contract.payload());
        QCOMPARE(reasonOf(signedText(statement.dump(1))), "valid");
        statement["predicate"][Json::json_pointer(pointer.toStdString())] = parseJson(value.toStdString());
        QCOMPARE(reasonOf(signedText(statement.dump())), "invalid-contract");
    }

    void theVerifierBoundsTheRegretFromTheSignedSums() {
        Contract strict = draftOf(signableTerms()).contract;
        strict.terms.gates.maxRegret = 0.03;
        QCOMPARE(reasonOf(signedText(strict.payload())), "unqualified");
        Contract flattered = draftOf(signableTerms()).contract;
        flattered.report.cells.erase(flattered.report.cells.begin());
        QCOMPARE(reasonOf(signedText(flattered.payload())), "invalid-contract");
        Contract unsearched = draftOf(signableTerms()).contract;
        unsearched.report.slices.reset();
        QCOMPARE(reasonOf(signedText(unsearched.payload())), "invalid-contract");
    }

    void theVerifierRunsTheGatesItself() {
        Contract contract = draftOf(signableTerms()).contract;
        const SliceSearch noColumns;
        const Analysis unheld =
            price(evidenceOf(labCohort()), withBins(signableTerms(), "uniform:10"), now(), &noColumns);
        contract.terms = policyOf(unheld);
        contract.report = unheld.report;
        QCOMPARE(reasonOf(signedText(contract.payload())), "unqualified");
    }

    void aChangedCohortIsNoticed() {
        const Evidence evidence = evidenceOf(labCohort());
        Progress progress;
        QCOMPARE(errorOf([&] { requireUnchangedCohort(evidence, progress); }), "");
        overwrite(evidence.cohort->source.path, csvOf(labCohort(), "d"));
        VERIFY_CONTAINS(errorOf([&] { requireUnchangedCohort(evidence, progress); }), "changed on disk");
    }

    void keysAreLockedPrivateAndNeverOverwritten() {
        const std::string name = scratchPath("owner");
        const PrivateKey key = writeNewKey(name, Secret("correct horse"));
        const Secret pem = readSecretFile(name + ".key");
        QVERIFY(PrivateKey::isEncrypted(pem.view()));
        QCOMPARE(QFileInfo(QString::fromStdString(name + ".key")).permissions() & (QFile::ReadGroup | QFile::ReadOther),
                 QFile::Permissions());
        QVERIFY(PrivateKey::fromPem(pem.view(), Secret("correct horse")).publicKey() == loadPublicKey(name + ".pub"));
        VERIFY_CONTAINS(errorOf([&] { PrivateKey::fromPem(pem.view(), Secret("wrong")); }), "passphrase");
        VERIFY_CONTAINS(errorOf([&] { writeNewKey(name, {}); }), "already exists");
        VERIFY_CONTAINS(errorOf([&] { loadPublicKey(name + ".key"); }), ".pub");
    }

    void fingerprintsAreOpenSshsAndWeakKeysAreRefused() {
        const auto pemOf = [](const std::string& body) {
            return "-----BEGIN PUBLIC KEY-----\n" + body + "\n-----END PUBLIC KEY-----\n";
        };
        // The first key of RFC 8032, as ssh-keygen -l shows it.
        QCOMPARE(
            PublicKey::fromPem(pemOf("MCowBQYDK2VwAyEA11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo=")).fingerprint(),
            "SHA256:bbXpuKG6zhzdmnxq256TlqzFBzRl2f6OOg722cYNbU8");
        VERIFY_CONTAINS(errorOf([&] { PublicKey::fromPem(pemOf("MCowBQYDK2VwAyEAAQ" + std::string(41, 'A') + '=')); }),
                        "low order");
    }

    void aStudyComesBackWholeWithARelativePath() {
        Study study{{writeScratch(""), {}}, signableTerms()};
        study.cohort.settings.id = {"a", "b"};
        study.cohort.settings.where = {"split=test"};
        const std::string path = scratchPath("study.json");
        const std::string text = studyText(study, path);
        VERIFY_CONTAINS(text.c_str(), "\"path\": \"../");
        QVERIFY(parseStudy(text, path) == study);
    }
};

REGISTER_TEST(ContractTest, QCoreApplication)
#include "test_contract.moc"
