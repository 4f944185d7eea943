#include "cohort/column_choice.h"
#include "support/fixtures.h"
#include "support/registry.h"

using namespace calibrant;
using namespace calibrant::test;

class ColumnsAndRowsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void numbersAsSpreadsheetsWriteThem() {
        QCOMPARE(NumberReader().read("0.7%") == 0.007, true);
        QCOMPARE(NumberReader().read("0.7", true) == 0.007, true);
        QCOMPARE(NumberReader().read("1,234.5"), 1234.5);
        QCOMPARE(NumberReader().read("1.234,5"), 1234.5);
        QCOMPARE(NumberReader().read("−1,5E-1"), -0.15);
        QCOMPARE(NumberReader().read("1,234"), std::nullopt);
        QCOMPARE(NumberReader({.point = true}).read("1,234"), 1234);
        QCOMPARE(NumberReader({.comma = true}).read("1,234"), 1.234);
        for (const char* cell : {"", "nan", "-inf", "--1", "1e999", "0x1", "1,2,3", "%"}) {
            QVERIFY2(!NumberReader().read(cell), cell);
        }
    }

    void datesAsPeopleWriteThem() {
        for (const char* cell : {"2027-01-31", "2027/1/31", "20270131", "31.01.2027", "31/1/27 9:30", "31-Jan-27",
                                 "January 31, 2027", "2027-01-31T23:59:59.5Z", "2027-02-01 00:30:00+01:00",
                                 "2027-01-30 11:00 PM -0200", "2027-01-31 10:00:00 UTC", "1801353600000"}) {
            QCOMPARE(toText(DateReader().read(cell).value_or(Day{})), "2027-01-31");
        }
        for (const char* cell : {"2027-02-30", "46418", "2027-01", "soon", "2027-01-31 10:00 PST", "2027-01-31x"}) {
            QVERIFY2(!DateReader().read(cell), cell);
        }
    }

    void dayAndMonthAreToldApartOrAskedAbout() {
        ImportSettings settings;
        settings.time = "date";
        std::string text = "score,label,date\n";
        for (int i = 0; i < 30'000; ++i) {
            text += "0.5,1,02/01/2026\n";
        }
        const auto firstDay = [&](const std::string& last) {
            return toText(evidenceOfText(text + last, settings).checks.dates.value().from);
        };
        VERIFY_CONTAINS(errorOf([&] { firstDay(""); }), "--date-order");
        QCOMPARE(firstDay("0.5,0,13/12/2026\n"), "2026-01-02");
        QCOMPARE(firstDay("0.5,0,12/13/2026\n"), "2026-02-01");
        VERIFY_CONTAINS(errorOf([&] { firstDay("0.5,0,12/13/2026\n0.5,0,13/12/2026\n"); }), "others the month");
        settings.dateOrder = DateOrder::MonthFirst;
        QCOMPARE(firstDay(""), "2026-02-01");
    }

    void labelsAreJudgedByTheWholeFile() {
        std::string text = "score,label\n";
        for (int i = 0; i < 40'000; ++i) {
            text += "0.5,Fraud\n";
        }
        text += "0.5,ok\n0.5,OK\n0.5,NA\n0.5,NA\n0.5,NA\n0.5,unsure\n";
        ImportSettings settings;
        settings.positive = "fraud";
        VERIFY_CONTAINS(errorOf([&] { evidenceOfText(text, settings); }), "Line 40007");
        settings.skipInvalid = true;
        QCOMPARE(evidenceOfText(text, settings).whole.tally.total().nonEvents(), 2.0);
        QCOMPARE(evidenceOfText(text, settings).skipped(), 4.0);
        VERIFY_CONTAINS(errorOf([&] { evidenceOfText(text + "0.5,unsure\n", settings); }), "--negative");
        settings.positive = "frad";
        VERIFY_CONTAINS(errorOf([&] { evidenceOfText(text, settings); }), "does not occur");
    }

    void theScaleIsAsStated() {
        ImportSettings settings;
        settings.scale = Scale::Percent;
        QCOMPARE(evidenceOfText("score,label\n0.7,0\n35%,1\n", settings).id, evidenceOf({{0.007, 0}, {0.35, 1}}).id);
        settings.scale = Scale::Logit;
        QCOMPARE(evidenceOfText("score,label\n0.2,1\n", settings).whole.tally.score(0), 1 / (1 + std::exp(-0.2)));
    }

    void filtersCompareNumbersDatesAndText() {
        const auto rowsWhere = [](const std::vector<std::string>& where) {
            ImportSettings settings;
            settings.where = where;
            return evidenceOfText("score,label,split,age,day\n0.1,0,Test,9,30/01/2027\n0.2,1,test,10.0,02/02/"
                                  "2027\n0.3,1,train,NA,31/01/2027\n",
                                  settings)
                .cohort->rows;
        };
        QCOMPARE(rowsWhere({"split=test"}), 2.0);
        QCOMPARE(rowsWhere({"split != test"}), 1.0);
        QCOMPARE(rowsWhere({"split <> 'test'"}), 1.0);
        QCOMPARE(rowsWhere({"\"split\" == \"test\""}), 2.0);
        QCOMPARE(rowsWhere({"split != 'this or that=1'"}), 3.0);
        VERIFY_CONTAINS(errorOf([&] { rowsWhere({"split != 'test' AND age = '9'"}); }), "one condition");
        QCOMPARE(rowsWhere({"age>=10", "SPLIT=test"}), 1.0);
        QCOMPARE(rowsWhere({"day<2027-02-01"}), 2.0);
        VERIFY_CONTAINS(errorOf([&] { rowsWhere({"age>=10"}); }), "Line 4, column \"age\"");
        VERIFY_CONTAINS(errorOf([&] { rowsWhere({"split=dev"}); }), "filters leave none");
        VERIFY_CONTAINS(errorOf([&] { rowsWhere({"day<01/02/2027"}); }), "2027-01-31");
    }

    void aKeyOfSeveralColumnsDoesNotRunTogether() {
        ImportSettings settings;
        settings.id = {"a", "b"};
        QCOMPARE(evidenceOfText("a,b,score,label\n1,23,0.5,1\n12,3,0.5,0\n1,3,0.5,0\n1,23,0.1,0\n", settings)
                     .checks.repeatedIds,
                 1);
    }

    void onePerEntityIsBlindToOutcomeAndOrder() {
        ImportSettings settings;
        settings.entity = "card";
        settings.onePerEntity = true;
        const auto kept = [&](bool flipped, bool reversed) {
            std::string text = "score,label,card\n";
            for (int i = 0; i < 900; ++i) {
                const int row = reversed ? 899 - i : i;
                text += std::to_string(row / 1000.0) + ((row % 3 == 0) != flipped ? ",1," : ",0,") +
                        std::to_string(row / 3) + '\n';
            }
            return evidenceOfText(text, settings).whole.tally.total();
        };
        QCOMPARE(kept(false, false).rows, 300.0);
        COMPARE_NEAR(kept(false, false).events, 100, 25);
        QVERIFY(kept(false, true) == kept(false, false));
        QCOMPARE(kept(true, false).scoreSum, kept(false, false).scoreSum);
    }

    void groupsThatLookTheSameAreOne() {
        ImportSettings settings;
        settings.by = "city";
        const Evidence evidence = evidenceOfText(
            "score,label,city\n0.1,0,Z\u00fcrich\n0.2,1,\" Zu\u0308rich\u00a0\"\n0.3,1,Bern\n", settings);
        QCOMPARE(evidence.groups.size(), 2);
        QCOMPARE(evidence.groups[1].tally.total().rows, 2.0);
    }

    void rolesAreProposedFromNamesAndContentsButNeverOneOfTwo() {
        const auto proposalFor = [](const std::string& text) {
            Progress progress;
            return proposeSettings(sampleOf({writeScratch(text), {}}, progress), {});
        };
        const Proposal games = proposalFor("when,home,win_prob1,score1,result1\n2020-01-05,0,0.61,24,1\n2020-01-12,1,0."
                                           "35,0,0\n2020-01-19,1,0.5,7,1\n");
        QCOMPARE(games.settings.score, "win_prob1");
        QCOMPARE(games.settings.label, "result1");
        QCOMPARE(games.settings.time, "when");
        QCOMPARE(games.questions.size(), 2);
        QCOMPARE(proposalFor("proba_0,proba_1,label\n0.2,0.8,1\n0.7,0.3,0\n").settings.score, "");
        QVERIFY(proposalFor(csvOf(labCohort())).questions.empty());
    }
};

REGISTER_TEST(ColumnsAndRowsTest, QCoreApplication)
#include "test_columns_and_rows.moc"
