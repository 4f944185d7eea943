#include "insight/sampling_noise.h"
#include "stats/population.h"
#include "support/fixtures.h"
#include "support/registry.h"

#include <numeric>
#include <random>

using namespace calibrant;
using namespace calibrant::test;

namespace {

Cases weighing(double weight, Cases cases) {
    std::ranges::for_each(cases, [weight](Case& each) { each.weight = weight; });
    return cases;
}

/// The weight with which a case of this score and outcome is kept, 1 time in so many.
using Design = double (*)(double score, int outcome);

/// A sample of a calibrated synthetic population whose scores are even on [0, 0.4].
Evidence sampled(Design design, unsigned seed) {
    std::mt19937_64 random(seed);
    std::uniform_real_distribution uniform;
    const auto cohort = std::make_shared<Cohort>();
    cohort->source.settings.weight = "w";
    RowChunk& rows = cohort->chunks.emplace_back();
    for (int i = 0; i < 24'000; ++i) {
        const double score = 0.4 * uniform(random);
        const int outcome = uniform(random) < score ? 1 : 0;
        if (const double weight = design(score, outcome); uniform(random) * weight < 1) {
            rows.scores.push_back(score);
            rows.outcomes.push_back(static_cast<std::uint8_t>(outcome));
            rows.weights.push_back(weight);
        }
    }
    cohort->recount();
    Progress progress;
    return measure(cohort, progress);
}

} // namespace

class WeightsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aBinKnowsAsMuchAsItsOwnRows() {
        const Terms terms = withBins(termsWithCosts(1, 1), "0,0.5,1");
        const Analysis biased =
            price(evidenceOf(weighing(100, repeated(0.1, 1000, 100)) + repeated(0.98, 2000, 1880)), terms, now());
        // Wilson's interval for 1,880 of 2,000.
        COMPARE_NEAR(biased.report.bins[1].interval.low, 0.92873, 1e-5);
        COMPARE_NEAR(biased.report.bins[1].interval.high, 0.94958, 1e-5);
        QVERIFY(biased.qualification.hasFailed(Gate::Bias));

        // 300 rows at 0.004 show no event three times in ten.
        const Cases quiet = weighing(100, repeated(0.004, 300, 0));
        QVERIFY(
            !price(evidenceOf(quiet + repeated(0.9, 2000, 1800)), terms, now()).qualification.hasFailed(Gate::Bias));
        // Where every event was kept, the same rows stand for 30,000 with none of the 120 that were due.
        const Cases everyEvent = quiet + repeated(0.9, 1800, 1800) + weighing(100, repeated(0.9, 2, 0));
        QVERIFY(price(evidenceOf(everyEvent), terms, now()).qualification.hasFailed(Gate::Bias));
    }

    void intervalsCoverWhateverTheWeightsFollow_data() {
        QTest::addColumn<int>("design");
        QTest::newRow("the score") << 0;
        QTest::newRow("the outcome") << 1;
        QTest::newRow("both") << 2;
    }
    void intervalsCoverWhateverTheWeightsFollow() {
        QFETCH(const int, design);
        const std::array<Design, 3> designs{
            [](double score, int /*outcome*/) { return score < 0.25 ? 100.0 : 1.0; },
            [](double /*score*/, int outcome) { return outcome == 0 ? 50.0 : 1.0; },
            [](double score, int outcome) { return outcome == 0 && score < 0.25 ? 50.0 : 1.0; }};
        constexpr int trials = 250;
        std::array<double, 4> covered{};
        double squaredZ = 0;
        double biased = 0;
        for (unsigned seed = 0; seed < trials; ++seed) {
            const Analysis analysis = price(sampled(designs.at(design), seed), withBins({}, "uniform:10"), now());
            for (std::size_t bin = 0; bin < covered.size(); ++bin) {
                const Interval& interval = analysis.report.bins[bin].interval;
                covered.at(bin) += within(0.05 + 0.1 * static_cast<double>(bin), interval.low, interval.high) ? 1 : 0;
            }
            squaredZ += std::pow(analysis.report.metrics.spiegelhalterZ.value, 2);
            biased += analysis.qualification.hasFailed(Gate::Bias) ? 1 : 0;
        }
        // Three standard errors of these trials are 0.041 for a bin, and half of that for all four.
        for (const double count : covered) {
            COMPARE_NEAR(count / trials, 0.95, 0.041);
        }
        COMPARE_NEAR(std::reduce(covered.begin(), covered.end()) / (4 * trials), 0.95, 0.021);
        COMPARE_NEAR(squaredZ / trials, 1, 0.25);
        COMPARE_NEAR(biased / trials, 0, 0.02);
    }

    void theCostsIntervalRestsOnEachActionsOwnRows() {
        // Only the 2,000 light rows cost anything: 200 needless actions, give or take 28.
        Terms terms = withBins(termsWithCosts(1, 1), "0,0.5,1");
        const Evidence evidence = evidenceOf(weighing(100, repeated(0.001, 4000, 0)) + repeated(0.9, 2000, 1800));
        Progress progress;
        const Analysis priced = price(evidence, terms, now());
        const Interval cost = noiseOf(evidence, policyOf(priced), priced.report, progress).totalCost;
        COMPARE_NEAR((cost.high - cost.low) / 2, 1.96 * std::sqrt(200), 4);
    }
};

REGISTER_TEST(WeightsTest, QCoreApplication)
#include "test_weights.moc"
