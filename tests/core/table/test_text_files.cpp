#include "base/format.h"
#include "cohort/read_cohort.h"
#include "support/fixtures.h"
#include "support/registry.h"
#include "support/workbook_writer.h"
#include "table/plain_grid.h"
#include "table/record_parser.h"

#include <QStringEncoder>
#include <random>
#include <rapidcheck.h>

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// The lab cohort, with each row as `pattern` has it: %1 the id, %2 the score in tenths, %3 the outcome.
QString lab(const QString& header = "id,score,label", const QString& pattern = "%1,0.%2,%3") {
    QString text = header + '\n';
    int id = 0;
    for (const Case& each : labCohort()) {
        text += pattern.arg("c" + QString::number(id++), QString::number(qRound(each.score * 10)),
                            QString::number(each.outcome)) +
                '\n';
    }
    return text;
}

/// Quoted where it has to be, and otherwise by chance.
std::string anyField(const std::string& text) {
    const bool isQuoted = text.find_first_of("\",;\t\r\n") != std::string::npos || *rc::gen::arbitrary<bool>();
    return isQuoted ? '"' + QString::fromStdString(text).replace("\"", "\"\"").toStdString() + '"' : text;
}

} // namespace

class TextFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aPlainGridSplitsAsTheParserDoesOrNotAtAll() {
        int split = 0;
        QVERIFY(rc::check([&] {
            Batch batch;
            for (int row = *rc::gen::inRange(1, 30); row > 0; --row) {
                const auto cell = [] {
                    return *rc::gen::element<std::string>("", "0.25", " a b ", std::string(70, 'x'));
                };
                batch.text += cell() + ',' + cell() + ",1" +
                              *rc::gen::weightedElement<std::string>(
                                  {{40, "\n"}, {40, "\r\n"}, {1, "\r"}, {1, ","}, {1, "\n\n"}, {1, ",\n1,\n"}});
            }
            batch.width = 2;
            std::string copy = batch.text;
            if (splitPlainGrid(batch, ',', std::array<std::size_t, 3>{1, kUnselected, 0})) {
                ++split;
                std::vector<std::string_view> cells;
                for (RecordParser parser(copy, ',', 0); !parser.atEnd();) {
                    std::array<std::string_view, 3> fields;
                    RC_ASSERT(parser.readRecord(
                                  [&](std::size_t i, std::string_view field) { fields.at(i) = trimmed(field); }) == 3U);
                    cells.insert(cells.end(), {fields[2], fields[0]});
                }
                QCOMPARE(batch.cells, cells);
            }
        }));
        QVERIFY(split > 20);
    }

    void theSameCohortHoweverItIsSaved_data() {
        QTest::addColumn<QByteArray>("bytes");
        const auto add = [](const char* name, const QString& text) { QTest::newRow(name) << text.toUtf8(); };
        const auto packed = [](const QString& text) { return QByteArray::fromStdString(gzipOf(text.toStdString())); };
        add("Windows", QChar(0xFEFF) + lab().replace("\n", "\r\n"));
        add("old Mac", lab().replace('\n', '\r'));
        add("no final line break", lab().chopped(1));
        add("decimal commas", lab().replace(',', ';').replace('.', ','));
        add("quoted decimal commas", lab("id,score,label", "%1,\"0,%2\",%3"));
        add("sep line", "sep=|\n" + lab().replace(',', '|'));
        add("titles", "Third quarter, final, checked\nExported,2026-10-01,\n,,\n" + lab());
        add("empty rows", lab().replace("c7,", "\n  \n,,\nc7,") + ",,\n\n");
        add("spaces and case", lab(" ID , Score , LABEL ", "%1 ,\u00a00.%2 , %3"));
        add("hash", lab("id,score,label", "#%1,0.%2,%3"));
        add("stray quote", lab("id,score,label,note", "%1,0.%2,%3,5\" disk"));
        add("pandas index", lab(",id,y_prob,y_true", "%1,%1,%2e-1,%3.0"));
        add("R row names", lab("\"score\"\t\"label\"", "\"%1\"\t0.%2\t%3"));
        add("trailing separators", lab("id,score,label", "%1,0.%2,%3,,"));
        add("percent", lab("id,score,label", "%1,%2e1%,%3"));
        add("words", lab().replace(",1\n", ",Yes\n").replace(",0\n", ",no\n"));
        add("signs", lab().replace(",1\n", ",+1\n").replace(",0\n", ",-1\n"));
        add("JSON Lines", lab("", R"({"x": [NaN, {"score": 9}], "id": "\u0063%1", "label": %3, "score": 0.%2})"));
        QTest::newRow("UTF-16") << QByteArray(
            QStringEncoder(QStringEncoder::Utf16BE, QStringEncoder::Flag::WriteBom)(lab().replace(',', '\t')));
        QTest::newRow("gzip in two members") << packed(lab().left(5000)) + packed(lab().mid(5000));
    }

    void theSameCohortHoweverItIsSaved() {
        QFETCH(const QByteArray, bytes);
        const Evidence evidence = evidenceOfText(bytes.toStdString());
        QCOMPARE(evidence.id, evidenceOf(labCohort()).id);
        QCOMPARE(evidence.checks.repeatedIds.value_or(0), 0.0);
    }

    void separatorQuotingOrderAndBlockSizeChangeNothing() {
        QVERIFY(rc::check([] {
            Cases cases = simulate({.rows = *rc::gen::inRange(2, 60), .seed = *rc::gen::arbitrary<unsigned>()});
            const std::string expected = evidenceOf(cases).id;
            std::ranges::shuffle(cases, std::mt19937(*rc::gen::arbitrary<unsigned>()));
            const char separator = *rc::gen::element(',', ';', '\t');
            const std::string lineEnd = *rc::gen::element<std::string>("\n", "\r\n", "\r");
            std::string text = join({"note", "score", "label"}, {&separator, 1}) + lineEnd;
            for (const Case& each : cases) {
                const auto note =
                    *rc::gen::container<std::string>(rc::gen::element('a', '"', ',', ';', '\t', '\n', '\r', ' ', '1'));
                text += anyField(note) + separator + anyField(format::exact(each.score)) + separator +
                        anyField(std::to_string(each.outcome)) + lineEnd;
            }
            Progress progress;
            const ReadOptions options{false, *rc::gen::element<std::size_t>(1, 7, 64, 1000)};
            RC_ASSERT(
                measure(std::make_shared<Cohort>(readCohort({writeScratch(text), {}}, progress, options)), progress)
                    .id == expected);
        }));
    }

    void aBadRowFarDownKeepsItsLine() {
        std::string text = "id,score,label,note\n";
        for (int i = 0; i < 40'000; ++i) {
            text += std::to_string(i) + ",0.5," + std::to_string(i % 2) + ",\"two\r\nlines, \"\"quoted\"\"\"\n";
        }
        QCOMPARE(evidenceOfText(text).cohort->rows, 40'000.0);
        VERIFY_CONTAINS(errorOf([&] { evidenceOfText(text + "x,0.5,0.5,\n"); }),
                        "Line 80002, column \"label\": \"0.5\"");
    }

    void whatIsWrongIsNamed_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        const auto add = [](const QByteArray& lastRow, const char* message) {
            QTest::newRow(message) << lab().toUtf8() + lastRow << message;
        };
        add("x,1.000008,1\n", "Line 902, column \"score\": \"1.000008\" is not a probability");
        add("x,NA,1\n", "Line 902, column \"score\": \"NA\" is a missing value");
        add("x,#DIV/0!,1\n", "\"#DIV/0!\" is a missing value");
        add("x,inf,1\n", "\"inf\" is not a number");
        add("x,0.5,\n", "column \"label\": the cell is blank");
        add(",0.5,1\n", "column \"id\": the cell is blank");
        add("Total,450,450\n", "\"Total\" marks a totals row");
        add("x,0.5", "Line 902: \"x,0.5\" has 2 fields");
        add("x,0,5,1\n", "has 4 fields");
        add("x,\"0.5,1\n", "Line 902 opens a quotation mark");
        add("x,\"0.5,1\ny,\"0.5\",1\n", "never closed");
        add("caf\xe9,0.5,1\n", "Line 902 holds bytes that are not UTF-8");
        const auto whole = [](const std::string& bytes, const char* message) {
            QTest::newRow(message) << QByteArray::fromStdString(bytes) << message;
        };
        whole("", "empty");
        whole("id,score,label\n", "no rows");
        whole("0.5,1\n0.2,0\n", "Add a header");
        whole("score,probability,label\n0.9,0.1,0\n", "\"score\", \"probability\"");
        whole("score,label\n35,1\n12,0\n", "--scale");
        whole("score,label\n0.9,fraud\n0.1,ok\n", "--positive");
        whole("score,label\n0.9,1\n0.1,2\n", "Which label");
        whole(gzipOf(lab().toStdString()).substr(0, 900), "gzip archive is cut off");
        whole("{\"score\": 0.5, \"label\": 1}\n{\"score\": 0.5, \"lab", "Line 2: ");
        whole("{\"score\": 0.5, \"label\": 1, \"score\": 0.9}\n", "each key once");
        whole("{\"score\": 0.5, \"label\": 1}{\"score\": 0.5, \"label\": 1}\n", "one whole JSON object");
        whole("[{\"score\": 0.5, \"label\": 1}]", "not JSON Lines");
    }

    void whatIsWrongIsNamed() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(errorOf([&] { evidenceOfText(bytes.toStdString()); }), message);
    }

    void anotherEncodingIsReadWhenNamed() {
        ImportSettings settings;
        settings.encoding = "windows-1252";
        settings.by = "Région";
        QCOMPARE(evidenceOfText("score,label,r\xe9gion\n0.5,1,\x80-zone\n", settings).groups.at(0).name, "€-zone");
    }
};

REGISTER_TEST(TextFilesTest, QCoreApplication)
#include "test_text_files.moc"
