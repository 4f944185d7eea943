#include "files/small_files.h"
#include "fuzz/targets.h"
#include "support/fixtures.h"
#include "support/registry.h"
#include "support/workbook_writer.h"
#include "table/parquet_table.h"
#include "table/parts.h"

#include <QDirIterator>

using namespace calibrant;
using namespace calibrant::test;

namespace {

std::string dataPath(const std::string& name) {
    return sourcePath("tests/data/" + name);
}

std::string sheetOf(const std::string& rows) {
    return "<x:worksheet xmlns:x='main'><sheetData>" + rows + "</sheetData></x:worksheet>";
}

/// A header, and on row 7 an event whose score cell holds `score`.
std::string scored(const std::string& score) {
    return sheetOf("<row><c t='inlineStr'><is><t>score</t></is></c><c t='str'><v>label</v></c></row><row r='7'><c>" +
                   score + "</c><c><v>1</v></c></row>");
}

} // namespace

class BinaryFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void workbooksOfOtherProgramsGiveTheSameCohort() {
        for (const char* name : {"lab-pandas.xlsx", "lab-titled.xlsx"}) {
            QCOMPARE(evidenceOfFile(dataPath(name)).id, evidenceOf(labCohort()).id);
        }
    }

    void cellsAreReadByTheirTypeAndFormat() {
        const std::string strings = "<sst><si><r><t>sco</t></r><r><t>re</t></r><rPh><t>x</t></rPh></si><si><t>label</"
                                    "t></si><si><t>date</t></si></sst>";
        const std::string styles =
            "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[$-409]d\\-mmm\\-yy'/><numFmt numFmtId='165' "
            "formatCode='0.0\"%\"'/></numFmts>"
            "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf/><xf numFmtId='10'/><xf numFmtId='164'/><xf "
            "numFmtId='165'/></cellXfs></styleSheet>";
        const std::string sheet = sheetOf(
            "<row r='2'><c r='B2' t='s'><v>0</v></c><c t='s'><v>1</v></c><c t='s'><v>2</v></c></row>"
            "<row><c r='B3' s='1'><v>0.12345678901234568</v></c><c t='b'><v>1</v></c><c s='2'><v>46418.75</v></c></row>"
            "<row><c r='B4' s='3'><f>A1</f><v>0.7</v></c><c t='b'><v>0</v></c><c "
            "t='d'><v>2027-01-01T00:00:00</v></c><c r='H4'><v>9</v></c></row>");
        ImportSettings settings;
        settings.time = "date";
        settings.scale = Scale::Percent;
        const Evidence evidence = evidenceOfText(workbookOf({{"Data", sheet}}, strings, styles), settings);
        QCOMPARE(evidence.id, evidenceOf({{0.12345678901234568, 1}, {0.007, 0}}).id);
        QCOMPARE(toText(evidence.checks.dates.value().to), "2027-01-31");
        QCOMPARE(toText(evidenceOfText(workbookOf({{"Data", sheet}}, strings, styles, "date1904='1'"), settings)
                            .checks.dates.value()
                            .to),
                 "2031-02-01");
    }

    void theSheetIsChosenOnlyWhereOneFits() {
        const NamedText notes{"Notes", sheetOf("<row><c t='str'><v>Read me</v></c></row>")};
        QCOMPARE(evidenceOfText(workbookOf({notes, {"Q3", scored("<v>0.3</v>")}})).cohort->source.settings.sheet, "Q3");
        const std::string two = workbookOf({notes, {"Q3", scored("<v>0.3</v>")}, {"Q4", scored("<v>0.4</v>")}});
        VERIFY_CONTAINS(errorOf([&] { evidenceOfText(two); }), "\"Q3\", \"Q4\". Choose one with --sheet");
        ImportSettings settings;
        settings.sheet = "q4";
        QCOMPARE(evidenceOfText(two, settings).whole.tally.score(0), 0.4);
    }

    void whatIsWrongInAWorkbookIsNamed() {
        const auto errorIn = [](const std::string& sheet) {
            return errorOf([&] { evidenceOfText(workbookOf({{"Data", sheet}})); });
        };
        VERIFY_CONTAINS(errorIn(scored("<v>#DIV/0!</v>")), "Line 7, column \"score\": \"#DIV/0!\"");
        VERIFY_CONTAINS(errorIn(scored("<f>1/2</f>")), "formula saved without its value");
        VERIFY_CONTAINS(errorIn(scored("<v>0.3</v>").substr(0, 150)), "cut off or damaged");
        VERIFY_CONTAINS(errorIn("<!DOCTYPE a [<!ENTITY b 'c'>]>" + scored("<v>0.3</v>")), "damaged");
        VERIFY_CONTAINS(errorOf([] { evidenceOfText(workbookOf({{"Data", scored("<v>0.3</v>")}}).substr(0, 300)); }),
                        "cut off or damaged");
    }

    void parquetGivesTheSameCohortOrSaysHowToAddArrow() {
        if (!QFile::exists(QCoreApplication::applicationDirPath() + "/../calibrant-parquet")) {
            VERIFY_CONTAINS(errorOf([] { evidenceOfFile(dataPath("lab-float32.parquet")); }), "micromamba or conda");
            QSKIP("This build has no Apache Arrow.");
        }
        QCOMPARE(evidenceOfFile(dataPath("lab-float32.parquet")).id, evidenceOf(labCohort()).id);
        QCOMPARE(evidenceOfFile(dataPath("lab-parts")).id, evidenceOf(labCohort()).id);

        ImportSettings settings;
        settings.by = "region";
        settings.time = "date";
        const Evidence parts = evidenceOfFile(dataPath("lab-parts"), settings);
        QCOMPARE(parts.groups.at(1).name, "south east");
        QCOMPARE(parts.groups.at(1).tally.total().rows, 300.0);
        QCOMPARE(toText(parts.checks.dates.value().to), "2026-07-30");
        QCOMPARE(parts.checks.repeatedIds, 0);

        // Its first row group is all probabilities, and its second has none.
        settings = {};
        settings.skipInvalid = true;
        const Evidence doubles = evidenceOfFile(dataPath("doubles.parquet"), settings);
        QCOMPARE(doubles.id, evidenceOf({{0.1, 0}, {0.25, 1}, {1e-300, 0}}).id);
        QCOMPARE(doubles.skipped(), 3.0);
        VERIFY_CONTAINS(errorOf([] { evidenceOfFile(dataPath("doubles.parquet")); }),
                        "Line 4, column \"score\": \"1.5\"");

        QFile whole(QString::fromStdString(dataPath("lab-float32.parquet")));
        QVERIFY(whole.open(QIODevice::ReadOnly));
        VERIFY_CONTAINS(errorOf([&] { evidenceOfText(whole.read(3000).toStdString()); }), "cut off");
        VERIFY_CONTAINS(errorOf([] { evidenceOfFile(sourcePath("resources/examples")); }), "parts of one table");
    }

    void theFuzzTargetsHoldOnTheirSeeds() {
        int seeds = 0;
        for (const auto& [name, target] : fuzz::targets()) {
            for (QDirIterator files(QString::fromStdString(sourcePath("tests/fuzz/seeds/" + name)), QDir::Files);
                 files.hasNext(); ++seeds) {
                QFile seed(files.next());
                QVERIFY(seed.open(QIODevice::ReadOnly));
                target(seed.readAll().toStdString());
            }
        }
        QVERIFY(seeds >= std::ssize(fuzz::targets()));
    }
};

REGISTER_TEST(BinaryFilesTest, QCoreApplication)
#include "test_excel_and_parquet.moc"
