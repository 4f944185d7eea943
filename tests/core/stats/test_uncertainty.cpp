#include "insight/advice.h"
#include "insight/comparison.h"
#include "stats/curves.h"
#include "support/fixtures.h"
#include "support/registry.h"

#include <random>

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// Sets the standard error that intervals claim against the one that repeated cohorts show.
class Spread {
public:
    void add(double value, const Interval& interval) {
        ++count_;
        sum_ += value;
        squares_ += value * value;
        claimed_ += (interval.high - interval.low) / 2 / 1.96;
    }
    [[nodiscard]] double claimedOverSeen() const {
        return claimed_ / count_ / std::sqrt(squares_ / count_ - sum_ * sum_ / count_ / count_);
    }

private:
    double count_ = 0;
    double sum_ = 0;
    double squares_ = 0;
    double claimed_ = 0;
};

} // namespace

class UncertaintyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theBandCoversAboutNineCurvesInTen_data() {
        QTest::addColumn<int>("rows");
        QTest::newRow("a cell for each score") << 400;
        QTest::newRow("many scores in a cell") << 12'000;
    }

    void theBandCoversAboutNineCurvesInTen() {
        QFETCH(const int, rows);
        Cases cases = simulate({.rows = rows, .mean = 0, .deviation = 1});
        Progress progress;
        const std::vector<BandPoint> band = consistencyBand(evidenceOf(cases).whole, progress);
        std::mt19937_64 random(7);
        double covered = 0;
        double checked = 0;
        for (int cohort = 0; cohort < 120; ++cohort) {
            std::ranges::for_each(
                cases, [&](Case& each) { each.outcome = std::bernoulli_distribution(each.score)(random) ? 1 : 0; });
            const std::vector<CurvePoint> curve = corpCurve(evidenceOf(cases).whole);
            // At the very ends the curve is often exactly 0 or 1, and any band covers more than it says.
            for (std::size_t i = band.size() / 5; i < band.size() * 4 / 5; ++i, ++checked) {
                const double rate = (std::ranges::upper_bound(curve, band[i].score, {}, &CurvePoint::x) - 1)->y;
                covered += within(rate, band[i].low - 1e-6, band[i].high + 1e-6) ? 1 : 0;
            }
        }
        qInfo("Coverage: %.3f", covered / checked);
        COMPARE_NEAR(covered / checked, 0.9, 0.03);
    }

    void intervalsAreAsWideAsTheFiguresVary_data() {
        QTest::addColumn<int>("oneIn");
        QTest::newRow("all rows") << 1;
        QTest::newRow("non-events sampled and weighted") << 4;
    }

    void intervalsAreAsWideAsTheFiguresVary() {
        QFETCH(const int, oneIn);
        std::array<Spread, 3> spreads;
        for (unsigned seed = 0; seed < 300; ++seed) {
            std::mt19937_64 random(seed + 1000);
            Cases cases = simulate({.rows = 1500, .slope = 1.3, .seed = seed});
            std::erase_if(cases, [&](const Case& each) { return each.outcome == 0 && random() % oneIn != 0; });
            std::ranges::for_each(cases, [&](Case& each) { each.weight = each.outcome == 0 ? oneIn : 1; });
            const Metrics metrics = evidenceOf(cases).whole.metrics;
            spreads[0].add(metrics.brier.value, metrics.brier.interval);
            spreads[1].add(metrics.auc.value, metrics.auc.interval);
            spreads[2].add(metrics.slope.value, metrics.slope.interval);
        }
        for (const Spread& spread : spreads) {
            COMPARE_NEAR(spread.claimedOverSeen(), 1, 0.13);
        }
    }

    void aPairedDifferenceHasATightAndHonestInterval() {
        std::array<Spread, 4> spreads;
        for (unsigned seed = 0; seed < 200; ++seed) {
            std::mt19937_64 random(seed + 1000);
            std::string text = "score,rival,label\n";
            for (const Case& each : simulate({.rows = 800, .seed = seed})) {
                text += std::to_string(each.score) + ',' +
                        std::to_string(expit(logit(each.score) + std::normal_distribution(0.0, 0.6)(random))) + ',' +
                        std::to_string(each.outcome) + '\n';
            }
            ImportSettings rival;
            rival.score = "rival";
            const auto current = std::make_shared<const Evidence>(evidenceOfText(text));
            Progress progress;
            const ModelComparison comparison = compare(
                current, price(*current, termsWithCosts(1, 3), now()).terms,
                std::make_shared<Evidence>(evidenceOfFile(current->cohort->source.path, rival)), now(), progress);
            QVERIFY(comparison.isPaired);
            for (std::size_t i = 0; i < spreads.size(); ++i) {
                spreads[i].add(comparison.differences[i].other - comparison.differences[i].current,
                               comparison.differences[i].interval);
            }
        }
        for (const Spread& spread : spreads) {
            COMPARE_NEAR(spread.claimedOverSeen(), 1, 0.15);
        }
    }

    void aBinSaysWhatItLacks() {
        const Analysis analysis =
            price(evidenceOf(repeated(0.15, 10, 1) + repeated(0.55, 50, 31) + repeated(0.85, 940, 799)),
                  termsWithCosts(1, 1), now());
        const auto needs = [&](std::size_t bin) { return needsOf(analysis.report.bins[bin], analysis).value(); };
        QCOMPARE(needs(0).moreRows, 30.0);
        QCOMPARE(needs(0).couldChangeAction, true);
        QCOMPARE(needs(1).moreRows, 20.0);
        QCOMPARE(needs(1).cohortRows, 3000.0);
        QCOMPARE(needs(1).couldChangeAction, false);
        // 9 × 0.55 × 0.45 / 0.05² is 891 rows.
        COMPARE_NEAR(needs(5).moreRows, 891 - 50, 1);
        QCOMPARE(needs(5).couldChangeAction, true);
        QVERIFY(!needsOf(analysis.report.bins[8], analysis));
    }

    void theAdviceFollowsTheFigures() {
        const auto advice = [](const Cases& cases, const Terms& terms) {
            return kAdviceNames(adviceOn(price(evidenceOf(cases), terms, now())).kind);
        };
        Terms byHand = signableTerms();
        byHand.setRule(ChosenRule{{0.5}});
        QCOMPARE(advice(labCohort(), byHand), "move-threshold");
        QCOMPARE(advice(labCohort(), signableTerms()), "keep");
        QCOMPARE(advice(simulate({.slope = 2}), {}), "recalibrate");
        QCOMPARE(advice(labPolicyCohort(), {}), "collect-labels");
        QCOMPARE(advice(repeated(0.3, 3000, 1200) + repeated(0.5, 3000, 1200), {}), "improve-model");
    }

    void periodsStartOnTheFirstAndOnMonday() {
        QCOMPARE(periodOf(parseDay("2027-01-03", ""), Period::Week), "2026-12-28");
        QCOMPARE(periodOf(parseDay("1920-09-27", ""), Period::Week), "1920-09-27");
        QCOMPARE(periodOf(parseDay("2027-01-31", ""), Period::Month), "2027-01");
    }
};

REGISTER_TEST(UncertaintyTest, QCoreApplication)
#include "test_uncertainty.moc"
