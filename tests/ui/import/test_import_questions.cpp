#include "base/format.h"
#include "support/registry.h"
#include "support/window_driver.h"

#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>

using namespace calibrant;
using namespace calibrant::test;

namespace {

using RowWriter = std::function<std::string(const Case&, int index)>;

std::string fileOfCases(const std::string& header, const Cases& cases, const RowWriter& write) {
    std::string text = header + '\n';
    int index = 0;
    for (const Case& each : cases) {
        text += write(each, index++) + '\n';
    }
    return writeScratch(text);
}

void openLabAs(const WindowDriver& ui, const std::string& header, const RowWriter& write) {
    ui.window().open(QString::fromStdString(fileOfCases(header, labCohort(), write)));
}

std::string cellsOfRow(std::initializer_list<double> values) {
    std::vector<std::string> cells;
    std::ranges::transform(values, std::back_inserter(cells), format::exact);
    return join(cells, ",");
}

std::string scoreAndOutcome(const Case& each) {
    return cellsOfRow({each.score, 1.0 * each.outcome});
}

double predictedClassOf(const Case& each) {
    return each.score > 0.5 ? 1 : 0;
}

bool mayOpenCohort(const WindowDriver& ui) {
    return ui.find<QPushButton>("Open cohort")->isEnabled();
}

double shownBrier(const WindowDriver& ui) {
    return ui.document().analysis().report.metrics.brier.value;
}

} // namespace

class ImportQuestionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aPredictedClassIsNotOpenedAsTheOutcome() {
        const WindowDriver ui;
        openLabAs(ui, "churn,Label,Score", [](const Case& each, int /*index*/) {
            return cellsOfRow({1.0 * each.outcome, predictedClassOf(each), each.score});
        });
        QTRY_VERIFY(ui.text("importCautions").contains("\"Label\" is just \"Score\" cut at a threshold"));
        QCOMPARE(ui.find<QComboBox>("Outcome")->currentText(), "churn");
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.click("Open cohort");
        VERIFY_CONTAINS(ui.text("cohortCounts"), "450 events");
        COMPARE_NEAR(shownBrier(ui), 11.0 / 60, 1e-12);
    }

    void theOutcomeIsReconsideredOnceTheScoreIsChosen() {
        const WindowDriver ui;
        openLabAs(ui, "score,probability,label", [](const Case& each, int /*index*/) {
            return cellsOfRow({0.25, each.score, predictedClassOf(each)});
        });
        ui.choose("Score", "probability");
        QTRY_VERIFY(ui.text("importVerdict").contains("Choose the column of the outcomes"));
        VERIFY_CONTAINS(ui.text("importCautions"), "predicted class");
        QVERIFY(!mayOpenCohort(ui));
        ui.choose("Outcome", "label");
        QTRY_VERIFY(mayOpenCohort(ui));
    }

    void aClassOrAConfidenceIsNotOpenedAsTheScore() {
        const WindowDriver ui;
        openLabAs(ui, "y_true,y_pred", [](const Case& each, int /*index*/) {
            return cellsOfRow({1.0 * each.outcome, predictedClassOf(each)});
        });
        QTRY_VERIFY(ui.text("importCautions").contains("a predicted class, not a probability"));
        QVERIFY(!mayOpenCohort(ui));
        ui.click("Cancel");
        openLabAs(ui, "default,prediction_label,prediction_score", [](const Case& each, int /*index*/) {
            return cellsOfRow({1.0 * each.outcome, predictedClassOf(each), std::max(each.score, 1 - each.score)});
        });
        QTRY_VERIFY(ui.text("importCautions").contains("confidence in the predicted class"));
        QCOMPARE(ui.find<QComboBox>("Score")->currentText(), "Choose…");
        QVERIFY(!mayOpenCohort(ui));
    }

    void aWeightIsAskedAbout_data() {
        QTest::addColumn<QString>("answer");
        QTest::addColumn<double>("brier");
        QTest::newRow("weighted") << "sample_weight" << 1.4 / 12;
        QTest::newRow("not") << "None" << 0.33;
    }

    void aWeightIsAskedAbout() {
        QFETCH(const QString, answer);
        QFETCH(const double, brier);
        const WindowDriver ui;
        ui.window().open(
            QString::fromStdString(writeScratch("score,label,sample_weight\n0.1,1,1\n0.1,0,9\n0.5,1,1\n0.5,0,1\n")));
        QTRY_VERIFY(ui.text("importVerdict").contains("Under Weight"));
        QVERIFY(!mayOpenCohort(ui));
        ui.choose("Weight", answer);
        ui.click("Open cohort");
        VERIFY_CONTAINS(ui.text("cohortCounts"), "4 rows");
        COMPARE_NEAR(shownBrier(ui), brier, 1e-12);
        ui.click("Columns and filters");
        QTRY_VERIFY(mayOpenCohort(ui));
    }

    void scoresThatRunTheOtherWayAreRefusedUntilReversed() {
        const WindowDriver ui;
        ui.load(fileOfCases("score,label", labCohort(), [](const Case& each, int /*index*/) {
            return cellsOfRow({1 - each.score, 1.0 * each.outcome});
        }));
        ui.showTab("Recalibrate");
        QTRY_VERIFY(ui.allText().contains("run the other way"));
        QVERIFY(!ui.find<QPushButton>("Use this calibrator")->isEnabled());
        ui.click("Columns and filters");
        ui.click("A higher score means less risk");
        ui.click("Open cohort");
        QTRY_VERIFY(ui.document().study().cohort.settings.reverse);
        COMPARE_NEAR(shownBrier(ui), 11.0 / 60, 1e-12);
        QTRY_VERIFY(ui.text("fitStatus").startsWith("Judged on"));
        ui.click("Columns and filters");
        QTRY_VERIFY(ui.find<QCheckBox>("A higher score means less risk")->isChecked());
    }

    void skippingIsNotOfferedForAWrongScale() {
        const WindowDriver ui;
        openLabAs(ui, "score,label", [](const Case& each, int index) {
            return cellsOfRow({index < 100 ? 0.5 : std::round(100 * each.score), 1.0 * each.outcome});
        });
        QTRY_VERIFY(ui.text("importVerdict").contains("look like percentages"));
        QVERIFY(!ui.shows("Skip 800 bad rows") && !mayOpenCohort(ui));
        ui.choose("Scores are", "Percentages");
        ui.click("Open cohort");
        VERIFY_CONTAINS(ui.text("cohortCounts"), "900 rows");
    }

    void onlyAStudyThatAlreadySkipsMaySkipRowsThatFollowTheOutcome() {
        const std::string path = fileOfCases("score,label", labCohort(), [](const Case& each, int index) {
            return index % 100 < 2 ? ",1" : scoreAndOutcome(each);
        });
        const WindowDriver ui;
        ui.window().open(QString::fromStdString(path));
        QTRY_VERIFY(ui.text("importVerdict").contains("follow the outcome"));
        QVERIFY(!ui.shows("Skip 18 bad rows") && !mayOpenCohort(ui));
        ui.click("Cancel");

        Study study{{path, {}}, {}};
        study.cohort.settings.skipInvalid = true;
        ui.load(writeScratch(studyText(study, scratchPath("any.study.json")), "skips.study.json"));
        ui.click("Columns and filters");
        QTRY_VERIFY(ui.text("importVerdict").contains("false picture"));
        QVERIFY(ui.shows("Skip 18 bad rows") && mayOpenCohort(ui));
    }

    void causesInTheCellsAreNamed() {
        const WindowDriver ui;
        openLabAs(ui, "risk (%),label,day,region", [](const Case& each, int index) {
            return scoreAndOutcome(each) + ",46023," + (index % 2 == 0 ? "north" : "NORTH");
        });
        ui.choose("Date", "day");
        QTRY_VERIFY(ui.text("importVerdict").contains("saved again as dates"));
        ui.choose("Date", "None");
        ui.choose("Group", "region");
        QTRY_VERIFY(ui.text("importVerdict").contains("differ only in letter case"));
        QVERIFY(!mayOpenCohort(ui));
        ui.choose("Group", "None");
        ui.click("Open cohort");
        VERIFY_CONTAINS(ui.text("cohortCounts"), "900 rows");
        ui.showTab("Groups");
        ui.choose("Split by", "region");
        QTRY_VERIFY(ui.allText().contains("The groups \"north\" and \"NORTH\""));
    }

    void aStoredStudyWithSuchGroupsOpensAndSaysSo() {
        Study study{{writeScratch("score,label,region\n0.2,0,north\n0.4,1,NORTH\n"), {}}, {}};
        study.cohort.settings.by = "region";
        const WindowDriver ui;
        ui.load(writeScratch(studyText(study, scratchPath("any.study.json")), "regions.study.json"));
        ui.showTab("Groups");
        QTRY_VERIFY(ui.allText().contains("The groups \"north\" and \"NORTH\""));
        QCOMPARE(ui.document().evidence()->groups.size(), 2);
    }

    void aRepeatedIdIsNamed() {
        const WindowDriver ui;
        ui.load(fileOfCases("case_id,score,label", labCohort(), [](const Case& each, int index) {
            return 'c' + std::to_string(index == 20 ? 7 : index) + ',' + scoreAndOutcome(each);
        }));
        ui.trigger("All checks");
        QTRY_VERIFY(ui.allText().contains("In the column \"case_id\", \"c7\" is on lines 9, 22."));
    }
};

REGISTER_TEST(ImportQuestionsTest, QApplication)
#include "test_import_questions.moc"
