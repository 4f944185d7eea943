#include "files/small_files.h"
#include "plots/chart_plot.h"
#include "plots/reliability_plot.h"
#include "support/registry.h"
#include "support/window_driver.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QPushButton>
#include <QTableView>

using namespace calibrant;
using namespace calibrant::test;

class AnalystPagesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachRemedyIsOneClickAndCanBeUndone() {
        const WindowDriver ui;
        ui.openExample("lab");
        ui.showTab("Bins");
        const auto edges = [&] { return BinScheme::ofEdges(ui.document().analysis().terms->edges).text(); };
        const std::string tenths = edges();
        VERIFY_CONTAINS(ui.text("binAdvice"), "It needs 30 more labelled rows");
        QVERIFY(!ui.find<QPushButton>("Merge down")->isEnabled() && !ui.find<QPushButton>("Split")->isEnabled());
        ui.click("Merge up");
        VERIFY_CONTAINS(ui.row("Bins", 0), "[0, 0.1)|■ Held");
        VERIFY_CONTAINS(ui.text("notice"), "It stays apart, and is held");
        ui.click("Release");
        ui.find<QTableView>("Bins")->selectRow(1);
        ui.click("Merge up");
        VERIFY_CONTAINS(ui.row("Bins", 1), "[0.1, 0.3)|✓ OK|200|30");
        ui.click("Split");
        QCOMPARE(ui.document().analysis().report.bins[2].sums.events, 20.0);
        ui.type("Upper edge", "0.12");
        QCOMPARE(edges().substr(0, 15), "0,0.1,0.12,0.3,");

