#include "insight/analysis_json.h"
#include "insight/cost_questions.h"
#include "support/registry.h"
#include "support/signing.h"

#include <nlohmann/json.hpp>
#include <rapidcheck.h>

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// Scores in sixteenths, so that savings are exact.
Cases anySixteenths() {
    Cases cases(*rc::gen::inRange(1, 40));
    for (Case& each : cases) {
        each = {*rc::gen::resize(100, rc::gen::inRange(0, 17)) / 16.0, *rc::gen::element(0, 1)};
    }
    return cases;
}

double anyCost(int least, int beyond) {
    return *rc::gen::resize(100, rc::gen::inRange(least, beyond));
}

double errorCost(const Cases& cases, double threshold, double falsePositive, double falseNegative) {
    double cost = 0;
    for (const Case& each : cases) {
        cost += each.score >= threshold ? (1 - each.outcome) * falsePositive : each.outcome * falseNegative;
    }
    return cost;
}

double leastErrorCost(const Cases& cases, double falsePositive, double falseNegative) {
    double least = kInfinity;
    for (int k = 0; k <= 17; ++k) {
        least = std::min(least, errorCost(cases, k / 16.0, falsePositive, falseNegative));
    }
    return least;
}

/// Each case takes its next best action; then the places go down the savings, equal ones sharing what is left.
double costOfBestSlots(const Cases& cases, const Terms& terms, std::size_t limited) {
    const std::vector<Action>& actions = terms.costs.value().actions;
    const Price& first = actions[limited == 0 ? 1 : 0].price;
    const Price& second = actions[limited == 2 ? 1 : 2].price;
    std::map<double, std::pair<double, double>, std::greater<>> casesAndChangeBySaving;
    double cost = 0;
    for (const Case& each : cases) {
        const Price& next = first.expected(each.score) < second.expected(each.score) ? first : second;
        auto& [count, change] =
            casesAndChangeBySaving[next.expected(each.score) - actions[limited].price.expected(each.score)];
        cost += next.expected(each.outcome);
        ++count;
        change += actions[limited].price.expected(each.outcome) - next.expected(each.outcome);
    }
    double places = terms.capacity.value().limit;
    for (const auto& [saving, tied] : casesAndChangeBySaving) {
        const double taken = saving > 0 ? std::min(places, tied.first) : 0;
        cost += tied.second * taken / tied.first;
        places -= taken;
    }
    return cost;
}

} // namespace

class CostQuestionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theJsonHasTheFiguresThatTheWindowDerives() {
        const Evidence evidence = evidenceOf(labCohort());
        Terms terms = termsWithCosts(12, 80);
        terms.setRule(ChosenRule{{0.5}});
        // From 0.5 there are 500 rows with 350 events. The minimum adds the 300 rows from 0.2, with 90 events.
        Json json = analysisJson(evidence, price(evidence, terms, now()));
        COMPARE_NEAR(json["rates"]["acted_on"].get<double>(), 500.0 / 900, 1e-12);
        COMPARE_NEAR(json["rates"]["false_positive"].get<double>(), 150.0 / 450, 1e-12);
        COMPARE_NEAR(json["rates"]["false_negative"].get<double>(), 100.0 / 450, 1e-12);
        QCOMPARE(json["policy"]["move_to_minimum"].dump(), R"({"more_cases":300,"more_events":90})");

