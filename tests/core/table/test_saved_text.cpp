#include "signing/contract_files.h"
#include "support/fixtures.h"
#include "support/registry.h"
#include "support/signing.h"
#include "support/table_cells.h"
#include "support/workbook_writer.h"
#include "table/dates.h"

#include <QStringEncoder>
#include <sys/stat.h>

#include <fstream>
#include <thread>

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// Far more than is searched for a header.
std::string jsonLinesBefore(const std::string& last) {
    std::string text;
    for (int i = 0; i < 20'000; ++i) {
        text += "{\"id\": \"a:b\", \"score\": 0.5}\n";
    }
    return text + last + '\n';
}

} // namespace

class SavedTextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aJsonNumberIsNotReadByTheMarksOfText() {
        ImportSettings settings;
        settings.weight = "w";
        settings.where = {"w<100"};
        const std::string text = R"({"score":0.125,"label":0,"w":1.125}
{"score":"0,4","label":1,"w":"2,5"}
)";
        QCOMPARE(evidenceOfText(text, settings).id, evidenceOf({{0.125, 0, 1.125}, {0.4, 1, 2.5}}).id);
    }

    void aJsonNumberShowsNothingOfTheMarksOfText() {
        ImportSettings settings;
        settings.weight = "w";
        VERIFY_CONTAINS(errorOf([&] { evidenceOfText(R"({"score":0.5,"label":0,"w":"2,500"})", settings); }),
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

    void aKeyOnAnyLineIsAColumn() {
        for (const auto& [last, cells] : std::map<std::string, std::string>{
                 {R"({"id":"z","model":"m"})", "id|score|model z||m"},
                 {"{\"raw_score\" \t:1}", "id|score|raw_score ||1"},
                 {"{\"a\\\"score\":1}", "id|score|a\"score ||1"},
                 {"{\"\\u0069d\":\"z\",\"\":1}", "id|score| z||1"},
                 {"{\"id\":\"\\\"not\\\":1\",\"score\":{\"nested\":1}}", "id|score \"not\":1|(nested JSON)"}}) {
            for (const std::string& bytes : {jsonLinesBefore(last), gzipOf(jsonLinesBefore(last))}) {
                const TableCells read = cellsOf({writeScratch(bytes)});
                QCOMPARE(read.header + ' ' + read.rows.at(20'000), cells);
            }
        }
    }

    void aCommentAboveJsonLinesIsNamed() {
        VERIFY_CONTAINS(errorOf([] { evidenceOfText("// exported\n{\"score\":0.5,\"label\":1}\n"); }),
                        "\"// exported\" is not one whole JSON object");
    }

    void digitsMayBeInFullWidth() {
        QCOMPARE(NumberReader().read("０．５１"), 0.51);
        QCOMPARE(NumberReader().read("－２５％"), -0.25);
        QCOMPARE(NumberReader().read("５円"), std::nullopt);
    }

    void aLateKeyComesThroughAPipeToo() {
        const std::string pipe = scratchPath("pipe");
        QCOMPARE(mkfifo(pipe.c_str(), 0600), 0);
        const std::jthread writer([&] { std::ofstream(pipe) << gzipOf(jsonLinesBefore(R"({"model":"m"})")); });
        const TableCells read = cellsOf({pipe});
        QCOMPARE(read.rows.at(0), "a:b|0.5|");
        QCOMPARE(read.rows.at(20'000), "||m");
    }

    void aKeyThatIsAppendedWhileTheFileIsReadIsNamed() {
        const std::string path = writeScratch(jsonLinesBefore("{}"));
        Progress progress;
        const auto table = openTable({path}, progress);
        table->select(std::array<std::size_t, 1>{0});
        std::ofstream(path, std::ios::app) << "{\"model\":\"m\"}\n";
        VERIFY_CONTAINS(errorOf([&] { table->scan(progress, [](const Batch&) { return [] {}; }); }),
                        "Line 20002 has the key \"model\"");
        QCOMPARE(cellsOf({path}).header, "id|score|model");
    }

    void aCharacterMayLieAcrossTwoBlocks() {
        for (const std::string padding : {"", "x"}) {
            const QString faces = QString("😀").repeated(100'000);
            const QByteArray bytes = QStringEncoder(QStringEncoder::Utf16BE, QStringEncoder::Flag::WriteBom)(
                "score,note" + QString::fromStdString(padding) + "\n0.5," + faces + '\n');
            QVERIFY(cellsOf({writeScratch(bytes.toStdString())}).rows.at(0) == "0.5|" + faces.toStdString());
        }
    }

    void bytesThatAreNotOfTheEncodingAreRefused() {
        using namespace std::string_literals;
        for (const auto& [encoding, bytes] :
             std::vector<std::pair<std::string, std::string>>{{"windows-1252", "a,b\n1,\x81\n"},
                                                              {"cp1252", "a,b\n1,\x9d\n"},
                                                              {"ascii", "a,b\n1,\xe9\n"},
                                                              {"Shift_JIS", "a,b\n1,\x81 \n"},
                                                              {"Shift_JIS", "a,b\n1,\x81"},
                                                              {"EUC-KR", "a,b\n1,\xb0\n"},
                                                              {"UTF-16LE", "a\0\n\0\x3d\xd8z\0"s},
                                                              {"UTF-16LE", "a\0\n\0\x3d\xd8"s},
                                                              {"UTF-16LE", "a\0\n\0z"s}}) {
            VERIFY_CONTAINS(errorOf([options = TableOptions{writeScratch(bytes), encoding}] { cellsOf(options); }),
                            "Line 2 holds bytes that are not");
        }
        QCOMPARE(cellsOf({writeScratch("a,b\n1,\x93\xfa\x96\x7b"), "Shift_JIS"}).rows.at(0), "1|日本");
        QCOMPARE(cellsOf({writeScratch("a,b\n1,\xa1"), "windows-874"}).rows.at(0), "1|ก");
        QCOMPARE(cellsOf({writeScratch("a,b\n1,\x1a\xe9"), "windows-1252"}).rows.at(0), "1|\x1aé");
    }

    void gzipMayBePaddedWithZeros() {
        const std::string packed = gzipOf("a,b\n") + gzipOf("1,2\n") + std::string(100'000, '\0');
        QCOMPARE(cellsOf({writeScratch(packed)}).text(), "a|b\n1|2");
        VERIFY_CONTAINS(errorOf([&] { cellsOf({writeScratch(packed + "more")}); }), "damaged");
    }

    void isoTimesInEveryForm() {
        for (const char* cell : {"2026-03-01t10:00:00z", "20260301T100000Z", "20260301T1000", "20260301T100000,5Z",
                                 "20260228T2330-0100", "20260302T003000+01", "2026-03-01T10Z"}) {
            QCOMPARE(toText(DateReader().read(cell).value_or(Day{})), "2026-03-01");
        }
        for (const char* cell : {"20260301T250000Z", "20260301T10000", "2026-03-01T", "2026-03-01 10"}) {
            QVERIFY2(!DateReader().read(cell), cell);
        }
    }

    void aYearOfTwoDigitsMayComeFirst() {
        ImportSettings settings;
        settings.time = "day";
        const auto firstDay = [&](const std::string& more) {
            return toText(
                evidenceOfText("score,label,day\n0.5,1,26/01/15\n" + more, settings).checks.dates.value().from);
        };
        VERIFY_CONTAINS(errorOf([&] { firstDay(""); }), "\"26/01/15\" can be read two ways");
        QCOMPARE(firstDay("0.5,0,3/02/15\n"), "2015-01-26");
        settings.dateOrder = DateOrder::DayFirst;
        QCOMPARE(firstDay(""), "2015-01-26");
    }

    void evidenceThatWasSignedWithSuchDatesIsStillRead() {
        Contract contract = contractOn(evidenceOf(labCohort()), signableTerms());
        contract.settings.time = "day";
        Progress progress;
        const CohortPtr cohort =
            readEvidenceOf(contract, writeScratch("id,score,label,day\na,0.5,1,26/01/15\n"), progress);
        QCOMPARE(toText(measure(cohort, progress).checks.dates.value().from), "2015-01-26");
    }
};

REGISTER_TEST(SavedTextTest, QCoreApplication)
#include "test_saved_text.moc"
