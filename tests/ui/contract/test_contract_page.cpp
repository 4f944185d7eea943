#include "document/own_trust.h"
#include "files/small_files.h"
#include "signing/contract_files.h"
#include "support/registry.h"
#include "support/signing.h"
#include "support/window_driver.h"

#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QTableView>

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// With a new key at `newKey`, or else with the last one.
void exportAs(const WindowDriver& ui, const QString& path, const QString& newKey = {}) {
    ui.click("Export contract");
    ui.click("Next");
    ui.click("Next");
    QCOMPARE(ui.top()->focusWidget()->accessibleName(), newKey.isEmpty() ? "Passphrase" : "Your name");
    ui.type("Passphrase", "correct horse");
    if (!newKey.isEmpty()) {
        ui.type("Key file", newKey);
        ui.type("Passphrase again", "correct horse");
    }
    ui.click("Next");
    ui.type("Contract file", path);
    ui.click("Sign and write");
    std::ignore = ui.text("contractVerdict");
}

void addSecondSigner(const WindowDriver& ui, const QString& folder) {
    writeNewKey((folder + "controller").toStdString(), {});
    ui.click("Keys and trust");
    ui.click("Add a signer");
    ui.answerFileDialog((folder + "controller.pub").toStdString());
    QTRY_VERIFY(ui.row("Trusted signers", 0).startsWith("controller|△ None"));
    ui.find<QLineEdit>("Role")->setFocus();
    QTest::keyClicks(ui.find<QLineEdit>("Role"), "costs");
    QTest::keyClick(ui.find<QLineEdit>("Role"), Qt::Key_Tab);
    QCOMPARE(ui.top()->focusWidget()->accessibleName(), "Signatures needed");
    ui.type("Role", "costs");

    QCOMPARE(ui.inaccessibleControls(), QStringList());
    ui.click("Close");
}

} // namespace

class ContractPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void thePublicKeyIsSavedButNeverOverAnotherFile() {
        const WindowDriver ui;
        const std::string folder = scratchPath("");
        ui.openExample("lab");
        ui.click("Hold scores in this bin");
        ui.click("Cost model");
        ui.showTab("Contract");
        ui.tickAll();
        exportAs(ui, QString::fromStdString(folder + "v1.json"), QString::fromStdString(folder + "owner"));
        ui.click("Save my public key");
        ui.answerFileDialog(folder + "sent.pub");
        QTRY_VERIFY(ui.text("notice").startsWith("Your public key is in"));
        QCOMPARE(readSmallFile(folder + "sent.pub"), readSmallFile(folder + "owner.pub"));