        // With 30 slots in 90, the 200 rows at 0.5 and 0.6 lose theirs: 110 events at 80, less 90 others at 12.
        terms.capacity = {"act", 30, 90};
        const Analysis limited = price(evidence, terms, now());
        json = analysisJson(evidence, limited)["policy"]["capacity"];
        QCOMPARE(json["demand"].get<double>(), 50.0);
        QCOMPARE(json["limit_cost_per_batch"].get<double>(), 772.0);
        Progress progress;
        json = sensitivityJson(evidence, policyOf(limited), limited.report, progress)["cost_by_limit"];
        QCOMPARE(json.front().dump(), "[0,36000]");
        QCOMPARE(json.back()[1].get<double>(), 9800.0);
    }
    void theProjectionMatchesHandingOutSlotsOneByOne() {
        QVERIFY(rc::check([] {
            const Cases cases = anySixteenths();
            Terms terms = withBins({}, "0,1");
            terms.costs = CostTable{
                "",
                "",
                {{"a", {anyCost(9, 20), 0}}, {"b", {anyCost(2, 9), anyCost(2, 9)}}, {"c", {0, anyCost(9, 20)}}},
                {}};
            const std::size_t limited = *rc::gen::element<std::size_t>(0, 1, 2);
            terms.capacity = {terms.costs->actions[limited].name, anyCost(0, 30), static_cast<double>(cases.size())};
            RC_ASSERT(std::abs(price(evidenceOf(cases), terms, now()).totalCost() -
                               costOfBestSlots(cases, terms, limited)) < 1e-9);
        }));
    }

    void theWorstCaseAndItsBestThresholdMatchAGrid() {
        QVERIFY(rc::check([] {
            const Cases cases = anySixteenths();
            const Interval fp{anyCost(1, 5), anyCost(5, 12)};
            const Interval fn{anyCost(1, 5), anyCost(5, 12)};
            Terms terms = withBins(termsWithCosts(5, 5), "0,1");
            terms.costs.value().actions[1].noEventRange = fp;
            terms.costs.value().actions[0].eventRange = fn;
            const auto worstAt = [&](double threshold) {
                double worst = 0;
                for (double a = fp.low; a <= fp.high; ++a) {
                    for (double b = fn.low; b <= fn.high; ++b) {
                        worst = std::max(worst, errorCost(cases, threshold, a, b) - leastErrorCost(cases, a, b));
                    }
                }
                return worst;
            };
            double least = kInfinity;
            for (int k = 0; k <= 17; ++k) {
                least = std::min(least, worstAt(k / 16.0));
            }
            const Evidence evidence = evidenceOf(cases);
            const Analysis analysis = price(evidence, terms, now());
            const Sensitivity sensitivity = sensitivityOf(evidence, policyOf(analysis), analysis.report).value();
            RC_ASSERT(analysis.report.worstCase.value().avoidableCost == worstAt(0.5));
            RC_ASSERT(sensitivity.minimaxAvoidable == least && worstAt(sensitivity.minimaxThreshold) == least);
            for (const double ratio : {0.13, 0.47, 0.93, 1.71, 4.3}) {
                RC_ASSERT(within(ratio, sensitivity.ratios.low, sensitivity.ratios.high) ==
                          (errorCost(cases, 0.5, 1, ratio) <= 1.01 * leastErrorCost(cases, 1, ratio)));
            }
        }));
    }

    void netBenefitAndTheEventRateByHand() {
        const Evidence evidence = evidenceOf(labCohort());
        const NetBenefit atHalf = decisionCurve(evidence.whole.tally, {0.5})[0];
        QCOMPARE(atHalf.model, (350.0 - 150) / 900);
        QCOMPARE(atHalf.actingOnAll, 0.0);
        // With four times the events, 10 missed become 40 among 2,250 cases; acting on all then costs least.
        const Analysis priced = price(evidence, termsWithCosts(12, 80), now());
        const RateShift most = eventRateCurve(evidence, policyOf(priced), priced.report).back();
        QCOMPARE(most.eventRate, 0.8);
        QCOMPARE(most.costPerCase, (40.0 * 80 + 360 * 12) / 2250);
        QCOMPARE(most.leastCostPerCase, 450.0 * 12 / 2250);
    }

    void theCohortMinimumIsNotAllowedToFlatterItself() {
        const Terms terms = termsWithCosts(30, 70);
        const Cases world = simulate({.rows = 40'000, .seed = 99});
        const double trueCost = errorCost(world, 0.3, 30, 70) / 100;
        double hindsight = 0;
        double crossValidated = 0;
        double onNewRows = 0;
        double covered = 0;
        constexpr int cohorts = 120;
        for (unsigned seed = 0; seed < cohorts; ++seed) {
            const Evidence evidence = evidenceOf(simulate({.rows = 400, .seed = seed + 100}));
            const Analysis analysis = price(evidence, terms, now());
            Progress progress;
            const SamplingNoise noise = noiseOf(evidence, policyOf(analysis), analysis.report, progress);
            // As differences from the cost model, which takes out the luck that all thresholds share.
            hindsight += billOf(analysis).minimumTotal - analysis.totalCost();
            crossValidated += noise.crossValidatedCost - analysis.totalCost();
            onNewRows += errorCost(world, analysis.report.minimum.thresholds[0], 30, 70) / 100 - trueCost;
            covered += within(trueCost, noise.totalCost.low, noise.totalCost.high) ? 1 : 0;
        }
        QVERIFY(hindsight < 0 && onNewRows > 0);
        COMPARE_NEAR(crossValidated / cohorts, onNewRows / cohorts, 0.3 * (onNewRows - hindsight) / cohorts);
        COMPARE_NEAR(covered / cohorts, 0.95, 0.06);
    }

    void eachGroupHasItsOwnThresholdAndQualifiesAlone() {
        const auto evidenceWith = [](const Cases& south) {
            std::string text = "score,label,region\n0.5,1,west\n";
            for (const auto& [region, cases] : {std::pair("north", labCohort()), {"south", south}}) {
                for (const Case& each : cases) {
                    text += std::to_string(each.score) + ',' + std::to_string(each.outcome) + ',' + region + '\n';
                }
            }
            ImportSettings settings;
            settings.by = "region";
            return evidenceOfText(text, settings);
        };
        Terms terms = signableTerms();
        terms.attest.insert("unique");
        terms.groups = {
            "region",
            {{"north", {}}, {"south", {std::vector<Action>{{"auto-clear", {40, 0}}, {"manual-review", {0, 60}}}}}}};
        const Evidence evidence = evidenceWith(labCohort());
        const Analysis analysis = price(evidence, terms, now());
        // South acts from 0.6, with 100 false positives and 150 false negatives; the row from the west is held.
        QCOMPARE(analysis.totalCost(), 5120.0 + 100 * 60 + 150 * 40 + 80);
        QCOMPARE(savingOverOneThreshold(evidence, policyOf(analysis), analysis.report), 360.0 * 60 + 10 * 40 - 12'000);
        const Server server = serverOf(contractOn(evidence, terms));
        QCOMPARE(outcomeOf(server.decide({{}, 0.4, "north"}, now())) + ", " +
                     outcomeOf(server.decide({{}, 0.4, "south"}, now())) + ", " +
                     outcomeOf(server.decide({{}, 0.4, "west"}, now())),
                 "manual-review, auto-clear, hold unsupported");
        VERIFY_CONTAINS(errorOf([&] { contractOn(evidenceWith(labPolicyCohort()), terms); }), "Group \"south\"");
        VERIFY_CONTAINS(errorOf([&] { contractOn(evidenceWith({}), terms); }), "Group \"south\"");

        // One capacity for both: north's savings at 0.9 to 0.6 are 70.8 to 43.2, and south's best is 30.
        terms.capacity = {"manual-review", 450, 1801};
        const Report limited = Contract::parse(contractOn(evidence, terms).payload()).report;
        QCOMPARE(limited.members[0].actions()[1].rows, 450.0);
        QCOMPARE(limited.allocation.value().slotValue, 34.0);
    }

    void oddTablesAreExplained() {
        const auto remarks = [](double fp, double fn) {
            return QString::fromStdString(
                join(remarksOnCosts(price(evidenceOf(labCohort()), termsWithCosts(fp, fn), now()))));
        };
        QCOMPARE(remarks(12, 80), "");
        VERIFY_CONTAINS(remarks(1, 1000), "nearly everyone");
        VERIFY_CONTAINS(remarks(1000, 1), "nearly no one");
        VERIFY_CONTAINS(remarks(0, 1), "never pays");
    }
};

REGISTER_TEST(CostQuestionsTest, QCoreApplication)
#include "test_cost_questions.moc"
