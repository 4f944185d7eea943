#include "support/fixtures.h"
#include "support/registry.h"
#include "support/table_cells.h"
#include "support/workbook_writer.h"

using namespace calibrant;
using namespace calibrant::test;

class SavedTextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aJsonNumberIsNotReadByTheMarksOfText() {
        Reading reading;
        reading.weight = "w";
        reading.where = {"w<100"};
        const std::string text = R"({"score":0.125,"label":0,"w":1.125}
{"score":"0,4","label":1,"w":"2,5"}
)";
        QCOMPARE(evidenceOfText(text, reading).id, evidenceOf({{0.125, 0, 1.125}, {0.4, 1, 2.5}}).id);
    }

    void aJsonNumberShowsNothingOfTheMarksOfText() {
        Reading reading;
        reading.weight = "w";
        VERIFY_CONTAINS(errorOf([&] { evidenceOfText(R"({"score":0.5,"label":0,"w":"2,500"})", reading); }),
                        "does not show which");
    }

    void aLogCutAtAnyByteOfItsLastLineSaysSo() {
        using Lines = std::pair<std::string, std::string>;
        for (const auto& [top, last] :
             {Lines{"id,group,score\na,x,0.5\n", "b,\"é, 語 😀\",0.25"},
              Lines{"\n{\"id\":\"a\",\"score\":0.5}\n", R"({"id":"é 語 😀","score":0.25})"}}) {
            for (std::size_t size = 1; size < last.size(); ++size) {
                const TableCells cells = cellsOf({writeScratch(top + last.substr(0, size))});
                QCOMPARE(cells.rows.size() + cells.faults.size(), 2U);
                QVERIFY(cells.faults.empty() ? cells.isLastRowUnterminated
                                             : cells.faults[0].isUnterminatedLastLine && cells.faults[0].line == 3);
            }
            const TableCells ended = cellsOf({writeScratch(top + last.substr(0, 1) + '\n')});
            QVERIFY(!ended.faults.at(0).isUnterminatedLastLine);
            QVERIFY(!cellsOf({writeScratch(top + last + '\n')}).isLastRowUnterminated);
        }
    }

    void aLastColumnWithNoNameIsPassedOver() {
        const TableCells cells = cellsOf({writeScratch("score,label,\n0.5,1,note\n0.25,0,\n0,75,1,note\n")});
        QCOMPARE(cells.text(), "score|label\n0.5|1\n0.25|0");
        QCOMPARE(cells.faults.at(0).line, 4U);
    }
};

REGISTER_TEST(SavedTextTest, QCoreApplication)
#include "test_saved_text.moc"
