#include "plots/chart_plot.h"
#include "support/registry.h"
#include "support/window_driver.h"

#include <QRegularExpression>
#include <QTableView>

using namespace calibrant;
using namespace calibrant::test;

namespace {

void openCosts(const WindowDriver& ui, const QString& part) {
    ui.openExample("lab");
    ui.click("Full table");
    ui.showTab(part);
}

} // namespace

class CostsPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aThirdActionIsAddedInPlaceAndTheOverviewFollows() {
        const WindowDriver ui;
        openCosts(ui, "Cost table");
        ui.click("Add an action");
        ui.type("Cost of action 2 if the event happens", "15");
        ui.type("Cost of action 2 if it does not", "15");
        VERIFY_CONTAINS(ui.text("costRemarks"), "\"abstain\" never pays");
        ui.type("Cost of action 1 if the event happens", "100");
        ui.type("Cost of action 3 if it does not", "40");
        ui.type("Name of action 2", "refer");
        QCOMPARE(ui.find<ChartPlot>("Expected cost of each action")->chart().series.at(1).name, "refer");
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.showTab("Overview");
        QCOMPARE(ui.text("Threshold") + ' ' + ui.text("Threshold 2") + ' ' + ui.text("Total cost"),
                 "0.150 0.625 10,900");

        ui.showTab("Costs");
        ui.choose("Starting point", "Lending");
        QCOMPARE(ui.text("Cost of action 1 if it does not"), "-600");
        VERIFY_CONTAINS(ui.text("costRemarks"), "illustration");
    }

    void aCapacityImpliesACutOffAndHasAPrice() {
        const WindowDriver ui;
        openCosts(ui, "Capacity");
        ui.click("Cost model");
        ui.type("Limit", "500");
        QCOMPARE(ui.text("Cut-offs under the limit") + ' ' + ui.text("Turned away") + ' ' + ui.text("The limit costs"),
                 "0.500 300 4,680");
        // A case at 0.4 saves 0.4 × 80 − 0.6 × 12.
        QCOMPARE(ui.text("One more slot is worth"), "24.80");
        QCOMPARE(ui.text("Threshold"), "0.500");
        VERIFY_CONTAINS(ui.text("origin"), "within the limit, which adds 4,680");
        QTRY_VERIFY(!ui.find<ChartPlot>("Total cost by capacity")->chart().series.empty());
        QCOMPARE(ui.find<ChartPlot>("Total cost by capacity")->chart().series[0].points.first(), QPointF(0, 450 * 80));
        QCOMPARE(ui.inaccessibleControls(), QStringList());
    }

    void rangesGiveAWorstCaseAndAThresholdAgainstIt() {
        const WindowDriver ui;
        openCosts(ui, "If costs are wrong");
        ui.type("False negative from", "40");
        ui.type("False negative to", "160");
        // At 160, threshold 0.5 costs 17,800, and acting on all 5,400.
        QTRY_VERIFY(ui.text("sensitivity").contains("a false negative at 160: 12,400 would then be avoidable"));
        QCOMPARE(ui.find<ChartPlot>("Avoidable cost, were the costs different")->picture().dots.at(0).dots.at(0).at,
                 QPointF(12, 80));
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.click("Use that threshold");
        QCOMPARE(ui.text("Threshold"), "0.200");
        ui.showTab("How sure we are");
        QTRY_VERIFY(ui.text("noise").contains("The cohort minimum, 5,120, is picked with hindsight"));
    }

    void scenariosArePinnedComparedAndMadeCurrent() {
        const WindowDriver ui;
        openCosts(ui, "Scenarios");
        ui.choose("Source of the threshold", "A regulation");
        ui.type("Reason", "section 12");
        ui.type("Scenario name", "as regulated");
        ui.click("Pin the present");
        ui.click("Cost model");
        VERIFY_CONTAINS(ui.row("Scenarios", 0), "Current|12|80|0.130|the cost model|5,120|0");
        VERIFY_CONTAINS(ui.row("Scenarios", 1), "as regulated|12|80|0.500|a regulation|9,800|4,680");
        QCOMPARE(ui.find<ChartPlot>("Cost curves")->chart().series.size(), 2);
        ui.find<QTableView>("Scenarios")->selectRow(1);
        ui.click("Make it current");
        QCOMPARE(ui.text("Reason"), "section 12");
        QVERIFY(parseStudy(studyText(ui.document().study(), "s.json"), "s.json").scenarios ==
                ui.document().study().scenarios);
    }

    void eachGroupGetsItsOwnTableAndVerdict() {
        std::string text = "score,label,region\n";
        for (const Case& each : labCohort()) {
            for (const char* region : {",north\n", ",south\n"}) {
                text += std::to_string(each.score) + ',' + std::to_string(each.outcome) + region;
            }
        }
        const WindowDriver ui;
        ui.load(writeScratch(text));
        ui.type("Cost of a false positive", "12");
        ui.type("Cost of a false negative", "80");
        ui.showTab("Costs");
        ui.showTab("By group");
        ui.choose("Group column", "region");
        ui.click("Give each group its own costs");
        ui.find<QTableView>("Costs by group")->selectRow(1);
        ui.type("Cost of action 1 if the event happens", "40");
        ui.type("Cost of action 2 if it does not", "60");
        QCOMPARE(ui.row("Costs by group", 1), "south|900|60|40|0.600|12,000|△ Unproven: empty or thin bins");
        VERIFY_CONTAINS(ui.text("groupSaving"), "save 10,000");
        for (const QString page : {"Capacity", "If costs are wrong", "How sure we are", "Scenarios", "Contract",
                                   "Compare", "Groups", "Calibration", "Bins", "Overview"}) {
            ui.showTab(page);
            QVERIFY(!ui.window().grab().isNull());
        }
        ui.click("Hold scores in this bin");
        ui.click("Hold scores in this bin");
        QCOMPARE(ui.text("verdict") + ' ' + ui.text("Total cost"), "✓ Qualified 17,120");
    }
};

REGISTER_TEST(CostsPageTest, QApplication)
#include "test_costs_page.moc"
