#include "files/small_files.h"
#include "sql/reducing_query.h"
#include "support/registry.h"
#include "support/window_driver.h"
#include "widgets/layouts.h"
#include "widgets/prompts.h"

#include <QClipboard>
#include <QDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QTableView>
#include <QTextBrowser>

using namespace calibrant;
using namespace calibrant::test;

class NewcomerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void helpShowsEveryTermOfTheGlossary() {
        const WindowDriver ui;
        ui.trigger("How it works");
        const QString shown = ui.find<QTextBrowser>("What the words mean")->toPlainText();
        const QStringList rows = QString::fromStdString(readSmallFile(sourcePath("docs/glossary.md")))
                                     .split("|---|---|\n")
                                     .at(1)
                                     .split('\n', Qt::SkipEmptyParts);
        QVERIFY(rows.size() > 40);
        for (const QString& row : rows) {
            VERIFY_CONTAINS(shown, row.section('|', 2, 2).trimmed());
        }
    }
    void pagesScrollOnlyOnASmallScreen() {
        const WindowDriver ui;
        ui.openExample("lab");
        const auto* pages = ui.find<QScrollArea>("pages");
        for (const QString page :
             {"Bins", "Calibration", "Recalibrate", "Groups", "Compare", "Costs", "Contract", "Monitor", "Overview"}) {
            ui.showTab(page);
            QApplication::processEvents();
            QCOMPARE(pages->widget()->size(), pages->size());
            QCOMPARE(ui.inaccessibleControls(), QStringList());
        }
        // Full HD at 200%.
        ui.window().resize(960, 500);
        QTRY_VERIFY(pages->verticalScrollBar()->isVisible());
        QCOMPARE(ui.window().size(), QSize(960, 500));
        QVERIFY(!ui.find<QPushButton>("Export contract")->visibleRegion().isEmpty());
        const auto* inspect = ui.find<QPushButton>("Inspect");
        QVERIFY(inspect->visibleRegion().isEmpty());
        for (int presses = 0; presses < 100 && !inspect->hasFocus(); ++presses) {
            QTest::keyClick(ui.window().windowHandle(), Qt::Key_Tab);
        }
        QVERIFY(inspect->hasFocus() && !inspect->visibleRegion().isEmpty());
    }

    void aStudyMovesToAQuerysResult() {
        const WindowDriver ui;
        Study study{{writeScratch("id,score,label\na,0.2,no\nb,0.7,yes\n"), {}}, {}};
        study.cohort.settings.positive = "yes";
        study.cohort.settings.where = {"score>0.1"};
        const std::string path = scratchPath("a.study.json");
        overwrite(path, studyText(study, path));
        ui.load(path);
        ui.trigger("Use another cohort");
        ui.answerFileDialog(
            writeScratch("score,count,events,score_digits,good_rows,bad_rows\n0.5,1000,500,4,1000,0\n"));
        ui.click("Open cohort");
        QTRY_COMPARE(ui.document().evidence()->cohort->rows, 1000.0);
    }

    void aDialogStaysOnTheScreen() {
        const WindowDriver ui;
        auto* tall = new QWidget;
        tall->setMinimumSize(300, 3000);
        auto* dialog = new QDialog(&ui.window());
        dialog->setLayout(column({tall}));
        dialog->resize(2000, 3000);
        present(dialog);
        QVERIFY(dialog->width() < dialog->screen()->size().width());
        QVERIFY(dialog->height() < dialog->screen()->size().height());
        QTRY_VERIFY(dialog->findChild<QScrollArea*>()->verticalScrollBar()->isVisible());
        QVERIFY(tall->isVisible() && tall->height() == 3000);
    }

    void theTourHidesTheAnswerUntilItIsGuessed_data() {
        QTest::addColumn<QString>("guess");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("wrong") << "Yes" << "Not quite. ";
        QTest::newRow("right") << "No, a lower one" << "✓ Right. ";
    }

    void theTourHidesTheAnswerUntilItIsGuessed() {
        QFETCH(const QString, guess);
        QFETCH(const QString, verdict);
        const WindowDriver ui;
        ui.click("Take the tour");
        for (int stop = 0; stop < 3; ++stop) {
            ui.click("Next");
        }
        VERIFY_CONTAINS(ui.text("tourText"), "is 0.500 the cheapest threshold?");
        QVERIFY(!ui.allText().contains("5,120") && !ui.allText().contains("4,680") && !ui.shows("Cohort minimum"));
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.click(guess);
        VERIFY_CONTAINS(ui.text("tourText"), verdict + "A lower threshold, 0.200, costs 5,120 and saves 4,680.");
        QCOMPARE(ui.text("Avoidable cost"), "4,680");
        ui.click("Finish the tour");
        QVERIFY(!ui.shows("Guided tour"));
    }

    void theQueryDialogWritesWhatTheCommandDoes() {
        const WindowDriver ui;
        ui.click("Use a table that is in a database");
        QVERIFY(!ui.find<QPushButton>("Copy the query")->isEnabled());
        ui.choose("Database", "Spark");
        ui.type("Table", "risk.scores");
        ui.type("Case id", "bank, number");
        ui.type("Only where", "split");
        VERIFY_CONTAINS(ui.text("queryStatus"), "A filter is a column");
        ui.type("Only where", "split=test");
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.click("Copy the query");
        QueryRequest request{Engine::Spark, "risk.scores", {}};
        request.settings.id = {"bank", "number"};
        request.settings.where = {"split=test"};
        QCOMPARE(QApplication::clipboard()->text().toStdString(), reductionQuery(request));
        ui.click("Close");

        ui.load(
            writeScratch("score,count,events,score_digits,good_rows,bad_rows,repeated_ids\n0.5,1000,500,5,1000,0,3\n"));
        VERIFY_CONTAINS(ui.text("cohortCounts"), "1,000 rows · 500 events");
        ui.click("All checks");
        VERIFY_CONTAINS(ui.allText(), "An id is repeated in 3 rows");
    }

    void aRareEventsBinsFitWithTheirGap() {
        const WindowDriver ui;
        ui.openExample("fraud");
        for (const char* page : {"Overview", "Bins"}) {
            ui.showTab(page);
            const auto* table = ui.find<QTableView>("Bins");
            QTRY_VERIFY(table->horizontalHeader()->length() <= table->viewport()->width());
            QVERIFY(!table->isColumnHidden(table->model()->columnCount() - 1));
        }
    }

    void aRefusalMovesNothingAndAShortcutSeesWhatWasTyped() {
        const WindowDriver ui;
        ui.openExample("lab");
        const auto placeOfVerdict = [&] { return ui.find<QWidget>("verdict")->mapToGlobal(QPoint()); };
        const QPoint before = placeOfVerdict();
        ui.type("Cost of a false positive", "twelve");
        VERIFY_CONTAINS(ui.text("notice"), "is not a number");
        QCOMPARE(placeOfVerdict(), before);

        auto* box = ui.find<QLineEdit>("Cost of a false positive");
        box->setFocus();
        box->selectAll();
        QTest::keyClicks(box, "30");
        QTest::keyClick(box, Qt::Key_E, Qt::ControlModifier);
        QVERIFY(ui.shows("exportStep"));
        QCOMPARE(ui.document().terms().costs.value().actions[1].price.ifNoEvent, 30);
    }

    void recalibratingIsAdvisedOnlyWhereItHelps() {
        const WindowDriver ui;
        ui.openExample("lab");
        ui.showTab("Recalibrate");
        QTRY_VERIFY(ui.text("fitAdvice").startsWith("Nothing shows that a calibrator is needed"));
        ui.load(writeScratch(csvOf(simulate({.rows = 40'000, .shift = 1}))));
        ui.showTab("Recalibrate");
        QTRY_VERIFY(ui.text("fitAdvice").contains("The best is"));
        ui.click("Use this calibrator");
        VERIFY_CONTAINS(ui.text("notice"), "Every count and total is now of the other");
        VERIFY_CONTAINS(ui.text("fitAdvice"), "With the calibrator in use");
    }
};

REGISTER_TEST(NewcomerTest, QApplication)
#include "test_newcomer.moc"
