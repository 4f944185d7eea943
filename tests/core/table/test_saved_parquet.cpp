#include "support/fixtures.h"
#include "support/registry.h"
#include "support/table_cells.h"

using namespace calibrant;
using namespace calibrant::test;

namespace {

std::string savedSample(const std::string& name) {
    return sourcePath("tests/data/saved/" + name);
}

} // namespace

class SavedParquetTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        if (!QFile::exists(QCoreApplication::applicationDirPath() + "/../calibrant-parquet")) {
            QSKIP("This build has no Apache Arrow.");
        }
    }

    void cellsAreSpeltAsTheirWritersSpellThem() {
        const TableCells cells = cellsOf({savedSample("types.parquet")});
        QCOMPARE(cells.rows.at(0),
                 "00000010-0000-0000-0000-0000000000ff|café|0.7|10000000000|100000|9999-12-31 23:00:00.000000");
        QCOMPARE(cells.rows.at(1), "|0041ff|2050|0.7|1000000000000000|1600-01-01 00:00:00.000000");
    }

    void periodsAreAsPandasWritesThemInText() {
        QCOMPARE(cellsOf({savedSample("periods.parquet")}).text(), cellsOf({savedSample("periods.csv")}).text());
    }

    void aStoredNumberIsNotReadByTheMarksOfText() {
        for (const char* column : {"double", "decimal"}) {
            ImportSettings settings;
            settings.weight = column;
            QCOMPARE(evidenceOfFile(savedSample("numbers-beside-text.parquet"), settings).id,
                     evidenceOf({{0.25, 0, 1.125}, {0.5, 1, 2}}).id);
        }
    }

    void aPageThatFailsItsChecksumIsRefused() {
        VERIFY_CONTAINS(errorOf([] { cellsOf({savedSample("damaged.parquet")}); }), "checksum");
    }

    void aNamedIndexIsAColumn() {
        QCOMPARE(cellsOf({savedSample("range-index.parquet")}).text(),
                 "score|label|id\n0.1|0|100\n0.2|1|105\n0.3|0|110\n0.4|1|115");
    }

    void anUnnamedIndexInSomePartsIsPassedOver() {
        QCOMPARE(cellsOf({savedSample("index-in-one-part")}).text(), "score|label\n0.4|1\n0.1|0\n0.2|1\n0.3|0");
    }

    void aDeltaTableHasTheRowsOfItsLatestVersion() {
        QCOMPARE(cellsOf({savedSample("delta")}).text(), "score|label|region\n0.4|1|\n0.1|0|north\n0.3|0|south east");
    }
};

REGISTER_TEST(SavedParquetTest, QCoreApplication)
#include "test_saved_parquet.moc"
