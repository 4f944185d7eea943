#include "base/csv_writer.h"
#include "base/format.h"
#include "files/small_files.h"
#include "support/json.h"
#include "support/postgres.h"
#include "support/registry.h"
#include "support/signing.h"
#include "support/workbook_writer.h"

#include <QDir>
#include <random>

using namespace calibrant;
using namespace calibrant::test;

namespace {

const std::string kOddName = "it's \"a`;\\";
const std::string kOddValue = "o'; -- \"${x}\\";
const std::string kTableHeader = "id,score,single,percent,logit,label,word,sign,day,w,flag,\"it's \"\"a`;\\\"\n";

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string tableOf(const Words& scores) {
    std::string text = kTableHeader;
    for (const std::string& score : scores) {
        text += "a," + score + ",,,,1,,,,,,\n";
    }
    return writeScratch(text);
}

/// Synthetic rows, with scores on and beside the grid's points, repeated ids, and bad cells of every kind.
std::string messyTable() {
    Cases cases = simulate({.rows = 6000, .mean = -2, .deviation = 3});
    for (const double score : {1e-9, 0.00012345, 0.099999, 0.1, 0.29, 0.3, 0.7, 0.99999}) {
        cases = cases + repeated(score, 3, 1) + repeated(std::nextafter(score, 0), 2, 1) +
                repeated(std::nextafter(score, 1), 2, 1) + repeated(score * (1 - 1e-9), 1, 0);
    }
    cases = cases + repeated(0, 2, 0) + repeated(1, 2, 2) + repeated(1e-14, 2, 0) + repeated(1e-30, 2, 0) +
            repeated(1e-305, 1, 0) + repeated(1.5, 2, 0);
    CsvWriter csv;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        const double score = cases[i].score;
        const bool isEvent = cases[i].outcome == 1;
        const auto add = [&](const std::string& cell, std::size_t blankEvery = SIZE_MAX) {
            csv.plain((i + 1) % blankEvery == 0 ? "" : cell);
        };
        add('c' + std::to_string(i % 5900) + (i > 5950 ? "\t" : ""), 701);
        add(format::exact(score), 503);
        add(score < 1e-35 ? "0" : format::exact(format::significant(score, 6)), 509);
        add(i % 607 == 0 ? "high" : (i % 613 == 0 ? "1e999" : format::exact(100 * score)));
        add(within(score, 1e-8, 0.99) ? format::exact(format::significant(logit(score), 6)) : "");
        add(i % 811 == 0 ? "-1" : (isEvent ? "1" : "0"), 809);
        add(i % 821 == 0 ? "pending" : (isEvent ? " FRAUD" : "genuine"), 823);
        add(isEvent ? "1" : "-1");
        add("2026-03-0" + std::to_string(1 + i % 9), 827);
        add(std::array{"1", "20", "2.5", "0"}.at(i % 4), 829);
        add(i % 5 == 0 ? "f" : "t", 7);
        add(std::array<std::string, 3>{"north", kOddValue, ""}.at(i % 3));
        csv.endRow();
    }
    return kTableHeader + csv.take();
}

Json countsIn(const Json& report) {
    Json counts{report["rows"], report["events"]};
    for (const char* key : {"tp", "fp", "fn", "tn", "total_cost"}) {
        counts.push_back(report["policy"][key]);
    }
    for (const Json& bin : report["bins"]) {
        counts.push_back({bin["count"], bin["events"]});
    }
    if (report.contains("groups")) {
        counts.push_back(report["skipped"]);
        for (const char* key : {"repeated_ids", "repeated_entities", "below_resolution", "first_date", "last_date"}) {
            counts.push_back(report["gate_inputs"][key]);
        }
        for (const Json& group : report["groups"]) {
            counts.push_back({group["name"], countsIn(group)});
        }
    }
    return counts;
}

} // namespace

class SqlTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { postgres_ = std::make_unique<Postgres>(); }
    void cleanupTestCase() { postgres_.reset(); }

    void theResultGivesTheDirectRunsCounts_data() {
        QTest::addColumn<QString>("engine");
        QTest::addColumn<Words>("options");
        const std::map<std::string, Words> requests{
            {"plain", {"--id", "id"}},
            {"32 bits", {"--score", "single", "--id", "id", "--id", kOddName}},
            {"groups", {"--by", kOddName, "--entity", "id", "--time", "day", "--weight", "w"}},
            {"percent", {"--score", "percent", "--scale", "percent", "--label", "word", "--positive", "Fraud"}},
            {"logit", {"--score", "logit", "--scale", "logit", "--label", "sign"}},
            {"filters",
             {"--where", kOddName + "!=" + kOddValue, "--where", "day>=2026-03-05", "--where", "w<10", "--where",
              "flag!=false"}}};
        for (const char* engine : {"postgres", "duckdb", "spark"}) {
            for (const auto& [name, options] : requests) {
                QTest::addRow("%s, %s", engine, name.c_str()) << engine << options;
            }
        }
    }

    void theResultGivesTheDirectRunsCounts() {
        QFETCH(const QString, engine);
        QFETCH(const Words, options);
        if (engine != "postgres" && qEnvironmentVariableIsEmpty("CALIBRANT_SQL_ENGINES")) {
            QSKIP("tests/engines/run tries Spark and DuckDB.");
        }
        const std::string table = writeScratch(messyTable());
        const Words terms{
            "--json", "--skip-invalid", "--cost-fp", "12",     "--cost-fn",
            "80",     "--threshold",    "0.3",       "--bins", "0,1e-9,0.00012345,0.099999,0.1,0.29,0.3,0.7,0.99999,1"};
        const bool namesIds = std::ranges::count(options, "--id") > 0;
        const bool namesWeights = std::ranges::count(options, "--weight") > 0;
        const Json direct = cli(Words{"report", table} + (namesWeights ? Words{} : Words{"--weight", "none"}) +
                                options + terms + (namesIds ? Words{} : Words{"--id", "none"}))
                                .json();
        const Run run = cli(Words{"report", resultOf(engine.toStdString(), table, options)} + terms);
        QVERIFY2(run.status == 0, qPrintable(run.err));
        QCOMPARE(countsIn(run.json()), countsIn(direct));
        QVERIFY(direct["skipped"] > 0);
        COMPARE_NEAR(run.json()["metrics"]["brier"].get<double>(), direct["metrics"]["brier"].get<double>(), 1e-5);
    }

    void scoresAreRoundedDownInDecimal() {
        const std::string table =
            tableOf({"0", "1", "0.29", "0.57", "0.0999999", "0.123456", "0.000987654", "0.999999", "3.7e-20"});
        const Tally tally = evidenceOfFile(resultOf("postgres", table, {"--digits", "3"})).whole.tally;
        const std::vector<double> expected{0, 1e-20, 0.000987, 0.0999, 0.123, 0.29, 0.57, 0.999, 1};
        QCOMPARE(tally.size(), expected.size());
        for (std::size_t i = 0; i < expected.size(); ++i) {
            QVERIFY2(tally.score(i) == expected[i], format::exact(tally.score(i)).c_str());
        }
    }

    void badRowsAreRefusedUnlessSkipped() {
        const std::string result = resultOf("postgres", tableOf({"0.5", "1.5", "NaN", ""}), {});
        VERIFY_CONTAINS(cli({"report", result}).err, "3 in all");
        QCOMPARE(cli({"report", result, "--json", "--skip-invalid"}).json()["rows"], 1);
        VERIFY_CONTAINS(cli({"report", resultOf("postgres", tableOf({"7"}), {})}).err,
                        "no row that can be used, and 1 bad row");
    }

    void timesAndMissingValuesAreReadAsInAFile_data() {
        QTest::addColumn<QString>("engine");
        for (const char* engine : {"postgres", "duckdb", "spark"}) {
            QTest::newRow(engine) << engine;
        }
    }

    void timesAndMissingValuesAreReadAsInAFile() {
        QFETCH(const QString, engine);
        if (engine != "postgres" && qEnvironmentVariableIsEmpty("CALIBRANT_SQL_ENGINES")) {
            QSKIP("tests/engines/run tries Spark and DuckDB.");
        }
        // The id is a text to rank, the word a time as text, and the day a timestamp, which is the 2nd in Auckland.
        std::string text = kTableHeader;
        const auto add = [&](const std::string& rank, const std::string& time,
                             const std::string& stamp = "2026-03-01T23:00:00Z") {
            text += rank + ",0.5,,,,1," + time + ",," + stamp + ",,,\n";
        };
        for (const char* time : {"2026-04-30T23:30:00-05:00", "2026-03-01 00:29:59.5+05:30", "2026-03-01T05:30+0530",
                                 "2026-03-31 23:00:00+00", "2026-03-02t10:00:00z", "20260228T2330-01",
                                 "20260301T100000Z", "2026-03-01", "2026-03-01T10Z"}) {
            add("b", time);
        }
        for (const char* time : {"2026-04-31", "2026-02-29T10:00+01:00", "2026-03-01T25:00+01:00", "NA"}) {
            add("b", time);
        }
        for (const char* rank : {"NA", "#N/A", "#DIV/0!", "<NA>", "null"}) {
            add(rank, "2026-03-01");
        }
        add("A", "2026-03-01");
        add("b", "2026-03-01", "2026-03-01T23:00:00-02:00");

        const std::string table = writeScratch(text);
        const Words options{"--time", "word", "--where", "id>a", "--where", "day=2026-03-01", "--id", "none"};
        const Words terms{"--json", "--skip-invalid"};
        for (const Run& run :
             {cli(Words{"report", table} + options + terms),
              cli(Words{"report", resultOf(engine.toStdString(), table, options, "TIMESTAMPTZ")} + terms)}) {
            QVERIFY2(run.status == 0, qPrintable(run.err));
            QCOMPARE(run.json()["rows"], 9);
            QCOMPARE(run.json()["skipped"], 9);
            QCOMPARE(run.json()["gate_inputs"]["first_date"], "2026-02-28");
            QCOMPARE(run.json()["gate_inputs"]["last_date"], "2026-05-01");
        }
    }

    void aFilterDoesNotPassOverASpellingThatOnlyAFileHas() {
        const std::string table =
            writeScratch(kTableHeader + "a,0.5,,NA,,1,NA,,,,,\nb,0.5,,50%,,1,NA,,,,,\nc,0.5,,NA,,1,31.01.2027,,,,,\n");
        const std::string result =
            resultOf("postgres", table, {"--where", "percent!=0.5", "--where", "word!=2027-01-31"});
        VERIFY_CONTAINS(cli({"report", result}).err, "2 in all");
    }

    void theResultRecordsItsFiltersButNoOnesName() {
        const std::string table = writeScratch(kTableHeader + "a,0.5,,,,1,ann,,,,,\n");
        const std::string result =
            resultOf("postgres", table,
                     {"--entity", "word", "--where", "score >= 0.25", "--where", "word!=bo@example.org", "--where",
                      "id<>c17", "--where", kOddName + "!=" + kOddValue});
        const ImportSettings settings = evidenceOfFile(result).cohort->source.settings;
        QCOMPARE(settings.queryWhere,
                 (Words{"score >= 0.25", "word != (withheld)", "id != (withheld)", kOddName + "!=" + kOddValue}));
        QCOMPARE(settings.by, "");
        QVERIFY(readSmallFile(result).find("example.org") == std::string::npos);
        QVERIFY(evidenceOfFile(resultOf("postgres", table, {}), settings).cohort->source.settings.queryWhere.empty());
    }

    void aCalibratorFittedOnTheSameTableIsCaught() {
        const auto fileOf = [](unsigned seed) {
            std::string text = kTableHeader;
            for (const Case& each : simulate({.rows = 3000, .seed = seed})) {
                text += ',' + format::exact(each.score) + ",,,," + std::to_string(each.outcome) + ",,,,,,\n";
            }
            return writeScratch(text);
        };
        const auto shared = [](const std::string& evaluated, const std::string& fit) {
            Progress progress;
            ImportSettings settings;
            settings.id = {"none"};
            return measure(evidenceOfFile(evaluated, settings).source,
                           CalibratorPlan{Method::Platt, CohortSource{fit, settings}}, progress)
                .checks.sharedWithFit;
        };
        const std::string table = fileOf(1);
        const std::string result = resultOf("postgres", table, {});
        QCOMPARE(shared(result, table), 3000);
        QCOMPARE(shared(table, result), 3000);
        QCOMPARE(shared(result, resultOf("postgres", table, {"--digits", "3"})), 3000);
        QCOMPARE(shared(result, fileOf(2)), 0);
        QCOMPARE(cli({"report", result, "--calibrate", "platt", "--fit", table, "--id", "none", "--json"})
                     .json()["gate_inputs"]["shared_with_fit"],
                 3000);
    }

    void whatTheQuerySettledCannotBeChanged() {
        const std::string result = resultOf("postgres", tableOf({"0.1", "0.2"}), {});
        for (const Words& option :
             {Words{"--positive", "0"}, Words{"--where", "score>0.1"}, Words{"--one-per-entity"}}) {
            VERIFY_CONTAINS(cli(Words{"report", result} + option).err, "This is a query's result");
        }
    }

    void aResultThatIsCutOffIsRefused() {
        std::string text = readSmallFile(resultOf("postgres", tableOf({"0.1", "0.2", "0.3"}), {}));
        text.erase(text.rfind('\n', text.size() - 2));
        VERIFY_CONTAINS(cli({"report", writeScratch(text), "--skip-invalid"}).err,
                        "counted 3 rows, and this result holds 2");
    }

    void theContractRecordsTheDigits() {
        const std::string result = writeScratch("score,count,events,score_digits,good_rows,bad_rows,repeated_ids\n"
                                                "0.05,1000,50,4,2000,0,0\n0.5,1000,500,4,2000,0,0\n");
        const Contract contract = contractOn(evidenceOfFile(result), withBins(signableTerms(), "0,0.1,1"));
        QCOMPARE(parseJson(contract.payload())["predicate"]["cohort"]["score_digits"], 4);
        const Run run = cli({"verify", writeScratch(textOf(contract)), "--trust",
                             writeScratch(keyOf("owner").publicKey().pem()), "--evidence", result});
        VERIFY_CONTAINS(run.out, "down to 4 significant digits");
        const Run piped = runProgram(cliPath(),
                                     {"verify", writeScratch(textOf(contract)), "--trust",
                                      writeScratch(keyOf("owner").publicKey().pem()), "--evidence", "-"},
                                     readSmallFile(result));
        QVERIFY2(piped.status == 0, qPrintable(piped.err));
        VERIFY_CONTAINS(cli({"verify", writeScratch(textOf(contract)), "--trust",
                             writeScratch(keyOf("owner").publicKey().pem()), "--evidence", tableOf({"0.5"})})
                            .err,
                        "rests on a query's result");
    }

    void theContractRecordsTheFilters() {
        const std::string result =
            writeScratch("score,count,events,query_where_1,score_digits,good_rows,bad_rows,repeated_ids\n"
                         "0.05,1000,50,split=test,4,2000,0,0\n0.5,1000,500,split=test,4,2000,0,0\n");
        const Contract contract = contractOn(evidenceOfFile(result), withBins(signableTerms(), "0,0.1,1"));
        QCOMPARE(parseJson(contract.payload())["predicate"]["cohort"]["query_where"], Json::array({"split=test"}));
    }

    void aFolderOfTextPartsIsOneTable() {
        const std::string folder = scratchPath("");
        overwrite(folder + "_SUCCESS", "");
        overwrite(folder + "part-0.csv", "");
        overwrite(folder + "part-1.csv", "score,label\r\n0.1,0\r\n0.2,1");
        overwrite(folder + "part-2.csv", "score,label\n");
        overwrite(folder + "part-3.csv.gz", gzipOf("score,label\n0.3,1\n"));
        const Evidence evidence = evidenceOfFile(folder);
        QCOMPARE(evidence.id, evidenceOf({{0.1, 0}, {0.2, 1}, {0.3, 1}}).id);
        QCOMPARE(
            QString::fromStdString(evidence.cohort->fileSha256),
            runProgram("sh", {"-c", "sha256sum part-* | sha256sum"}, {}, QString::fromStdString(folder)).out.left(64));
        overwrite(folder + "part-4.csv", "label,score\n1,0.4\n");
        VERIFY_CONTAINS(cli({"report", folder}).err, "\"part-4.csv\" does not start with the header");
    }

    void whatCannotBeQuotedIsRefused() {
        for (const Words& request : std::vector<Words>{{"--table", "a..b", "--dialect", "postgres"},
                                                       {"--table", "t", "--dialect", "spark", "--by", "${env:HOME}"},
                                                       {"--table", "t", "--dialect", "duckdb", "--score", "a\nb"},
                                                       {"--table", "t", "--dialect", "duckdb", "--by", "count"},
                                                       {"--table", "t", "--dialect", "duckdb", "--digits", "9"}}) {
            const Run run = cli(Words{"sql"} + request);
            QCOMPARE(run.status, 2);
            QVERIFY(run.out.isEmpty());
        }
    }