        const std::string privateKey = readSmallFile(folder + "owner.key");
        exportAs(ui, QString::fromStdString(folder + "v2.json"));
        ui.click("Save my public key");
        ui.answerFileDialog(folder + "owner.key");
        QTRY_VERIFY(ui.allText().contains("never overwritten"));
        QCOMPARE(readSmallFile(folder + "owner.key"), privateKey);
    }

    void versionOneACostChangeVersionTwoAndASecondApprover() {
        const WindowDriver ui;
        const QString folder = QString::fromStdString(scratchPath(""));
        ui.openExample("lab");
        ui.click("Hold scores in this bin");
        ui.click("Cost model");
        ui.showTab("Contract");
        ui.type("Costs owner", "treasury");
        ui.tickAll();
        VERIFY_CONTAINS(ui.allText(), "The draft is complete");
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        exportAs(ui, folder + "v1.json", folder + "owner");
        QCOMPARE(ui.text("contractVerdict"), "✓ Trusted and valid");

        ui.showTab("Overview");
        ui.type("Cost of a false positive", "45");
        ui.showTab("Contract");
        ui.find<QTableView>("Versions")->selectRow(0);
        ui.showTab("Changes");
        QTRY_VERIFY(ui.text("effect").contains("200 of 900 cases change action. By the new costs, that saves 2,750."));
        QCOMPARE(ui.row("Changes", 0), "Costs|treasury|Cost of manual-review if there is no event|12|45");
        exportAs(ui, folder + "v2.json");
        QTRY_VERIFY(ui.row("Versions", 2).startsWith("Version 1|✓ Trusted and valid|owner (threshold)|"));
        VERIFY_CONTAINS(ui.row("Versions", 1), "Version 2");
        QVERIFY(UntrustedContract::load((folder + "v2.json").toStdString()).contract.terms.costs.version != "lab-1");
        ui.click("Retire earlier versions");
        QCOMPARE(ui.row("Versions", 2).section('|', 1, 1), "■ Retired");
        QCOMPARE(own_trust::load().policies.at("chargeback-review").minVersion, 2);

        addSecondSigner(ui, folder);
        ui.showTab("Terms");
        QCOMPARE(ui.row("Signers", 0), "costs|✗ Needs 1 more of: controller");
        QVERIFY(!ui.find<QPushButton>("Save serving kit…")->isEnabled());

        // The approver has only the file.
        ui.trigger("Close study");
        ui.click("Discard");
        ui.window().open(folder + "v2.json");
        ui.click("Approve");
        VERIFY_CONTAINS(ui.allText(), "manual-review costs 0 if the event happens and 45 if not");
        QTRY_VERIFY(ui.allText().contains("Cost of manual-review if there is no event: 12 → 45"));
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.type("Key file", folder + "controller.key");
        ui.click("Sign as approver");
        QTRY_VERIFY(!ui.shows("Sign as approver") && ui.text("contractVerdict") == "✓ Trusted and valid");
        QCOMPARE(verify(readSmallFile((folder + "v1.json").toStdString()), own_trust::load(), now()).rejection(),
                 Reason::Untrusted);

        VERIFY_CONTAINS(ui.text("notice"), "Your approval is saved");
        ui.click("Save a decision memo");
        ui.answerFileDialog((folder + "memo.pdf").toStdString());
        QTRY_VERIFY(QFileInfo(folder + "memo.pdf").size() > 10'000);

        ui.showTab("Try a score");
        ui.type("Score to try", "0.4");
        QCOMPARE(ui.text("triedAction"), "manual-review");
        QCOMPARE(ui.row("Expected costs", 0), "auto-clear|32");
        ui.type("Score to try", "0.05");
        VERIFY_CONTAINS(ui.allText(), "held bin");

        ui.click("Save serving kit");
        ui.answerFileDialog((folder + "kit").toStdString());
        QTRY_VERIFY(QFile::exists(folder + "kit/scope.json"));
        QVERIFY(verify(readSmallFile((folder + "kit/contract.json").toStdString()),
                       loadTrust((folder + "kit/trust.json").toStdString()), now())
                    .valid());

        QSettings settings;
        settings.sync();
        const QString remembered = QString::fromStdString(readSmallFile(settings.fileName().toStdString()) +
                                                          readSmallFile(own_trust::path().toStdString()));
        QVERIFY(!remembered.contains("correct horse") && !remembered.contains("PRIVATE"));
    }

    void anApprovalByAnotherShowsAndAReplacedContractIsNotSigned() {
        const WindowDriver ui;
        const Contract contract = contractOn(evidenceOf(labCohort()));
        const std::string path = writeScratch(textOf(contract), "v1.json");
        own_trust::edit([](Trust& trust) {
            for (const char* name : {"owner", "controller"}) {
                trust.policies["chargeback-review"].roles[name].signers = {
                    trust.addSigner(name, keyOf(name).publicKey())};
            }
        });
        ui.window().open(QString::fromStdString(path));
        QCOMPARE(ui.text("contractVerdict"), "✗ Not trusted");
        approveContract(path, UntrustedContract::load(path).id, keyOf("controller"));
        QTRY_COMPARE(ui.text("contractVerdict"), "✓ Trusted and valid");

        const std::string key = scratchPath("third");
        writeNewKey(key, {});
        ui.click("Approve");
        ui.click("Use a key that I have");
        ui.type("Key file", QString::fromStdString(key + ".key"));
        Contract other = contract;
        other.expires = plusDays(other.expires, -1);
        const std::string theirs = textOf(other);
        overwrite(path, theirs);
        ui.click("Sign as approver");
        QTRY_VERIFY(ui.text("approveError").contains("no longer holds the contract that was shown"));
        QCOMPARE(readSmallFile(path), theirs);
    }
};

REGISTER_TEST(ContractPageTest, QApplication)
#include "test_contract_page.moc"
