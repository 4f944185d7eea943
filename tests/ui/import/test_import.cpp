#include "support/registry.h"
#include "support/window_driver.h"
#include "support/workbook_writer.h"

#include <QPushButton>

using namespace calibrant;
using namespace calibrant::test;

namespace {

void offer(const WindowDriver& ui, const std::string& bytes) {
    ui.window().open(QString::fromStdString(writeScratch(bytes)));
}

bool canOpen(const WindowDriver& ui) {
    return ui.find<QPushButton>("Open cohort")->isEnabled();
}

} // namespace

class ImportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void badRowsAreListedBeforeTheyAreSkipped() {
        const WindowDriver ui;
        offer(ui, "when,home,win_prob1,score1,result1\n" +
                      QByteArray("2020-01-05,0,0.61,24,1\n2020-01-12,1,0.35,0,0\n").repeated(49).toStdString() +
                      "2020-01-19,1,0.5,7,0.5\n2020-01-19,1,NA,7,1\n2020-01-26,1,0.5,7,0.5\n");
        QTRY_VERIFY(ui.allText().contains("98 rows with 49 events can be used"));
        VERIFY_CONTAINS(ui.allText(), "Line 100, column \"result1\": \"0.5\" is neither");
        VERIFY_CONTAINS(ui.allText(), "Also on lines 102");
        VERIFY_CONTAINS(ui.allText(), "Line 101, column \"win_prob1\": \"NA\"");
        QCOMPARE(ui.row("Preview of the rows", 0), "2|2020-01-05|0|0.61|24|1");
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        QVERIFY(!canOpen(ui));
        ui.click("Skip 3 bad rows");
        ui.click("Open cohort");
        VERIFY_CONTAINS(ui.text("cohortCounts"), "3 bad rows skipped");
        QCOMPARE(toText(ui.document().terms().scope.window.value().to), "2020-01-12");
    }

    void whatWouldBeAGuessIsAsked() {
        const WindowDriver ui;
        offer(ui, "score,probability,label,date\n90,20,fraud,01/02/2026\n10,30,ok,03/02/2026\n20,40,ok,03/02/2026\n");
        QTRY_VERIFY(ui.text("importVerdict").contains("Choose the column of the model's scores"));
        ui.choose("Score", "probability");
        QTRY_VERIFY(ui.text("importVerdict").contains("Which label means that the event happened?"));
        ui.choose("Event is", "fraud (1 row)");
        QTRY_VERIFY(ui.allText().contains("is not a probability"));
        ui.choose("Scores are", "Percentages");
        QTRY_VERIFY(ui.text("importVerdict").contains("Does the day or the month come first?"));
        QVERIFY(!canOpen(ui));
        ui.choose("Date order", "Month first");
        ui.click("Open cohort");
        VERIFY_CONTAINS(ui.text("cohortCounts"), "3 rows · 1 event");
        QCOMPARE(ui.document().analysis().report.all.meanScore(), 0.3);
        QCOMPARE(toText(ui.document().terms().scope.window.value().to), "2026-03-02");
    }

    void itReopensWithoutLosingTheStudy() {
        const WindowDriver ui;
        ui.openExample("lab");
        ui.type("Cost of a false positive", "20");
        ui.click("Columns and filters");
        QTRY_VERIFY(canOpen(ui));
        ui.click("Add a filter");
        ui.choose("Filter column", "score");
        ui.choose("Filter comparison", "is at least");
        ui.type("Filter value", "0.5");
        QTRY_VERIFY(ui.allText().contains("the filters leave out 400"));
        QCOMPARE(ui.inaccessibleControls(), QStringList());
        ui.click("Open cohort");
        QTRY_COMPARE(ui.text("Total cost"), "3,000");
        ui.click("Undo");
        QCOMPARE(ui.text("Total cost"), "11,000");
    }

    void groupedRowsAnotherEncodingAndASheet() {
        const WindowDriver ui;
        offer(ui, "r\xe9gion,score,n,k\nnord,0.2,100,20\nsud,0.6,50,30\n");
        QTRY_VERIFY(ui.text("importVerdict").contains("not UTF-8"));
        ui.choose("Encoding", "windows-1252");
        ui.choose("Case count", "n");
        ui.choose("Event count", "k");
        ui.click("Open cohort");
        VERIFY_CONTAINS(ui.text("cohortCounts"), "150 rows · 50 events");

        const auto sheet = [](const std::string& score) {
            return "<s><row><c t='str'><v>score</v></c><c t='str'><v>label</v></c></row><row><c><v>" + score +
                   "</v></c><c><v>1</v></c></row></s>";
        };
        offer(ui, workbookOf({{"Q3", sheet("0.3")}, {"Q4", sheet("0.4")}}));
        ui.choose("Sheet", "Q4");
        ui.click("Open cohort");
        QTRY_COMPARE(ui.document().analysis().report.all.meanScore(), 0.4);
    }
};

REGISTER_TEST(ImportTest, QApplication)
#include "test_import.moc"
