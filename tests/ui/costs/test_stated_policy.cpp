#include "base/format.h"
#include "files/small_files.h"
#include "plots/chart_plot.h"
#include "plots/cost_plot.h"
#include "support/program.h"
#include "support/registry.h"
#include "support/signing.h"
#include "support/window_driver.h"

#include <QApplication>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QTableView>
#include <QTimer>

using namespace calibrant;
using namespace calibrant::test;

namespace {

std::string studyFileOf(const Study& study) {
    std::string path = scratchPath("study.json");
    overwrite(path, studyText(study, path));
    return path;
}

/// With a tenth of the cases to review. A review saves 180p − 25(1 − p) over allow, and 95(1 − p) − 120p over block.
Study withReviewsLimited(const std::string& table) {
    Study study{{writeScratch(table), {}}, withBins(signableTerms(), "auto")};
    study.cohort.settings.score = "score";
    study.terms.costs.value().actions = {{"allow", {300, 0}}, {"review", {120, 25}}, {"block", {0, 120}}};
    study.terms.capacity = {"review", 100, 1000};
    return study;
}

struct Loop {
    Interval reviewed{1, 0};
    double cost = 0;
};

Loop byPlainLoop(Cases cases) {
    std::ranges::sort(cases, std::greater(),
                      [](const Case& each) { return std::min(205 * each.score - 25, 95 - 215 * each.score); });
    Loop loop;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        const auto [p, y, weight] = cases[i];
        if (i < cases.size() / 10) {
            loop.reviewed = {std::min(loop.reviewed.low, p), std::max(loop.reviewed.high, p)};
            loop.cost += y == 1 ? 120 : 25;
        } else {
            loop.cost += p < 120.0 / 420 ? 300 * y : 120 * (1 - y);
        }
    }
    return loop;
}

/// Qt asks "replace?" in a loop of its own.
void agreeToReplace(const WindowDriver& ui, const std::string& path) {
    QTimer watch;
    QObject::connect(&watch, &QTimer::timeout, [] {
        if (const auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
            question->button(QMessageBox::Yes)->click();
        }
    });
    watch.start(10);
    ui.answerFileDialog(path);
}

QString memoOf(const WindowDriver& ui) {
    const std::string path = scratchPath("memo.pdf");
    ui.trigger("Save a decision memo");
    ui.answerFileDialog(path);
    std::ignore = QTest::qWaitFor([&] { return QFile::exists(QString::fromStdString(path)); }, 20'000);
    return runProgram("pdftotext", {"-layout", path, "-"}).out.simplified();
}

} // namespace

class StatedPolicyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theSidebarTheCurveAndTheMemoGiveThePricedCutoffs() {
        const Cases cases = simulate({.rows = 20'000});
        const Loop loop = byPlainLoop(cases);
        const WindowDriver ui;
        ui.load(studyFileOf(withReviewsLimited(csvOf(cases))));
        COMPARE_NEAR(ui.text("Threshold").toDouble(), loop.reviewed.low, 6e-4);
        COMPARE_NEAR(ui.text("Threshold 2").toDouble(), loop.reviewed.high, 6e-4);
        QCOMPARE(ui.text("Total cost").remove(',').toDouble(), loop.cost);
        VERIFY_CONTAINS(ui.text("thresholdLimit"), "With no slot: allow under 0.286, and block from there");

        const double least = ui.text("Minimum cost").remove(',').toDouble();
        for (const Series& line : ui.find<CostPlot>("Total cost by threshold")->chart().series) {
            QVERIFY(!line.points.isEmpty() && std::ranges::min(line.points, {}, &QPointF::y).y() >= least);
        }
        QCOMPARE(ui.inaccessibleControls(), QStringList());

        // The slots that a higher first cut-off frees go to the cases above the second.
        const QList<QPointF> curve = ui.find<CostPlot>("Total cost by threshold")->chart().series[0].points;
        const QPointF foretold = *std::ranges::lower_bound(curve, 0.27, {}, &QPointF::x);
        ui.type("Threshold", QString::number(foretold.x() + 1e-9, 'g', 12));
        QVERIFY(ui.text("Threshold 2").toDouble() > loop.reviewed.high + 0.02);
        COMPARE_NEAR(ui.text("Total cost").remove(',').toDouble(), foretold.y(), 0.001 * loop.cost);
        ui.click("Undo");

        const QString memo = memoOf(ui);
        const auto stated = QRegularExpression("review when the probability is at least (0\\.\\d+)").globalMatch(memo);
        QVERIFY2(stated.hasNext(), qPrintable(memo));
        for (const QRegularExpressionMatch& match : stated) {
            COMPARE_NEAR(match.captured(1).toDouble(), loop.reviewed.low, 1e-6);
        }
        VERIFY_CONTAINS(memo, "A case that wins no slot gets allow under 0.286");
        VERIFY_CONTAINS(memo, "Scores from \"score\", as probabilities");
    }

    void aTypedCutoffKeepsTheLimit() {
        const WindowDriver ui;
        Study study{{writeScratch(csvOf(labCohort())), {}}, signableTerms()};
        study.terms.capacity = {"manual-review", 500, 900};
        ui.load(studyFileOf(study));
        QCOMPARE(ui.text("Total cost") + ' ' + ui.text("Avoidable cost"), "9,800 0");
        ui.type("Threshold", "0.2");
        QCOMPARE(ui.text("Threshold") + ' ' + ui.text("Total cost"), "0.500 9,800");
        VERIFY_CONTAINS(ui.text("thresholdLimit"), "The limit narrows your 0.200");
        // From 0.7 there are 60 needless reviews and 210 missed events.
        ui.type("Threshold", "0.7");
        QCOMPARE(ui.text("Total cost") + ' ' + ui.text("Avoidable cost"), "17,520 7,720");
        for (const char* source : {"Cohort minimum", "Cost model"}) {
            ui.click(source);
            QCOMPARE(ui.text("Total cost"), "9,800");
            QVERIFY(ui.document().terms().capacity == study.terms.capacity);
        }
    }

    void theNextNumberLandsOnTheActionBesideIt() {
        const WindowDriver ui;
        ui.load(studyFileOf(withReviewsLimited(csvOf(labCohort()))));
        ui.showTab("Costs");
        // Now it suits lower probabilities than allow does.
        ui.type("Cost of action 2 if it does not", "-5");
        ui.type("Cost of action 2 if the event happens", "400");
        ui.type("Cost of action 2 if it does not", "-7");
        ui.type("Cost of a false negative", "310");
        QCOMPARE(ui.text("Name of action 2"), "review");
        QVERIFY((ui.document().terms().costs.value().actions ==
                 std::vector<Action>{{"review", {400, -7}}, {"allow", {310, 0}}, {"block", {0, 120}}}));
    }

    void numbersAreReadAsTheyArePrintedAndTyped() {
        const WindowDriver ui;
        ui.openExample("lab");
        const auto afterTyping = [&](const QString& text) {
            ui.type("Cost of a false negative", text);
            return ui.document().terms().costs.value().actions[0].price.ifEvent;
        };
        QCOMPARE(afterTyping("30,000"), 30'000.0);
        QCOMPARE(afterTyping("1.200"), 1.2);
        ui.window().setLocale(QLocale(QLocale::German, QLocale::Germany));
        QCOMPARE(afterTyping("1.200"), 1200.0);
        QCOMPARE(afterTyping("2,5"), 2.5);
        QCOMPARE(afterTyping("1.234,5"), 1234.5);
        QCOMPARE(afterTyping("30,000"), 1234.5);
        VERIFY_CONTAINS(ui.text("notice"), "Type 30000 for the larger, or 30.0000 for the smaller");
    }

    void compareAndRecalibrateUseTheSameRowsAndBins() {
        std::string text = "id,score,rival,label\n";
        int id = 0;
        for (const Case& each : simulate({.rows = 8000})) {
            text += std::to_string(++id) + ',' + format::exact(each.score) + ',' +
                    format::exact(each.score * each.score) + ',' + std::to_string(each.outcome) + '\n';
        }
        Study study = withReviewsLimited(text);
        study.calibrator = CalibratorPlan{};
        const WindowDriver ui;
        ui.load(studyFileOf(study));
        const double total = ui.text("Total cost").remove(',').toDouble();
        const QString rows = ui.text("cohortCounts").section(' ', 0, 0);
        ui.showTab("Compare");
        ui.choose("Other scores", "rival");
        QTRY_VERIFY(ui.text("compareStatus").contains("row by row on the same " + rows + " rows"));
        COMPARE_NEAR(ui.row("Differences", 3).section('|', 1, 1).toDouble(),
                     total / QString(rows).remove(',').toDouble(), 2e-4);

        ui.showTab("Recalibrate");
        QTRY_VERIFY(ui.text("fitStatus").contains("in the same bins"));
        const auto binsOf = [&](int method) {
            ui.find<QTableView>("Calibrators")->selectRow(method);
            return ui.find<ChartPlot>("After")->picture().dots.at(0).dots.size();
        };
        QCOMPARE(binsOf(2), binsOf(1));
        QCOMPARE(binsOf(3), binsOf(1));
    }

    void aMemoClaimsNothingThatWasNotEnteredOrChecked() {
        Study study{{writeScratch(csvOf(labPolicyCohort())), {}}, termsWithCosts(12, 80)};
        study.cohort.settings.where = {"id != c0"};
        const WindowDriver ui;
        ui.load(studyFileOf(study));
        QCOMPARE(ui.text("cohortSource"), "score (probability) for label = 1\nOnly id != (withheld)");
        const QString memo = memoOf(ui);
        VERIFY_CONTAINS(memo, "Whether each bin's forecast is near its event rate");
        VERIFY_CONTAINS(memo, "withheld");
        QVERIFY(!memo.contains("0 days") && !memo.contains("Each bin's forecast") &&
                !memo.contains(QRegularExpression("\\bc0\\b")));
    }

    void anApproverSeesAllThatChangedSinceTheySigned() {
        const std::string folder = scratchPath("");
        writeThreeVersions(folder);
        const std::string before = readSmallFile(folder + "v3.json");
        const WindowDriver ui;
        ui.window().open(QString::fromStdString(folder + "v3.json"));
        QTRY_VERIFY(ui.row("Versions", 2).startsWith("Version 1"));
        ui.click("Approve");
        ui.click("Use a key that I have");
        ui.type("Key file", QString::fromStdString(folder + "controller.key"));
        ui.click("Sign as approver");
        QTRY_VERIFY(ui.text("approveError").contains("last signed version 1"));
        VERIFY_CONTAINS(ui.allText(), "Cost of manual-review if there is no event: 12 → 45");
        QCOMPARE(readSmallFile(folder + "v3.json"), before);
        ui.click("Sign as approver");
        QTRY_VERIFY(Envelope::parse(readSmallFile(folder + "v3.json")).isSignedBy(keyOf("controller").publicKey()));
        ui.showTab("Changes");
        QCOMPARE(ui.row("Changes", 0).section('|', 2), "Cost of manual-review if there is no event|12|45");
    }

    void attestationsDoNotOutliveTheirRows() {
        const std::string cohort = writeScratch(csvOf(labCohort()));
        const std::string path = studyFileOf({{cohort, {}}, signableTerms()});
        const WindowDriver ui;
        ui.load(path);
        ui.choose("Calibrator", "Platt");
        QTRY_VERIFY(ui.document().evidence()->calibrator.has_value());
        QCOMPARE(ui.document().terms().attest.size(), 3);
        ui.click("Undo");
        ui.trigger("Use another cohort");
        ui.answerFileDialog(writeScratch(csvOf(labCohort() + labCohort())));
        ui.click("Open cohort");
        QTRY_VERIFY(ui.document().terms().attest.empty());
        VERIFY_CONTAINS(ui.text("notice"), "you will be asked again");
        ui.click("Undo");
        QCOMPARE(ui.document().terms().attest.size(), 3);

        ui.click("Save");
        ui.trigger("Close study");
        overwrite(cohort, csvOf(labCohort() + repeated(0.5, 2, 1)));
        ui.load(path);
        VERIFY_CONTAINS(ui.text("notice"), "It had 900 rows with 450 events, and now has 902 rows with 451 events");
        QVERIFY(ui.document().terms().attest.empty() && ui.document().isModified());
    }

    void noSaveReplacesTheCohortAKeyOrAContract() {
        const std::string folder = scratchPath("");
        writeThreeVersions(folder);
        const std::string cohort = writeScratch(csvOf(labCohort()));
        QFile::setPermissions(QString::fromStdString(cohort), QFile::ReadOwner | QFile::WriteOwner);
        const WindowDriver ui;
        ui.load(cohort);
        ui.showTab("Bins");
        ui.document().selectBin(3);
        QTRY_COMPARE(ui.text("rowCount"), "100 rows");
        for (const std::string& path : {cohort, folder + "owner.key", folder + "v1.json"}) {
            const std::string before = readSmallFile(path);
            ui.trigger("Save study as");
            agreeToReplace(ui, path);
            QTRY_VERIFY(ui.allText().contains("Choose another name"));
            ui.click("Cancel");
            ui.click("Save rows");
            agreeToReplace(ui, path);
            QTRY_VERIFY(ui.allText().contains("Choose another name"));
            ui.click("Close");
            QCOMPARE(readSmallFile(path), before);
        }
        ui.click("Save rows");
        ui.answerFileDialog(folder + "rows.csv");
        QTRY_VERIFY(ui.text("rowCount").startsWith("Saved"));
        QVERIFY(!QFile::permissions(QString::fromStdString(folder + "rows.csv"))
                     .testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
    }
};

REGISTER_TEST(StatedPolicyTest, QApplication)
#include "test_stated_policy.moc"
