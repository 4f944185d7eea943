#include "files/small_files.h"
#include "signing/changed_cases.h"
#include "signing/contract_files.h"
#include "signing/diff.h"
#include "support/json.h"
#include "support/registry.h"
#include "support/signing.h"

using namespace calibrant;
using namespace calibrant::test;

namespace {

const std::string& payload() {
    static const std::string bytes = contractOn(evidenceOf(labCohort())).payload();
    return bytes;
}

Trust twoRoles() {
    Trust trust;
    auto& roles = trust.policies["chargeback-review"].roles;
    roles["threshold"].signers = {trust.addSigner("owner", keyOf("owner").publicKey())};
    roles["costs"].signers = {trust.addSigner("finance", keyOf("finance").publicKey())};
    return trust;
}

std::string reasonUnder(const std::vector<std::string>& signers, const Trust& trust) {
    const auto reason = verify(signedBy(signers, payload()), trust, now()).rejection();
    return reason ? kReasonNames(*reason) : "valid";
}

} // namespace

class TrustTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyRoleMustSignAndNoOneCountsTwice() {
        QCOMPARE(reasonUnder({"owner", "finance"}, twoRoles()), "valid");
        QCOMPARE(reasonUnder({"stranger", "owner", "finance", "finance"}, twoRoles()), "valid");
        QCOMPARE(reasonUnder({"owner", "owner"}, twoRoles()), "untrusted");
        Trust quorum = twoRoles();
        quorum.policies.begin()->second.roles = {{"board", {{"owner", "finance"}, 2}}};
        QCOMPARE(reasonUnder({"owner", "owner"}, quorum), "untrusted");
    }

    void revokedSupersededAndUnlisted() {
        const auto under = [](const std::function<void(Trust&)>& change) {
            Trust trust = twoRoles();
            change(trust);
            return reasonUnder({"owner", "finance"}, Trust::parse(trust.text()));
        };
        QCOMPARE(under([](Trust& trust) { trust.revokedContracts = {Envelope(payload()).contractId()}; }), "revoked");
        QCOMPARE(under([](Trust& trust) { trust.revokedKeys = {keyOf("finance").publicKey().fingerprint()}; }),
                 "untrusted");
        QCOMPARE(under([](Trust& trust) { trust.policies.begin()->second.minVersion = 2; }), "superseded");
        QCOMPARE(under([](Trust& trust) { trust.policies.clear(); }), "untrusted");
    }

    void aTrustFileCannotBeEmptyWords_data() {
        QTest::addColumn<QString>("pointer");
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("message");
        const auto add = [](const QString& pointer, const std::string& value, const char* message) {
            QTest::newRow(message) << pointer << QString::fromStdString(value) << message;
        };
        const QString roles = "/policies/chargeback-review/roles";
        add(roles + "/costs/count", "0", "at least 1 signature");
        add(roles + "/costs/count", "2", "no more than it has signers");
        add(roles, "{}", "at least one role");
        add(roles + "/costs/signers", R"(["owner"])", "two roles");
        add(roles + "/costs/signers", R"(["nobody"])", "not among the signers");
        add("/signers/finance", Json(keyOf("owner").publicKey().pem()).dump(), "listed twice");
        add("/signers/finance",
            Json("-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEA" + std::string(43, 'A') +
                 "=\n-----END PUBLIC KEY-----\n")
                .dump(),
            "low order");
        add("/revoked_keys", R"(["owner"])", "not a fingerprint");
        add("/revoked", "[]", "unknown");
    }

    void aTrustFileCannotBeEmptyWords() {
        QFETCH(const QString, pointer);
        QFETCH(const QString, value);
        QFETCH(const QString, message);
        Json json = parseJson(twoRoles().text());
        json[Json::json_pointer(pointer.toStdString())] = parseJson(value.toStdString());
        VERIFY_CONTAINS(errorOf([&] { Trust::parse(json.dump()); }), message);
    }

    void aPayloadThatMeansTwoThingsOrNestsIsRefusedThoughSigned() {
        for (const std::string& text : {R"({"predicateType":"x",)" + payload().substr(1), std::string(100'000, '[')}) {
            QCOMPARE(verify(signedBy({"owner"}, text), trustIn("owner"), now()).rejection(), Reason::InvalidContract);
        }
    }

    void approvingSignsExactlyWhatWasShownOnce() {
        const std::string path = writeScratch(signedBy({"owner"}, payload()), "v1.json");
        const std::string id = Envelope(payload()).contractId();
        VERIFY_CONTAINS(errorOf([&] { approveContract(path, "sha256:other", keyOf("finance")); }), "no longer holds");
        VERIFY_CONTAINS(errorOf([&] { approveContract(path, id, keyOf("owner")); }), "already signed");
        approveContract(path, id, keyOf("finance"));
        QCOMPARE(verify(readSmallFile(path), twoRoles(), now()).signers(),
                 (std::vector<std::string>{"finance", "owner"}));
        VERIFY_CONTAINS(errorOf([] { requireApprovable(Contract::parse(payload()), plusDays(now(), 91)); }), "ended");
    }

    void evidenceIsRebuiltInAnyOrderAndAForgedFigureShows() {
        const auto against = [](const Contract& contract, const Cases& cases) {
            Verification verification = verify(textOf(contract), trustIn("owner"), now());
            Progress progress;
            verifyEvidence(verification, writeScratch(csvOf(cases)), progress);
            return verification.message();
        };
        Cases cases = labCohort();
        Contract contract = Contract::parse(payload());
        std::ranges::reverse(cases);
        QCOMPARE(against(contract, cases), "");
        VERIFY_CONTAINS(against(contract, cases + repeated(0.5, 1, 0)).c_str(), "evidence differs");
        contract.report.metrics.auc = 0.99;
        VERIFY_CONTAINS(against(contract, cases).c_str(), "metrics.auc");
    }

    void aChangeHasAKindAnOwnerAndAnEffect() {
        const Evidence evidence = evidenceOf(labCohort());
        Terms terms = signableTerms();
        terms.costs.value().actions[1].price.ifNoEvent = 45;
        terms.scope.names["model"] = "risk-8";
        const Contract after = contractOn(evidence, terms);
        std::vector<std::string> lines;
        for (const Change& change : changesBetween(Contract::parse(payload()), after)) {
            lines.push_back(kChangeKindNames(change.kind) + '|' + change.owner + '|' + change.after);
        }
        QCOMPARE(join(lines, " "), "model|risk-ml|\"risk-8\" costs|finance|45 threshold or capacity|operations|[0.36]");
        Progress progress;
        const Effect effect = effectOf(Contract::parse(payload()), after, evidence.source, progress);
        QCOMPARE(effect.changedRows, 200.0);
        QCOMPARE(effect.costChange, 50.0 * 80 - 150 * 45);
    }
};

REGISTER_TEST(TrustTest, QCoreApplication)
#include "test_trust.moc"
