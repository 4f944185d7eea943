#include "contract/verification.h"
#include "files/small_files.h"
#include "signing/export.h"
#include "support/registry.h"
#include "support/window_driver.h"

#include <QPushButton>
#include <QSlider>
#include <QTableView>

using namespace calibrant;
using namespace calibrant::test;

namespace {

void attestAndMakeKey(const WindowDriver& ui, const std::string& name) {
    ui.tickAll();
    ui.click("Next");
    ui.type("Key file", QString::fromStdString(name));
    ui.type("Passphrase", "correct horse");
    ui.type("Passphrase again", "correct horse");
    ui.click("Next");
}

std::string sign(const WindowDriver& ui) {
    std::string path = scratchPath("contract.json");
    ui.type("Contract file", QString::fromStdString(path));
    ui.click("Sign and write");
    std::ignore = ui.text("contractVerdict");
    return path;
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void fromTheLabCohortToAContractThatVerifies() {
        const WindowDriver ui;
        ui.openExample("lab");
        auto* slider = ui.find<QSlider>("Threshold slider");
        QTest::keyClick(slider, Qt::Key_PageUp);
        QCOMPARE(ui.text("Actions triggered"), "400 / 900");
        QTest::keyClick(slider, Qt::Key_PageDown);
        QCOMPARE(ui.text("Actions triggered"), "500 / 900");
        QCOMPARE(ui.text("Total cost"), "9,800");
        QCOMPARE(ui.text("Minimum cost"), "5,120");
        QCOMPARE(ui.text("Avoidable cost"), "4,680");

        ui.click("Export contract");
        QCOMPARE(ui.text("exportStep"), "This cannot be signed yet");
        VERIFY_CONTAINS(ui.text("failure"), "No rows have a score in [0, 0.1)");
        QVERIFY(!ui.find<QPushButton>("Next")->isEnabled());
        ui.click("Cancel");
        ui.click("Hold scores in this bin");
        QCOMPARE(ui.text("verdict"), "✓ Qualified");

        ui.click("Export contract");
        ui.click("Next");
        VERIFY_CONTAINS(ui.text("exportError"), "Reason for this threshold");
        ui.type("Reason for this threshold", "as agreed");
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.click("Next");
        ui.click("Next");
        VERIFY_CONTAINS(ui.text("exportError"), "each of these statements");
        const std::string key = scratchPath("owner");
        attestAndMakeKey(ui, key);
        QTRY_VERIFY_WITH_TIMEOUT(ui.allText().contains("manual-review when the probability is at least 0.5"), 60'000);
        VERIFY_CONTAINS(ui.allText(), "shortened");
        const std::string path = sign(ui);

        const Verification result = verify(readSmallFile(path), Trust::ofKey(loadPublicKey(key + ".pub")), now());
        QVERIFY2(result.valid(), result.message().c_str());
        QCOMPARE(result.contract().value().terms.rule.thresholds, std::vector{0.5});
        QCOMPARE(result.contract().value().terms.heldBins, std::set<std::size_t>{0});
        QCOMPARE(ui.text("contractVerdict"), "✓ Trusted and valid");

        ui.showTab("Overview");
        ui.click("Cost model");
        ui.click("Export contract");
        ui.click("Choose the earlier version");
        ui.answerFileDialog(path);
        ui.click("Next");
        ui.click("Next");
        ui.type("Passphrase", "wrong");
        ui.click("Next");
        QTRY_VERIFY_WITH_TIMEOUT(ui.text("exportError").contains("does not unlock"), 60'000);
        ui.type("Passphrase", "correct horse");
        ui.click("Next");
        const Contract second = UntrustedContract::load(sign(ui)).contract;
        QCOMPARE(second.version, 2);
        QCOMPARE(second.supersedes, result.contractId());

        ui.load(writeScratch(csvOf(labCohort()), "next-quarter.csv"), "Discard");
        ui.click("Hold scores in this bin");
        ui.click("Both errors cost the same");
        ui.click("Export contract");
        QCOMPARE(ui.text("Population"), "card-payments");
        QCOMPARE(ui.text("Evaluation name"), "next-quarter");
    }

    void datesThatFailAreMendedInsideTheDialog() {
        const WindowDriver ui;
        ui.openExample("lab");
        ui.click("Hold scores in this bin");
        ui.click("Cost model");
        ui.click("Export contract");
        ui.type("Cases evaluated from", "2001-01-01");
        ui.type("Cases evaluated to", "31/03/2001");
        ui.click("Next");
        VERIFY_CONTAINS(ui.text("exportError"), "must be a date");
        ui.type("Cases evaluated to", "2001-03-31");
        ui.click("Next");
        VERIFY_CONTAINS(ui.text("failure"), "days old");
        ui.click("Allow evidence this old");
        ui.click("Next");
        attestAndMakeKey(ui, scratchPath("owner"));
        QTRY_VERIFY_WITH_TIMEOUT(ui.allText().contains("instead of 365"), 60'000);
    }

    void aCohortThatChangedIsNotSigned() {
        const WindowDriver ui;
        ui.openExample("lab");
        ui.click("Hold scores in this bin");
        ui.click("Cost model");
        ui.click("Export contract");
        ui.click("Next");
        attestAndMakeKey(ui, scratchPath("owner"));
        overwrite(ui.document().study().cohort.path, csvOf(labCohort() + repeated(0.5, 2, 1)));
        const std::string path = scratchPath("v1.json");
        ui.type("Contract file", QString::fromStdString(path));
        ui.click("Sign and write");
        QTRY_VERIFY(ui.text("exportError").contains("changed on disk"));
        QVERIFY(!QFile::exists(QString::fromStdString(path)));
        ui.click("Load it again");
        QTRY_VERIFY(ui.text("cohortCounts").startsWith("902 rows"));
    }

    void aStrangersContractIsUntrustedUntilTheirKeyIsChosen() {
        const std::string key = scratchPath("stranger");
        const std::string path = scratchPath("v1.json");
        writeContract(draftContract(evidenceOf(labCohort()), signableTerms(), {}, now()).contract, writeNewKey(key, {}),
                      path);
        const WindowDriver ui;
        ui.window().open(QString::fromStdString(path));
        QCOMPARE(ui.text("contractVerdict"), "△ Not trusted yet");
        VERIFY_CONTAINS(ui.allText(), "chargeback-review, version 1");
        QVERIFY(ui.shows("Reliability diagram"));
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.click("Trust a public key");
        ui.answerFileDialog(key + ".pub");
        QTRY_COMPARE(ui.text("contractVerdict"), "✓ Trusted and valid");
        ui.click("Keys and trust");
        ui.find<QTableView>("Trusted signers")->selectRow(0);
        ui.click("Revoke this key");
        ui.click("Close");
        QCOMPARE(ui.text("contractVerdict"), "✗ Not trusted");
    }
};

REGISTER_TEST(ExportTest, QApplication)
#include "test_export.moc"
