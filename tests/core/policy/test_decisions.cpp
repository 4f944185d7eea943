#include "policy/decision.h"
#include "policy/terms_json.h"
#include "support/fixtures.h"
#include "support/registry.h"

#include <nlohmann/json.hpp>
#include <rapidcheck.h>

using namespace calibrant;
using namespace calibrant::test;

namespace {

CostTable tableOf(const std::vector<Price>& prices) {
    CostTable table;
    for (const Price& price : prices) {
        table.actions.push_back({"a" + std::to_string(table.actions.size()), price});
    }
    return table;
}

Decider deciderFor(const std::vector<double>& thresholds, Tie tie = Tie::Upper) {
    EvaluationTerms terms;
    terms.rule = {Source::CostModel, tie, thresholds, {}};
    return Decider(terms);
}

} // namespace

class DecisionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void allFourCellsSetTheThreshold() {
        const CostTable table = tableOf({{80, -8}, {20, 12}});
        QCOMPARE(table.thresholds(), std::vector{20.0 / (20 + 60)});
    }

    void extremeCostsNeitherOverflowNorTie() {
        QCOMPARE(tableOf({{3e99, 0}, {0, 1e99}}).thresholds()[0], 0.25);
        QCOMPARE(tableOf({{3e-100, 0}, {0, 1e-100}}).thresholds()[0], 0.25);
    }

    void anActionThatNeverPaysIsNamed() {
        QCOMPARE(tableOf({{100, 0}, {15, 15}, {0, 40}}).thresholds(), (std::vector{0.15, 0.625}));
        QCOMPARE(tableOf({{80, 0}, {15, 15}, {0, 12}}).neverCheapest(), std::vector<std::string>{"a1"});
        QCOMPARE(tableOf({{80, 0}, {0, 0}}).neverCheapest(), std::vector<std::string>{"a0"});
        QCOMPARE(tableOf({{5, 0}, {9, 1}}).neverCheapest(), std::vector<std::string>{"a1"});
        VERIFY_CONTAINS(errorOf([] { tableOf({{0, 12}, {80, 0}}).check(); }), "List the actions");
    }

    void theCostModelAlwaysPicksACheapestAction() {
        QVERIFY(rc::check([] {
            std::vector<Price> prices(*rc::gen::inRange(2, 6));
            for (Price& price : prices) {
                price = {static_cast<double>(*rc::gen::inRange(-9, 10)),
                         static_cast<double>(*rc::gen::inRange(-9, 10))};
            }
            std::ranges::sort(prices, std::greater(),
                              [](const Price& price) { return price.ifEvent - price.ifNoEvent; });
            const Decider decider = deciderFor(tableOf(prices).thresholds());
            for (int k = 0; k <= 60; ++k) {
                const double p = k / 60.0;
                const auto cost = [p](const Price& price) { return p * price.ifEvent + (1 - p) * price.ifNoEvent; };
                RC_ASSERT(cost(prices[decider.actionFor(p)]) <= cost(std::ranges::min(prices, {}, cost)) + 1e-9);
            }
        }));
    }

    void tiesTakeTheNamedSide() {
        const std::vector scores{0.0, 0.2 - 2e-12, 0.2 - 5e-13, 0.2, 0.2 + 5e-13, 0.2 + 2e-12, 1.0};
        for (std::size_t i = 0; i < scores.size(); ++i) {
            QCOMPARE(deciderFor({0.2}, Tie::Upper).actionFor(scores[i]), i >= 2 ? 1 : 0);
            QCOMPARE(deciderFor({0.2}, Tie::Lower).actionFor(scores[i]), i >= 5 ? 1 : 0);
        }
    }

    void certaintyTiesOnlyWithItself() {
        QCOMPARE(deciderFor({1e-13}, Tie::Upper).actionFor(0), 0);
        QCOMPARE(deciderFor({0}, Tie::Upper).actionFor(0), 1);
        QCOMPARE(deciderFor({1 - 1e-13}, Tie::Lower).actionFor(1), 1);
    }

    void whatTheBinsDoNotCoverIsHeld() {
        Terms terms = withBins({}, "0.1,0.3,0.6,0.9", {1});
        terms.setRule(ChosenRule{{0.5}});
        const Decider decider(*resolve(terms));
        for (const double score : {0.05, 0.3, 0.59, 0.95, -1.0, kUndefined, kInfinity}) {
            QVERIFY(!decider.decide(score));
        }
        QCOMPARE(decider.decide(0.1), 0);
        QCOMPARE(decider.decide(0.9), 1);
    }

    void termsOutOfRangeAreRefused_data() {
        QTest::addColumn<QString>("json");
        QTest::addColumn<QString>("named");
        const auto cost = [](const QString& value) {
            return R"({"costs": {"actions": [{"name": "a", "if_event": 8, "if_no_event": 0}, {"name": "b", "if_event": 0, "if_no_event": )" +
                   value + "}]}}";
        };
        QTest::newRow("subnormal cost") << cost("5e-324") << "1e-100";
        QTest::newRow("huge cost") << cost("1e308") << "1e100";
        QTest::newRow("boolean cost") << cost("true") << "if_no_event";
        QTest::newRow("reserved name") << cost("2").replace("\"b\"", "\"hold\"") << "reserved";
        QTest::newRow("gate of zero") << R"({"gates": {"max_gap": 0}})" << "max_gap";
        QTest::newRow("fraction of a row") << R"({"gates": {"min_support": 1.9}})" << "min_support";
        QTest::newRow("odds ratio of 1") << R"({"gates": {"max_odds_ratio": 1}})" << "above 1";
        QTest::newRow("misspelled") << R"({"gates": {"min_suport": 5}})" << "min_suport";
        QTest::newRow("wide tolerance") << R"({"numeric": {"tie_tolerance": 0.1}})" << "tie_tolerance";
        QTest::newRow("falling edges") << R"({"bins": [0, 0.6, 0.4, 1]})" << "0.4";
        QTest::newRow("no bins") << R"({"bins": "uniform:0"})" << "bins";
        QTest::newRow("threshold without a source") << R"({"rule": {"thresholds": [0.5]}})" << "override";
        QTest::newRow("source without a threshold") << R"({"rule": {"source": "override"}})" << "1 threshold";
    }

    void termsOutOfRangeAreRefused() {
        QFETCH(const QString, json);
        QFETCH(const QString, named);
        const Json parsed = parseJson(json.toStdString());
        VERIFY_CONTAINS(errorOf([&] { readTerms(JsonField(parsed, "terms")); }), named);
    }
};

REGISTER_TEST(DecisionsTest, QCoreApplication)
#include "test_decisions.moc"
