#include "plots/reliability_plot.h"
#include "support/fixtures.h"
#include "support/registry.h"
#include "support/window_driver.h"

#include <QApplication>
#include <QListWidget>

using namespace calibrant;
using namespace calibrant::test;

namespace {

void openStudyOn(const WindowDriver& ui, const std::string& csv, const Terms& terms) {
    const std::string path = scratchPath("cohort.study.json");
    overwrite(path, studyText({{writeScratch(csv), {}}, terms}, path));
    ui.load(path);
}

} // namespace

class VerdictBannerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aGoodModelIsUnprovenUntilOneClickMendsItsBins() {
        const WindowDriver ui;
        openStudyOn(ui, csvOf(simulate({.rows = 20'000, .mean = -3, .deviation = 1.1})), termsWithCosts(12, 80));
        QCOMPARE(ui.text("verdict"), "△ Unproven");
        ui.click("Mend the bins");
        QCOMPARE(ui.text("verdict"), "✓ Qualified");
        QVERIFY(ui.find<ReliabilityPlot>("Reliability diagram")->bands().size() > 5);
    }

    void theBoundFollowsTheCostsAndAWiderLimitIsOffered() {
        const WindowDriver ui;
        openStudyOn(ui, csvOf(labCohort()), withBins(termsWithCosts(12, 80), "uniform:10", {0}));
        VERIFY_CONTAINS(ui.allText(), "at most 6.2% more than the best threshold's would");
        ui.type("Cost of a false positive", "9");
        QCOMPARE(ui.text("verdict"), "△ Unproven");
        VERIFY_CONTAINS(ui.text("failure"), "more events to settle it");
        ui.click("Widen the limit to");
        QCOMPARE(ui.text("verdict"), "✓ Qualified");
        QVERIFY(ui.document().terms().gates.maxRegret > 0.05);
    }

    void aHiddenSliceIsFoundInTheBackgroundAndAnsweredInItsDialog() {
        const WindowDriver ui;
        const Accounts accounts{.rows = 80'000,
                                .factor = hiddenInTheNorth,
                                .moreColumns = ",loss",
                                .moreCells = [](int /*row*/, int outcome) { return outcome == 1 ? ",250" : ",0"; }};
        openStudyOn(ui, accounts.csv(), withBins(termsWithCosts(12, 80), "auto"));
        QCOMPARE(ui.text("verdict"), "✗ Wrong");
        ui.click("Look at the slice");
        VERIFY_CONTAINS(ui.row("Slices", 0), "loss = ");
        QCOMPARE(ui.inaccessibleControls().join(' '), "");

        auto* columns = ui.find<QListWidget>("Columns known only after the outcome");
        columns->setCurrentRow(3);
        QTest::keyClick(columns, Qt::Key_Space);
        VERIFY_CONTAINS(ui.row("Slices", 0), "region = north and age under 45");
        VERIFY_CONTAINS(ui.row("Slices", 0), "Too costly");
        ui.click("Accept this slice");
        VERIFY_CONTAINS(ui.allText(), "Give a reason");
        ui.type("Reason for accepting", "retraining is under way");
        ui.click("Accept this slice");
        VERIFY_CONTAINS(ui.row("Slices", 0), "Accepted");
        QVERIFY(ui.document().analysis().qualification.qualified());

        ui.click("Withdraw");
        ui.click("Hold every case with region = north");
        QTRY_VERIFY(ui.document().analysis().terms.hasGroups() && ui.document().slices());
        const Qualification& held = ui.document().analysis().qualification;
        QVERIFY(held.hasFailed(Gate::Coverage) && !held.hasFailed(Gate::Slices));
    }

    void aSearchThatWasCancelledPassesNothing() {
        const WindowDriver ui;
        openStudyOn(ui, Accounts{}.csv(), withBins(signableTerms(), "auto"));
        QCOMPARE(ui.text("verdict"), "✓ Qualified");
        ui.document().edit("leave a column out", [](Terms& terms) { terms.slices.afterOutcome = {"age"}; });
        ui.document().sliceJob().cancel();
        QTRY_COMPARE(ui.text("verdict"), "✓ Qualified so far");
        ui.trigger("Export contract");
        QCOMPARE(ui.text("exportStep"), "This cannot be signed yet");
        ui.click("Search again");
        QCOMPARE(ui.text("exportStep"), "The evidence qualifies");
    }
};

REGISTER_TEST(VerdictBannerTest, QApplication)
#include "test_verdict_banner.moc"