        auto* plot = ui.find<ReliabilityPlot>("Reliability diagram");
        WindowDriver::drag(
            plot, {plot->mainPane().at(0.3, 0.5), plot->mainPane().at(0.33, 0.5), plot->mainPane().at(0.35, 0.5)});
        QCOMPARE(plot->bins()[2].sums.rows, 200.0);
        ui.click("Automatic bins");
        QCOMPARE(ui.document().terms().bins.text(), "auto");
        for (int step = 0; step < 7; ++step) {
            ui.click("Undo");
        }
        QCOMPARE(edges(), tenths);
        QVERIFY(!ui.document().isModified());
        QCOMPARE(ui.inaccessibleControls(), QStringList());
    }

    void rowsAreListedCopiedAndSavedAsText() {
        const WindowDriver ui;
        ui.load(writeScratch("id,score,label\n=1+1,0.55,1\nb,0.1,0\nc,0.52,0\nb,0.9,1\n"));
        ui.click("All checks");
        ui.click("List the rows");
        QTRY_COMPARE(ui.text("rowCount"), "2 rows");
        const QAbstractItemModelTester tester(ui.find<QTableView>("Rows")->model());
        QCOMPARE(ui.row("Rows", 1), "5|b|0.9|1");
        ui.find<QTableView>("Bins")->selectRow(5);
        QTRY_COMPARE(ui.row("Rows", 0), "2|=1+1|0.55|1");
        QTest::keyClick(ui.find<QTableView>("Rows"), Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "Line\tId\tScore\tOutcome\n2\t'=1+1\t0.55\t1\n4\tc\t0.52\t0\n");
        const std::string path = scratchPath("rows.csv");
        ui.click("Save rows");
        ui.answerFileDialog(path);
        QTRY_VERIFY(ui.text("rowCount").startsWith("Saved"));
        QCOMPARE(readSmallFile(path), "line,id,score,outcome\n2,'=1+1,0.55,1\n4,c,0.52,0\n");
    }

    void theFraudExamplesFlawIsFoundAndMended() {
        const WindowDriver ui;
        ui.openExample("fraud");
        ui.showTab("Calibration");
        VERIFY_CONTAINS(ui.text("advice"), "Recalibrate");
        ui.click("Recalibrate…");
        QTRY_VERIFY_WITH_TIMEOUT(ui.row("Calibrators", 0).contains("Wrong"), 60'000);
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.find<QTableView>("Calibrators")->selectRow(1);
        ui.click("Use this calibrator");
        VERIFY_CONTAINS(ui.row("Calibrators", 1), "Platt (in use)");
        // The example's forecast is 1.2 times the true logit.
        COMPARE_NEAR(ui.document().evidence()->calibrator.value().map.slope, 1 / 1.2, 0.05);
        ui.showTab("Overview");
        QCOMPARE(ui.text("verdict"), "✓ Qualified");
        QVERIFY(ui.document().terms().scope.names.at("calibrator").starts_with("platt-"));
        ui.click("Undo");
        QCOMPARE(ui.text("verdict"), "✗ Wrong");
    }

    void aGroupShowsHowMuchOfItIsHeld() {
        const WindowDriver ui;
        ui.load(writeScratch("score,label,g\n0.05,0,a\n0.55,0,a\n0.55,1,a\n0.95,1,a\n"));
        ui.type("Threshold", "0.9");
        ui.document().edit("hold", [](Terms& terms) { terms.heldBins = {0}; });
        ui.showTab("Groups");
        ui.choose("Split by", "g");
        // Held, acted on, and the two error rates of the three rows that are decided.
        QTRY_VERIFY(ui.row("Groups", 0).contains("|25.0%|25.0%|0.0%|50.0%|"));
    }

    void goingBackToACalibratorTakesNoMoreMemory() {
        const WindowDriver ui;
        ui.openExample("lab");
        std::vector<const Evidence*> seen{ui.document().evidence().get()};
        for (const QString method : {"Platt", "Beta", "Platt", "None"}) {
            ui.choose("Calibrator", method);
            QTRY_VERIFY(!ui.document().loading().isRunning());
            seen.push_back(ui.document().evidence().get());
        }
        QCOMPARE(std::set(seen.begin(), seen.end()).size(), 3);
        QVERIFY(seen[3] == seen[1] && seen[4] == seen[0]);
        QCOMPARE(ui.document().terms().scope.names.at("calibrator"), "none");
    }

    void theCurvesMarkTheThresholdAndSaveInEachFormat() {
        const WindowDriver ui;
        ui.openExample("lab");
        ui.showTab("Calibration");
        auto* roc = ui.find<ChartPlot>("Ranking: ROC");
        QCOMPARE(roc->marks().at(0).at, QPointF(150.0 / 450, 350.0 / 450));
        QCOMPARE(ui.find<ChartPlot>("Ranking: precision and recall")->marks().at(0).at, QPointF(350.0 / 450, 0.7));
        QTRY_COMPARE(ui.find<ChartPlot>("Calibration curve")->picture().bands.at(0).below.size(), 9);
        QVERIFY(roc->exported(PlotFormat::Png).startsWith("\x89PNG") &&
                roc->exported(PlotFormat::Pdf).startsWith("%PDF"));
        VERIFY_CONTAINS(roc->exported(PlotFormat::Svg), "Events caught");
        VERIFY_CONTAINS(roc->exported(PlotFormat::Csv), "\nROC,0.8,0.9777777777777777,");
        roc->setFocus();
        QTest::keyClick(roc, Qt::Key_Plus);
        QCOMPARE(roc->mainPane().xAxis.low, 0.25);
        QTest::keyClick(roc, Qt::Key_0);
        QCOMPARE(roc->mainPane().xAxis.high, 1.0);
    }

    void aBiasedGroupIsPointedOutAndOddGroupsBreakNothing() {
        std::string text = "score,label,region\n0.5,1,alone\n0.2,0,none\n0.3,0,none\n";
        for (const auto& [region, shift] : {std::pair("north", 0.6), {"south", -0.6}}) {
            for (const Case& each :
                 simulate({.rows = 6000, .mean = -shift, .shift = shift, .seed = shift > 0 ? 1U : 2U})) {
                text += std::to_string(each.score) + ',' + std::to_string(each.outcome) + ',' + region + '\n';
            }
        }
        const WindowDriver ui;
        ui.load(writeScratch(text));
        ui.showTab("Groups");
        ui.choose("Split by", "region");
        QTRY_VERIFY(ui.row("Groups", 0).startsWith("alone|1|1|0.2500"));
        auto* table = ui.find<QTableView>("Groups");
        const QAbstractItemModelTester tester(table->model());
        table->sortByColumn(2, Qt::AscendingOrder);
        VERIFY_CONTAINS(ui.row("Groups", 0), "none|2|0|0.06500");
        QCOMPARE(ui.find<ChartPlot>("Diagram of group 2")->picture().dots.at(0).dots.at(0).at, QPointF(0.5, 1));
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.showTab("Overview");
        VERIFY_CONTAINS(ui.text("hiddenBias"), "region \"north\" is wrong");
    }

    void anotherColumnIsLaidOverThisOne() {
        std::string text = "score,constant,label\n";
        for (const Case& each : labCohort()) {
            text += std::to_string(each.score) + ",0.5," + std::to_string(each.outcome) + '\n';
        }
        const WindowDriver ui;
        ui.load(writeScratch(text));
        ui.showTab("Compare");
        ui.choose("Other scores", "constant");
        QTRY_VERIFY(ui.row("Differences", 0).startsWith("Brier score|0.1833|0.2500|0.06667|"));
        VERIFY_CONTAINS(ui.row("Differences", 0), "The other is worse");
        QCOMPARE(ui.find<ChartPlot>("Reliability of both")->picture().dots.at(1).dots.at(0).at, QPointF(0.5, 0.5));
    }

    void rawScoresOpenOnEveryPageAndTakeACalibrator() {
        Cases cases = simulate({.rows = 20'000});
        std::ranges::for_each(cases, [](Case& each) { each.score = 1000 * logit(each.score); });
        const WindowDriver ui;
        ui.window().open(QString::fromStdString(writeScratch(csvOf(cases))));
        ui.choose("Scores are", "Raw");
        ui.click("Open cohort");
        VERIFY_CONTAINS(ui.text("failure"), "raw");
        for (const QString page : {"Bins", "Calibration", "Recalibrate", "Groups", "Compare", "Overview"}) {
            ui.showTab(page);
            QVERIFY(!ui.window().grab().isNull());
        }
        ui.choose("Calibrator", "Platt");
        QTRY_COMPARE(ui.document().analysis().report.bins.size(), 10);
        QVERIFY(ui.document().analysis().report.metrics.ece.value < 0.02);
    }
};

REGISTER_TEST(AnalystPagesTest, QApplication)
#include "test_analyst_pages.moc"
