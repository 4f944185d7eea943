#include "plots/cost_plot.h"
#include "plots/reliability_plot.h"
#include "support/registry.h"
#include "support/window_driver.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QLabel>
#include <QSlider>
#include <QTableView>
#include <QUndoStack>

using namespace calibrant;
using namespace calibrant::test;

class OverviewTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everythingFollowsTheSliders() {
        const WindowDriver ui;
        ui.openExample("lab");
        const QAbstractItemModelTester outcomes(ui.find<QTableView>("Outcomes and costs")->model());
        QCOMPARE(ui.row("Outcomes and costs", 2), "False negative|100|80|8,000");
        VERIFY_CONTAINS(ui.text("cheapestAnswer"),
                        "No. Moving it to 0.200 acts on 300 more cases, catches 90 more events and saves 4,680.");

        for (int i = 0; i < 3; ++i) {
            QTest::keyClick(ui.find<QSlider>("Threshold slider"), Qt::Key_PageDown);
        }
        QCOMPARE(ui.text("Threshold"), "0.200");
        QCOMPARE(ui.text("Actions triggered"), "800 / 900");
        QCOMPARE(ui.text("Avoidable cost"), "0");
        VERIFY_CONTAINS(ui.text("cheapestAnswer"), "Yes.");

        QTest::keyClick(ui.find<QSlider>("Cost of a false positive slider"), Qt::Key_Home);
        QCOMPARE(ui.text("Total cost"), "1,160"); // 360 false positives at 1, and 10 false negatives at 80
        const QList<QPointF> curve = ui.find<CostPlot>("Total cost by threshold")->chart().series[0].points;
        QCOMPARE(curve.first(), QPointF(0, 450));
        QCOMPARE(curve.last(), QPointF(1, 450 * 80));
    }

    void aNarrowIntervalIsPrintedFinelyEnoughToHoldItsRate() {
        std::string rows = "score,label\n";
        for (int row = 0; row < 4000; ++row) {
            rows += row < 44 ? "0.01,1\n" : "0.01,0\n";
            rows += row < 2000 ? "0.5,1\n" : "0.5,0\n";
        }
        const WindowDriver ui;
        ui.load(writeScratch(rows));
        // Wilson's interval for 44 in 4,000 is (45.92 ± 1.96 × √44.48) / 4,003.84.
        VERIFY_CONTAINS(ui.row("Bins", 0), "|0.011 (0.0082–0.015)|");
    }

    void theThresholdFollowsTheCostsUntilMovedByHand() {
        const WindowDriver ui;
        ui.openExample("lab");
        ui.click("Cost model");
        QCOMPARE(ui.text("Threshold"), "0.130");
        ui.type("Cost of a false positive", "20");
        QCOMPARE(ui.text("Threshold"), "0.200");
        ui.type("Threshold", "35%");
        ui.type("Cost of a false positive", "12");
        QCOMPARE(ui.text("Threshold"), "0.350");
        VERIFY_CONTAINS(ui.text("thresholdSource"), "by hand");
        ui.click("Cohort minimum");
        QCOMPARE(ui.text("Total cost"), "5,120");
    }

    void aDragOnEitherPlotOrASliderIsOneStep() {
        const WindowDriver ui;
        ui.openExample("lab");
        for (const QString name : {"Reliability diagram", "Total cost by threshold"}) {
            auto* plot = ui.find<PlotView>(name);
            const auto at = [&](double threshold) {
                return QPointF(plot->mainPane().x(threshold), plot->mainPane().rect.center().y());
            };
            WindowDriver::drag(plot, {at(0.5), at(0.6), at(0.75)});
            QCOMPARE(ui.text("Actions triggered"), "200 / 900");
            ui.click("Undo");
            QCOMPARE(ui.text("Threshold"), "0.500");
            WindowDriver::drag(plot, {at(0.5), at(0.7), at(0.5)});
            QVERIFY(!ui.document().isModified());
        }
        auto* slider = ui.find<QSlider>("Cost of a false negative slider");
        WindowDriver::drag(slider, {{20, 10}, {60, 10}, {slider->width() - 1.0, 10}});
        QCOMPARE(ui.document().undoStack()->index(), 1);
        ui.click("Undo");
        QCOMPARE(ui.text("Cost of a false negative"), "80");
        ui.click("Redo");
        QCOMPARE(ui.text("Cost of a false negative"), "10000");
    }

    void noThresholdIsOfferedUntilBothCostsAreDeclared() {
        const WindowDriver ui;
        ui.load(writeScratch(csvOf(labCohort())));
        QCOMPARE(ui.text("costUnit"), "not declared");
        ui.type("Cost of a false positive", "12");
        QCOMPARE(ui.text("Threshold"), "");
        QCOMPARE(ui.text("Total cost"), "–");
        ui.type("Cost of a false negative", "80");
        QCOMPARE(ui.text("Threshold"), "0.130");
        ui.click("Undo");
        QCOMPARE(ui.text("costUnit"), "not declared");
    }

    void plotAndTableSelectTogether() {
        const WindowDriver ui;
        ui.openExample("lab");
        auto* plot = ui.find<ReliabilityPlot>("Reliability diagram");
        auto* table = ui.find<QTableView>("Bins");
        const QAbstractItemModelTester tester(table->model());
        QCOMPARE(ui.row("Bins", 0), "[0, 0.1)|○ Empty|0|0|–|–|–");
        VERIFY_CONTAINS(plot->describe(plot->mainPane().at(0.35, 0.5)), "100 rows, 30 events");
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->mainPane().at(0.35, 0.5).toPoint());
        QCOMPARE(table->currentIndex().row(), 3);
        QTest::keyClick(table, Qt::Key_Down);
        QCOMPARE(plot->selectedBin(), 4);
        ui.click("Hold this bin");
        QCOMPARE(plot->bins()[4].status, BinStatus::Held);
        QCOMPARE(ui.row("Outcomes and costs", 4), "Held|100|39.20|3,920");

        ui.choose("Bins", "Equal count");
        ui.type("Number of bins", "3");
        QCOMPARE(plot->bins().size(), 3);
        QCOMPARE(plot->bins()[1].sums.rows, 300.0);
        QVERIFY(ui.document().terms().heldBins.empty());
    }

    void aRareEventGetsLogarithmicScales() {
        const WindowDriver ui;
        ui.openExample("fraud");
        const Chart& chart = ui.find<ReliabilityPlot>("Reliability diagram")->chart();
        QVERIFY(chart.x.logarithmic && chart.y.logarithmic && chart.lowerY.value().logarithmic);
        VERIFY_CONTAINS(ui.text("failure"), "The odds are understated");
        auto* slider = ui.find<QSlider>("Threshold slider");
        slider->setValue(qRound(slider->maximum() * chart.x.shareOf(0.002)));
        QCOMPARE(ui.document().analysis().terms->rule.thresholds[0], 0.002);
        ui.click("Logarithmic scales");
        QVERIFY(!chart.x.logarithmic);
    }

    void aValueOutOfRangeIsRefusedWithTheReason() {
        const WindowDriver ui;
        ui.openExample("lab");
        for (const auto& [box, typed, reason] : {std::tuple("Threshold", "1.5", "to 1"),
                                                 {"Cost of a false negative", "lots", "not a number"},
                                                 {"Cost of a false negative", "1,2,0", "not a number"},
                                                 {"Largest gap allowed", "0", "max_gap"},
                                                 {"Number of bins", "2.5", "whole number"}}) {
            const QString before = ui.text(box);
            ui.type(box, typed);
            VERIFY_CONTAINS(ui.text("notice"), reason);
            QCOMPARE(ui.text(box), before);
        }
        QVERIFY(!ui.document().isModified());
    }

    void moreThanTwoActionsGetAThresholdEach() {
        Study study{{writeScratch(csvOf(labCohort())), {}}, {}};
        study.terms.costs =
            CostTable{"", "<b>USD", {{"clear", {100, 0}}, {"<i>abstain", {15, 15}}, {"review", {0, 40}}}, {}};
        const WindowDriver ui;
        ui.load(writeScratch(studyText(study, scratchPath("three.json")), "three.json"));
        QCOMPARE(ui.text("Threshold 2"), "0.625");
        QCOMPARE(ui.text("Total cost"), "10,900");
        QCOMPARE(ui.row("Outcomes and costs", 2), "<i>abstain, event|200|15|3,000");
        QVERIFY(std::ranges::all_of(ui.window().findChildren<QLabel*>(),
                                    [](const QLabel* label) { return label->textFormat() == Qt::PlainText; }));
    }

    void controlsAreNamedAndTheThemeChanges() {
        const WindowDriver ui;
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.openExample("lab");
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        const auto lightness = [&] {
            return ui.find<PlotView>("Reliability diagram")->grab().toImage().pixelColor(1, 30).lightness();
        };
        ui.trigger("Dark");
        QTRY_VERIFY(lightness() < 64);
        ui.trigger("Light");
        QTRY_VERIFY(lightness() > 192);
        ui.click("All checks");
        VERIFY_CONTAINS(ui.row("Checks", 0), "Unproven");
        VERIFY_CONTAINS(ui.row("Checks", 8), "Unchecked");
        QCOMPARE(ui.inaccessibleControls(), QStringList());
    }
};

REGISTER_TEST(OverviewTest, QApplication)
#include "test_overview.moc"
