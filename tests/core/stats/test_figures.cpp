#include "insight/analysis_json.h"
#include "policy/decision.h"
#include "support/fixtures.h"
#include "support/json.h"
#include "support/registry.h"

#include <tbb/global_control.h>

using namespace calibrant;
using namespace calibrant::test;

namespace {

std::vector<double> countsOf(const Analysis& analysis) {
    std::vector<double> counts;
    std::ranges::transform(analysis.report.bins, std::back_inserter(counts),
                           [](const Bin& bin) { return bin.sums.rows; });
    return counts;
}

} // namespace

class FiguresTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void labCohortWorkedExample() {
        Terms terms = termsWithCosts(12, 80);
        terms.setRule(ChosenRule{{0.5}});
        const Evidence evidence = evidenceOf(labCohort());
        const Analysis analysis = price(evidence, terms, now());
        const Json policy = analysisJson(evidence, analysis)["policy"];
        for (const auto& [key, value] : std::map<std::string, double>{{"tp", 350},
                                                                      {"fp", 150},
                                                                      {"fn", 100},
                                                                      {"tn", 300},
                                                                      {"total_cost", 9800},
                                                                      {"min_cost", 5120},
                                                                      {"min_threshold", 0.2},
                                                                      {"avoidable_cost", 4680}}) {
            QCOMPARE(policy[key].get<double>(), value);
        }
        QCOMPARE(policy["actions"][1]["count"], 500);
        QCOMPARE(policy["cost_model_thresholds"][0].get<double>(), 12.0 / 92);
        QCOMPARE(analysis.report.bins[0].status, BinStatus::Empty);
        QCOMPARE(failedGates(analysis), "support");
        QCOMPARE(failedGates(price(evidence, withBins(terms, "uniform:10", {0}), now())), "");
    }

    void labPolicyWorkedExample() {
        Terms terms = withBins({}, "uniform:2");
        terms.costs = CostTable{"", "", {{"auto-clear", {8, 0}}, {"manual-review", {0, 2}}}, {}};
        terms.gates.minSupport = 2;
        terms.gates.minEvents = 1;
        terms.gates.maxRegret = kInfinity;
        const Analysis analysis = price(evidenceOf(labPolicyCohort()), terms, now());
        QCOMPARE(failedGates(analysis), "");
        QCOMPARE(analysis.report.metrics.brier.value, 0.125);
        QCOMPARE(analysis.report.metrics.maxGap.value, 0.0);
        QCOMPARE(analysis.terms->rule.thresholds[0], 0.2);
        QCOMPARE(terms.costs->actions[0].price.expected(0.35), 2.8);
        QCOMPARE(terms.costs->actions[1].price.expected(0.35), 1.3);
        QCOMPARE(Decider(*analysis.terms).decide(0.35), 1);
    }

    void evidenceIdHasItsDocumentedEncoding() {
        // Computed with Python's struct and hashlib from the description in docs/contracts.md.
        QCOMPARE(evidenceOf(labPolicyCohort()).id,
                 "sha256:21d2a31d4c9e7ddb20c352f8761037fe5e6c9916faaf4f45442c38ebf2427d2b");
    }

    void undefinedFiguresSayWhyAndSpareTheRest() {
        const Metrics oneClass = evidenceOf({{0.9, 1}, {0.7, 1}, {0.6, 1}}).whole.metrics;
        QCOMPARE(oneClass.brier.value, (0.01 + 0.09 + 0.16) / 3);
        QCOMPARE(oneClass.logLoss.value, -std::log(0.9 * 0.7 * 0.6) / 3);
        QVERIFY(std::isnan(oneClass.auc.value) && !oneClass.auc.whyUndefined.empty());
        const Metrics separated = evidenceOf({{0.2, 0}, {0.4, 0}, {0.4, 1}, {0.8, 1}}).whole.metrics;
        VERIFY_CONTAINS(separated.slope.whyUndefined.c_str(), "separates");
        QVERIFY(std::isfinite(separated.calibrationInTheLarge.value));
        QCOMPARE(evidenceOf({{0, 1}, {0.5, 0}}).whole.metrics.logLoss.value, kInfinity);
        QCOMPARE(evidenceOf({{0, 0}, {0.5, 0}, {1, 1}}).whole.metrics.logLoss.value, std::log(2) / 3);
    }

    void scoresAreNeverFlippedOrMerged() {
        QCOMPARE(evidenceOf({{0.9, 0}, {0.6, 0}, {0.7, 1}, {0.1, 1}}).whole.metrics.auc.value, 0.25);
        QCOMPARE(evidenceOf({{1e-300, 0}, {2e-300, 0}, {3e-300, 1}, {4e-300, 1}}).whole.metrics.auc.value, 1.0);
    }

    void theLineThroughTwoScoresIsExact() {
        // With two distinct scores the fit passes through both observed rates, 1/4 and 1/2.
        const Metrics metrics = evidenceOf(repeated(0.2, 4, 1) + repeated(0.8, 4, 2) + repeated(1, 3, 3)).whole.metrics;
        QCOMPARE(metrics.slope.value, std::log(3) / std::log(16));
        QCOMPARE(metrics.intercept.value, -std::log(3) / 2);
        QCOMPARE(metrics.rowsLeftOutOfFit.value, 3.0);
    }

    void aLargeFitSolvesTheLikelihoodEquations_data() {
        QTest::addColumn<int>("rows");
        QTest::addColumn<double>("deviation");
        QTest::addColumn<double>("slope");
        QTest::addColumn<bool>("isWeighted");
        QTest::newRow("just large") << 150'000 << 1.4 << 1.7 << false;
        QTest::newRow("spread out") << 1'600'000 << 1.4 << 1.7 << false;
        QTest::newRow("crowded, with weights") << 1'600'000 << 0.1 << 1.0 << true;
        QTest::newRow("crowded, but far apart in truth") << 1'600'000 << 3.0 << 1e-3 << false;
    }

    void aLargeFitSolvesTheLikelihoodEquations() {
        QFETCH(const int, rows);
        QFETCH(const double, deviation);
        QFETCH(const double, slope);
        QFETCH(const bool, isWeighted);
        Cases cases = simulate({.rows = rows, .deviation = deviation, .slope = slope, .shift = 0.4});
        for (std::size_t i = 0; isWeighted && i < cases.size(); ++i) {
            cases[i].weight = i % 3 == 0 ? 2.5 : 0.25;
        }
        const Metrics metrics = evidenceOf(cases).whole.metrics;
        std::array<double, 3> residuals{};
        for (const Case& each : cases) {
            const double x = std::log(each.score / (1 - each.score));
            const double miss = each.outcome - 1 / (1 + std::exp(-metrics.intercept.value - metrics.slope.value * x));
            const double missOfShift = each.outcome - 1 / (1 + std::exp(-metrics.calibrationInTheLarge.value - x));
            residuals = {residuals[0] + each.weight * miss, residuals[1] + each.weight * miss * x,
                         residuals[2] + each.weight * missOfShift};
        }
        for (const double residual : residuals) {
            COMPARE_NEAR(residual / rows, 0, 1e-10);
        }
    }

    void wilsonIntervalMatchesNewcombe() {
        // Newcombe (1998), Statistics in Medicine 17, table II: 81 of 263.
        const Interval interval = wilsonInterval(81.0 / 263, 263);
        COMPARE_NEAR(interval.low, 0.2553, 5e-5);
        COMPARE_NEAR(interval.high, 0.3662, 5e-5);
    }

    void edgesBelongToTheBinAbove() {
        const Evidence evidence = evidenceOf({{0, 0}, {0.3, 0}, {0.6, 1}, {0.7, 1}, {0.92, 1}, {1, 0}});
        QCOMPARE(countsOf(price(evidence, {}, now())), (std::vector<double>{1, 0, 0, 1, 0, 0, 1, 1, 0, 2}));
        const Analysis narrow = price(evidence, withBins({}, "0.3,0.7"), now());
        QCOMPARE(countsOf(narrow), std::vector<double>{3});
        QCOMPARE(narrow.report.held.rows, 3.0);
    }

    void quantilesSkipRepeatsAndMayEndInAPoint() {
        const Analysis analysis = price(evidenceOf(repeated(0.1, 6, 1) + repeated(0.4, 1, 0) + repeated(0.9, 5, 4)),
                                        withBins({}, "quantile:4"), now());
        QCOMPARE(analysis.terms->edges, (std::vector{0.1, 0.4, 0.9, 0.9}));
        QCOMPARE(countsOf(analysis), (std::vector<double>{6, 1, 5}));
    }

    void autoBinsLetACalibratedModelPass() {
        int passed = 0;
        for (unsigned seed = 0; seed < 40; ++seed) {
            const Analysis analysis = price(evidenceOf(simulate({.seed = seed})), withBins({}, "auto"), now());
            passed += failedGates(analysis).contains("gap") ? 0 : 1;
            QVERIFY(analysis.report.bins.size() - analysis.terms->heldBins.size() <= 20);
        }
        QVERIFY2(passed >= 36, qPrintable(QString::number(passed)));
    }

    void autoBinsAreBlindAndHoldEmptyTenths() {
        Cases cases = simulate({.rows = 9000, .mean = 0, .deviation = 2});
        std::erase_if(cases, [](const Case& each) { return each.score >= 0.3 && each.score < 0.7; });
        const EvaluationTerms resolved = *price(evidenceOf(cases), withBins({}, "auto"), now()).terms;
        QVERIFY(!Decider(resolved).decide(0.3) && !Decider(resolved).decide(0.69) && Decider(resolved).decide(0.7));
        std::ranges::for_each(cases, [](Case& each) { each.outcome = 1 - each.outcome; });
        QCOMPARE(price(evidenceOf(cases), withBins({}, "auto"), now()).terms->edges, resolved.edges);
    }

    void spiegelhaltersTestAndTheMeanGapFollowTheirFormulas() {
        // By hand: Σ(y − p)(1 − 2p) = (30 − 20)·0.6 + (180 − 210)·(−0.4) = 18, and its variance is
        // 100·0.36·0.16 + 300·0.16·0.21 = 15.84. The gaps are 0.1 and 0.1, and 0 in a bin of 100 rows at 0.5.
        const Cases cases = repeated(0.2, 100, 30) + repeated(0.7, 300, 180) + repeated(0.5, 100, 50);
        const Metrics metrics = price(evidenceOf(cases), {}, now()).report.metrics;
        COMPARE_NEAR(metrics.spiegelhalterZ.value, 18 / std::sqrt(15.84), 1e-12);
        COMPARE_NEAR(metrics.ece.value, 0.08, 1e-12);

        // z = (28 − 20)·0.6 / 2.4 = 2, for which tables of the normal distribution give 0.0455.
        COMPARE_NEAR(price(evidenceOf(repeated(0.2, 100, 28)), {}, now()).report.metrics.spiegelhalterP.value, 0.0455,
                     1e-5);
        // In one bin the two errors partly cancel: (280 − 260) / 500.
        COMPARE_NEAR(price(evidenceOf(cases), withBins({}, "0,1"), now()).report.metrics.ece.value, 0.04, 1e-12);
    }

    void weightsRestoreRatesButAddNoSupport() {
        Cases sampled;
        for (int k = 1; k <= 9; ++k) {
            sampled = sampled + repeated(k / 10.0, 10 * k, 10 * k) + Cases(10 - k, {k / 10.0, 0, 10});
        }
        Terms terms = termsWithCosts(12, 80);
        terms.setRule(ChosenRule{{0.5}});
        const Analysis analysis = price(evidenceOf(sampled + Cases(50, {0.1, 1, 0})), terms, now());
        const Report& report = analysis.report;
        QCOMPARE(analysis.totalCost(), 9800.0);
        QCOMPARE(report.bins[1].sums.eventRate(), 0.1);
        QCOMPARE(report.bins[1].sums.rows, 19.0);
        QCOMPARE(report.bins[1].status, BinStatus::Thin);
        QCOMPARE(report.bins[1].interval.high, wilsonInterval(0.1, 100 / (0.9 * 1 + 0.1 * 10)).high);
    }

    void groupedRowsAreTheRowsTheyStandFor() {
        std::string text = "score,n,k\n0.5,0,0\n";
        for (int k = 1; k <= 9; ++k) {
            text += "0." + std::to_string(k) + ",100," + std::to_string(10 * k) + '\n';
        }
        ImportSettings settings;
        settings.count = "n";
        settings.events = "k";
        QCOMPARE(evidenceOfText(text, settings).id, evidenceOf(labCohort()).id);
    }

    void neitherRowOrderNorThreadsChangeADigit() {
        Cases cases = simulate({.rows = 120'000});
        const auto reportOf = [&](std::size_t threads) {
            const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
            const Evidence evidence = evidenceOf(cases);
            return analysisJson(evidence, price(evidence, termsWithCosts(12, 80), now())).dump();
        };
        const std::string first = reportOf(1);
        std::ranges::reverse(cases);
        QCOMPARE(reportOf(4), first);
    }
};

REGISTER_TEST(FiguresTest, QCoreApplication)
#include "test_figures.moc"
