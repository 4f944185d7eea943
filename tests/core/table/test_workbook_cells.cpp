#include "support/fixtures.h"
#include "support/registry.h"
#include "support/table_cells.h"
#include "support/workbook_writer.h"

using namespace calibrant;
using namespace calibrant::test;

namespace {

std::string textCell(const std::string& text) {
    return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
}

std::string numberCell(const std::string& digits, std::size_t style = 0) {
    return "<c s='" + std::to_string(style) + "'><v>" + digits + "</v></c>";
}

std::string worksheetOf(const std::vector<std::string>& rows, const std::string& after = "") {
    return "<worksheet><sheetData><row>" + join(rows, "</row><row>") + "</row></sheetData>" + after + "</worksheet>";
}

TableCells cellsOfSheet(const std::string& sheet, const std::string& strings = "", const std::string& styles = "") {
    return cellsOf({writeScratch(workbookOf({{"Data", sheet}}, strings, styles)), "", "", {"score", "label"}});
}

} // namespace

class SavedWorkbooksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFormulaThatWasNeverCalculatedIsNoZero() {
        const std::string path = sourcePath("tests/data/saved/uncalculated.xlsx");
        VERIFY_CONTAINS(errorOf([&] { evidenceOfFile(path); }), "\"score\" holds a formula saved without its value");

        // The writer of this column gave its formulas their values, one of which is 0.
        ImportSettings settings;
        settings.score = "tenths";
        settings.scale = Scale::Percent;
        settings.label = "given";
        QCOMPARE(evidenceOfFile(path, settings).id, evidenceOf({{0.02, 0}, {0.07, 1}}).id);
    }

    void aFormulaWithoutItsValueIsNoGroup() {
        const TableCells cells = cellsOfSheet(worksheetOf({textCell("score") + textCell("region"),
                                                           "<c><f>1-1</f><v>0</v></c><c t='str'><f>A1</f><v></v></c>",
                                                           numberCell("1") + "<c t='str'><f>A1</f></c>"}));
        QCOMPARE(cells.text(), "score|region\n0|");
        VERIFY_CONTAINS(cells.faults.at(0).text.c_str(), "\"region\" holds a formula");
    }

    void aMergedCellStandsInEachOfItsRows() {
        std::vector<std::string> rows{textCell("region") + textCell("model"),
                                      "<c/>" + textCell("score") + textCell("label")};
        std::vector<std::string> expected;
        for (int line = 3; line <= 6000; ++line) {
            rows.push_back((line == 3 ? textCell("north") : "<c/>") + numberCell("0.5") + numberCell("1"));
            expected.emplace_back(line <= 5000 ? "north|0.5|1" : "|0.5|1");
        }
        const TableCells cells = cellsOfSheet(worksheetOf(
            rows,
            "<mergeCells><mergeCell ref='A1:A2'/><mergeCell ref='B1:C1'/><mergeCell ref='A3:A5000'/></mergeCells>"));
        QCOMPARE(cells.header, "region|score|label");
        QVERIFY(cells.rows == expected);
    }

    void aStoredNumberIsNotReadByTheMarksOfText() {
        ImportSettings settings;
        settings.weight = "w";
        const std::string sheet = worksheetOf({textCell("score") + textCell("label") + textCell("w"),
                                               numberCell("0.25") + numberCell("0") + numberCell("1.125"),
                                               textCell("0,5") + numberCell("1") + textCell("2,500")});
        QCOMPARE(evidenceOfText(workbookOf({{"Data", sheet}}), settings).id,
                 evidenceOf({{0.25, 0, 1.125}, {0.5, 1, 2.5}}).id);
    }

    void aWholeNumberIsSpeltWithoutAPoint() {
        QCOMPARE(
            cellsOfSheet(worksheetOf({textCell("id"), numberCell("99500.0"), numberCell("9.95E4"), numberCell("1E+15"),
                                      numberCell("9007199254740993.0"), numberCell("2.50"), textCell("7.0")}))
                .text(),
            "id\n99500\n99500\n1000000000000000\n9007199254740993\n2.50\n7.0");
    }

    void escapesAreUndone() {
        const std::string sheet = worksheetOf({textCell("score_x000D_") + textCell("label"), "<c t='s'><v>0</v></c>",
                                               textCell("_x005F_x000D_"), textCell("_xD83D__xDE00_ _x0000_ _xyz_")});
        QCOMPARE(cellsOfSheet(sheet, "<sst><si><t>a_x000D_\nb</t></si></sst>").text(),
                 "score|label\na\r\nb|\n_x000D_|\n😀 _x0000_ _xyz_|");
    }

    void everyBuiltInDateFormatIsADate() {
        for (int id = 23; id <= 82; ++id) {
            const bool isDate = (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
            const std::string styles =
                "<styleSheet><cellXfs><xf/><xf numFmtId='" + std::to_string(id) + "'/></cellXfs></styleSheet>";
            QCOMPARE(
                cellsOfSheet(worksheetOf({textCell("score") + textCell("label"), numberCell("46418", 1)}), "", styles)
                        .rows.at(0) == "2027-01-31|",
                isDate);
        }
    }

    void entriesMayBeNamedWithBackslashes() {
        QByteArray bytes =
            QByteArray::fromStdString(workbookOf({{"Data", worksheetOf({textCell("id"), numberCell("7")})}}));
        bytes.replace("xl/part", "xl\\part").replace("xl/_rels/", "xl\\_rels\\").replace("_rels/.rels", "_rels\\.rels");
        QCOMPARE(cellsOf({writeScratch(bytes.toStdString())}).text(), "id\n7");
    }
};

REGISTER_TEST(SavedWorkbooksTest, QCoreApplication)
#include "test_workbook_cells.moc"
