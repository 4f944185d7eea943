
#include "support/registry.h"
#include "support/window_driver.h"

#include <QTableView>

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// Only for docs/images/retake.
void takePicture(const WindowDriver& ui, const QString& name) {
    const QString folder = qEnvironmentVariable("CALIBRANT_PICTURES");
    if (folder.isEmpty()) {
        return;
    }
    QTest::qWait(500);
    QVERIFY(ui.top()->grab().save(folder + '/' + name + ".png"));
}

void makeKey(const WindowDriver& ui, const QString& name) {
    ui.type("Your name", name);
    ui.type("Passphrase", "correct horse");
    ui.type("Passphrase again", "correct horse");
}

/// Up to the last step. Without a name, with the key from before.
void signAs(const WindowDriver& ui, const QString& name) {
    ui.click("Export contract");
    ui.click("Next");
    ui.tickAll();
    ui.click("Next");
    name.isEmpty() ? ui.type("Passphrase", "correct horse") : makeKey(ui, name);
    ui.click("Next");
}

} // namespace

class WalkthroughsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// docs/policy-owner.md
    void thePolicyOwnerGoesFromCostsToAnApprovedVersionTwo() {
        const WindowDriver ui;
        ui.openExample("lab");
        QCOMPARE(ui.text("Avoidable cost"), "4,680");
        takePicture(ui, "overview");
        ui.click("Hold scores in this bin");
        ui.click("Cost model");
        QCOMPARE(ui.text("Total cost"), "5,120");
        ui.showTab("Costs");
        ui.showTab("If costs are wrong");
        ui.type("False negative from", "60");
        ui.type("False negative to", "120");
        QTRY_VERIFY(ui.text("sensitivity").contains("worst case"));
        takePicture(ui, "costs");

        signAs(ui, "operations");
        ui.click("Sign and write");
        QCOMPARE(ui.text("contractVerdict"), "✓ Trusted and valid");
        ui.showTab("Overview");
        ui.type("Cost of a false positive", "45");
        signAs(ui, {});
        QTRY_VERIFY(ui.allText().contains("Cost of manual-review if there is no event: 12 → 45"));
        ui.type("Contract file", "chargeback-review-v2.contract.json");
        takePicture(ui, "signing");
        ui.click("Sign and write");

        ui.click("Approve");
        ui.click("Make a new key");
        makeKey(ui, "finance");
        ui.click("Sign as approver");
        ui.click("Keys and trust");
        ui.find<QTableView>("Trusted signers")->selectRow(0);
        ui.type("Role", "costs");
        ui.click("Close");
        ui.click("Retire earlier versions");
        QCOMPARE(ui.row("Signers", 0), "costs|✓ Signed by finance");
        QTRY_VERIFY(ui.row("Versions", 2).contains("Retired"));
        ui.click("Dismiss");
        takePicture(ui, "contract");
    }

    /// docs/analyst.md
    void theAnalystGoesFromAMessyFileToARecalibratedModel() {
        const WindowDriver ui;
        std::string messy = "Export of past cases\n\ncase;risk (%);result\n";
        int row = 0;
        for (const Case& each : simulate({.rows = 1200})) {
            ++row;
            messy += std::to_string(row) + ';' +
                     QString::number(100 * each.score, 'f', 1).replace('.', ',').toStdString() + "%;" +
                     (row % 400 == 3 ? "pending" : (each.outcome == 1 ? "fraud" : "genuine")) + '\n';
        }
        ui.window().open(QString::fromStdString(writeScratch(messy, "synthetic-export.csv")));
        ui.choose("Event is", "fraud");
        ui.click("Skip 3 bad rows");
        takePicture(ui, "import");
        ui.click("Open cohort");
        VERIFY_CONTAINS(ui.text("cohortCounts"), "1,197 rows");
        ui.showTab("Bins");
        QTRY_VERIFY(ui.text("rowCount").contains("row"));
        takePicture(ui, "bins");
        ui.click("Mend the bins");
        QCOMPARE(ui.text("verdict"), "✓ Qualified");

        ui.trigger("Fraud cohort");
        ui.click("Discard");
        QTRY_VERIFY(ui.text("cohortCounts").startsWith("150,000 rows"));
        VERIFY_CONTAINS(ui.text("failure"), "understated");
        ui.click("Recalibrate");
        QTRY_VERIFY_WITH_TIMEOUT(ui.text("fitAdvice").contains("The best is"), 60'000);
        takePicture(ui, "recalibrate");
        ui.click("Use this calibrator");
        ui.showTab("Overview");
        QCOMPARE(ui.text("verdict"), "✓ Qualified");
    }
};

REGISTER_TEST(WalkthroughsTest, QApplication)
#include "test_walkthroughs.moc"
