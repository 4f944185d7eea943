#include "document/own_trust.h"
#include "plots/chart_plot.h"
#include "support/registry.h"
#include "support/signing.h"
#include "support/window_driver.h"

using namespace calibrant;
using namespace calibrant::test;

class MonitorPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theExampleShowsItsDrift() {
        const WindowDriver ui;
        ui.click("Monitor a policy");
        ui.click("Show an example");
        QCOMPARE(ui.text("liveVerdict"), "✗ Needs attention");
        VERIFY_CONTAINS(ui.allText(), "recalibrate");
        VERIFY_CONTAINS(ui.allText(), "The audit sample alone");
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        const std::vector<Dots>& dots = ui.find<ChartPlot>("Live against signed")->picture().dots;
        QCOMPARE(dots.size(), 2U);
        QCOMPARE(dots[0].dots[4].at, QPointF(0.5, 0.5));
        QVERIFY(dots[1].dots[4].low > dots[1].dots[4].at.x());

        ui.click("Start the next version");
        ui.answerFileDialog(scratchPath("next.study.json"));
        QTRY_VERIFY(ui.document().isOpen());
        // A fifth of the 51,000 cases that are 30 days old.
        QVERIFY(std::abs(ui.document().evidence()->cohort->rows - 10'200) < 400);
        VERIFY_CONTAINS(failedGates(ui.document().analysis()), "bias");
    }

    void ownFilesNeedTrustAndCanBeShadowed() {
        const WindowDriver ui;
        Terms terms = signableTerms();
        terms.scope.horizonDays = 0;
        const Contract contract = contractOn(evidenceOf(labCohort()), terms);
        ui.trigger("Monitor a live policy");
        ui.click("Contract…");
        ui.answerFileDialog(writeScratch(textOf(contract), "live.json"));
        ui.click("Decision log");
        ui.answerFileDialog(writeScratch(decisionsOn(serverOf(contract), csvOf(labCohort())), "log.jsonl"));
        QTRY_VERIFY(ui.text("monitorMessage").contains("trust its signers"));

        own_trust::enrol(terms.policyName, "owner.pub", keyOf("owner").publicKey());
        ui.click("Read again");
        QTRY_VERIFY(ui.allText().contains("No outcome has come for 900 mature cases"));
        ui.click("Outcomes");
        ui.answerFileDialog(writeScratch(csvOf(labCohort()), "outcomes.csv"));
        QTRY_VERIFY(ui.allText().contains("5,120 was paid"));

        terms.costs.value().actions[1].price.ifNoEvent = 45;
        ui.click("Try a candidate");
        ui.answerFileDialog(writeScratch(textOf(contractOn(evidenceOf(labCohort()), terms)), "candidate.json"));
        QTRY_VERIFY(ui.allText().contains("200 of 900 cases would change action"));
        ui.showTab("By action");
        QVERIFY(ui.row("Live actions", 0).startsWith("auto-clear|100|100|0.100|0.100|"));
    }

    void collapsedScoresOutagesAndStrayIdsNeedAttention() {
        const WindowDriver ui;
        Contract contract = contractOn(evidenceOf(labCohort()));
        contract.settings.label = "verdict";
        contract.settings.positive = "fraud";
        contract.settings.negative = "ok";
        own_trust::enrol(contract.terms.policyName, "owner.pub", keyOf("owner").publicKey());
        const std::string log = decisionsOn(serverOf(contract), csvOf(repeated(0.1, 200, 20) + repeated(7, 100, 0)));
        ui.trigger("Monitor a live policy");
        ui.click("Contract…");
        ui.answerFileDialog(writeScratch(textOf(contract), "live.json"));
        ui.click("Decision log");
        ui.answerFileDialog(writeScratch(log + R"({"id": "late", "score": 0.)", "log.jsonl"));
        ui.click("Outcomes");
        ui.answerFileDialog(writeScratch("id,label,verdict\nC-1,0,fraud\nC-2,1,pending\n", "outcomes.csv"));
        QTRY_VERIFY(ui.allText().contains("No outcome joins a decision"));
        QCOMPARE(ui.text("liveVerdict"), "✗ Needs attention");
        for (const char* finding : {"of 200 scored cases", "100 of 300 cases were held", "log.jsonl is half written",
                                    "counted as not come: 1, such as \"pending\""}) {
            VERIFY_CONTAINS(ui.allText(), finding);
        }
    }

    void aRevokedContractIsShownAsRevoked() {
        const WindowDriver ui;
        const Contract contract = contractOn(evidenceOf(labCohort()));
        own_trust::enrol(contract.terms.policyName, "owner.pub", keyOf("owner").publicKey());
        own_trust::edit(
            [&](Trust& trust) { trust.revokedContracts.insert(serverOf(contract).verification().contractId()); });
        ui.trigger("Monitor a live policy");
        ui.click("Contract…");
        ui.answerFileDialog(writeScratch(textOf(contract), "live.json"));
        ui.click("Decision log");
        ui.answerFileDialog(writeScratch(decisionsOn(serverOf(contract), csvOf(labCohort())), "log.jsonl"));
        QTRY_VERIFY(ui.allText().contains("The trust file revokes this contract"));
        QCOMPARE(ui.text("liveVerdict"), "Revoked");
        VERIFY_CONTAINS(ui.allText(), "900 under chargeback-review");
    }

    void thePrecisionWantedGivesTheAuditShare() {
        const WindowDriver ui;
        ui.openExample("lab");
        ui.click("Cost model");
        ui.showTab("Contract");
        // Mean 5.689 and deviation 9.816, so ±5% needs (1.96 × 9.816 / 0.2844)² = 4,575 cases.
        ui.type("Decisions to judge", "50000");
        VERIFY_CONTAINS(ui.text("auditAdvice"), "9.2%");
        ui.click("Use that share");
        QCOMPARE(ui.document().terms().auditShare, 0.092);
    }
};

REGISTER_TEST(MonitorPageTest, QApplication)
#include "test_monitor_page.moc"
