#include "policy/verdict.h"
#include "support/fixtures.h"
#include "support/known_risks.h"
#include "support/registry.h"

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// The estimate and the two bounds, as costs, by a loop over every cut between unweighted rows.
std::array<double, 3> regretByEveryCut(const Cases& cases, double falsePositive, double falseNegative) {
    const double threshold = falsePositive / (falsePositive + falseNegative);
    std::array<double, 3> largest{};
    std::set<double> cuts{2};
    std::ranges::transform(cases, std::inserter(cuts, cuts.end()), &Case::score);
    for (const double cut : cuts) {
        double saving = 0;
        double variance = 0;
        for (const Case& each : cases) {
            const double change = (each.score >= cut ? 1 : 0) - (each.score >= threshold ? 1 : 0);
            const double gain = change * (each.outcome == 1 ? falseNegative : -falsePositive);
            saving += gain;
            variance += gain * gain;
        }
        const auto margin = [&](double z, double row) {
            return variance > 0 ? z * (z * row / 2 + std::sqrt(variance + z * z * row * row / 4)) : 0;
        };
        const auto [helps, hurts] =
            cut < threshold ? std::pair(falseNegative, falsePositive) : std::pair(falsePositive, falseNegative);
        largest = {std::max(largest[0], saving), std::max(largest[1], saving - margin(3, hurts)),
                   std::max(largest[2], saving + margin(1.645, helps))};
    }
    return largest;
}

Cases grades(int rows, const std::function<double(double)>& riskOf) {
    Cases cases;
    for (int k = 1; k <= 9; ++k) {
        cases = cases + repeated(k / 10.0, rows, static_cast<int>(std::lround(rows * riskOf(k / 10.0))));
    }
    return cases;
}

Analysis judged(const Cases& cases, const Terms& terms = termsWithCosts(12, 80)) {
    return price(evidenceOf(cases), withBins(terms, "0.1,1"), now());
}

} // namespace

class RegretTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theLabCohortsBoundIsWorkedByHand() {
        // The rival cut leaves the 100 rows at 0.2 alone: it saves 80·12 − 20·80 = −640, with a variance of 139,520.
        // The other acts on the 100 at 0.1: it saves 10·80 − 90·12 = −280, with a variance of 76,960, and is the
        // nearer.
        const double half = 1.645 * 80 / 2;
        const double upper = -280 + 1.645 * (half + std::sqrt(76'960 + half * half));
        const Analysis analysis = judged(labCohort());
        COMPARE_NEAR(analysis.qualification.regret.value().upperShare(), upper / (5'120 - upper), 1e-12);
        QCOMPARE(describeVerdict(analysis.qualification, analysis.terms),
                 "Its mistakes cost at most 6.2% more than the best threshold's would (95% sure).");
    }

    void theBoundsAgreeWithALoopOverEveryCut() {
        for (const double shift : {0.0, 1.0, -1.0}) {
            const Cases cases = grades(400, [shift](double score) { return expit(logit(score) + shift); });
            const Regret regret = judged(cases, termsWithCosts(35, 65)).qualification.regret.value();
            const std::array expected = regretByEveryCut(cases, 35, 65);
            COMPARE_NEAR(regret.estimate, expected[0], 1e-6);
            COMPARE_NEAR(regret.lower, expected[1], 1e-6);
            COMPARE_NEAR(regret.upper, expected[2], 1e-6);
        }
    }

    void itJudgesTheCostModelWhereverTheSliderIs() {
        Terms byHand = termsWithCosts(12, 80);
        byHand.setRule(ChosenRule{{0.7}});
        const Analysis analysis = judged(labCohort(), byHand);
        QCOMPARE(analysis.qualification.regret.value().upper, judged(labCohort()).qualification.regret.value().upper);
        VERIFY_CONTAINS(describeVerdict(analysis.qualification, analysis.terms).c_str(),
                        "At the cost model's threshold");
    }

    void fewEventsAreUnprovenAndACostlyErrorIsWrong() {
        const Analysis few = judged(grades(30, std::identity()));
        QCOMPARE(failedGates(few), "regret");
        QVERIFY(few.qualification.verdict() == Verdict::Unproven);
        // As many more events as it asks for do settle it.
        const double more = few.qualification.regret.value().moreEvents(0.05);
        QVERIFY(judged(grades(10 * static_cast<int>(std::ceil(3 * (135 + more) / 135)), std::identity()))
                    .qualification.qualified());

        Terms lenient = termsWithCosts(35, 65);
        lenient.gates.maxGap = 1;
        lenient.gates.maxOddsRatio = 100;
        const Cases shifted = grades(2'000, [](double score) { return expit(logit(score) + 1); });
        QCOMPARE(failedGates(judged(shifted, lenient)), "regret");
        QVERIFY(judged(shifted, lenient).qualification.verdict() == Verdict::Wrong);
        lenient.gates.maxRegret = kInfinity;
        QVERIFY(judged(shifted, lenient).qualification.isUnchecked(Gate::Regret));
    }

    void aLimitThatLeavesNoBetterCutLeavesNoRegret() {
        // The risks are understated, so the best cut is lower; but the slots are full.
        Terms terms = termsWithCosts(35, 65);
        terms.capacity = {"act", 3, 9};
        QCOMPARE(judged(grades(2'000, [](double score) { return expit(logit(score) + 1); }), terms)
                     .qualification.regret.value()
                     .estimate,
                 0.0);
    }

    void aNearlyPerfectModelIsNotToldAShareOfItsFewMistakes() {
        const Analysis analysis =
            price(evidenceOf(repeated(0.01, 1'000, 10) + repeated(0.2, 100, 20) + repeated(0.99, 1'000, 990)),
                  withBins(termsWithCosts(20, 80), "0,1"), now());
        VERIFY_CONTAINS(describeRegret(analysis.qualification.regret.value(), policyOf(analysis)).c_str(),
                        "a quarter of what they would cost with no model");
    }

    void theBoundsCoverTheTrueRegret() {
        for (const CoverageDesign& design : kCoverageDesigns) {
            const BoundCoverage coverage = coverageOf(design, 200);
            // Two standard errors under 95%.
            QVERIFY2(coverage.upper >= 0.92 && coverage.lower >= 0.98, design.name);
            // Bounds that say something, about a regret that is there.
            QVERIFY2(coverage.trueRegret > 0 && coverage.upperBound < 4 * coverage.trueRegret, design.name);
        }
    }
};

REGISTER_TEST(RegretTest, QCoreApplication)
#include "test_regret.moc"