private:
    /// Loads the file as a table with an awkward name, and gives the path of the query's result. The session is far
    /// from UTC.
    [[nodiscard]] std::string resultOf(const std::string& engine, const std::string& file, const Words& options,
                                       const std::string& dayType = "DATE") const {
        const Run query =
            cli(Words{"sql", "--dialect", engine, "--table", engine == "spark" ? "cases" : "\"my.\"\"cases\"\"\""} +
                options);
        const std::string sql = query.out.toStdString();
        const std::string create =
            "SET TIME ZONE 'Pacific/Auckland';\n"
            "CREATE TEMPORARY TABLE \"my.\"\"cases\"\"\" (id TEXT, score DOUBLE PRECISION, single REAL, percent TEXT,"
            " logit DOUBLE PRECISION, label INTEGER, word TEXT, sign REAL, day " +
            dayType +
            ", w REAL, flag BOOLEAN, \"it's "
            "\"\"a`;\\\" TEXT);"
            "\n";
        const std::string copy = "COPY \"my.\"\"cases\"\"\" FROM '" + file + "' (FORMAT csv, HEADER true)";
        const std::string folder = scratchPath("result");
        Run run;
        if (engine == "postgres") {
            run = postgres_->run(create + '\\' + copy + '\n' + sql);
        } else if (engine == "duckdb") {
            run = runProgram("duckdb", {"-csv"}, create + copy + ";\n" + sql);
        } else {
            run = runProgram("python", {sourcePath("tests/engines/spark_query.py"), file, folder, dayType}, sql);
        }
        if (run.status != 0 || query.status != 0) {
            throw std::runtime_error((query.err + run.err).toStdString());
        }
        return engine == "spark" ? folder : writeScratch(run.out.toStdString());
    }

    std::unique_ptr<Postgres> postgres_;
};

REGISTER_TEST(SqlTest, QCoreApplication)
#include "test_sql.moc"
