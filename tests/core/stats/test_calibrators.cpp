#include "base/text.h"
#include "contract/contract.h"
#include "signing/export.h"
#include "stats/calibrator_fit.h"
#include "study/recalibration.h"
#include "support/fixtures.h"
#include "support/registry.h"

#include <rapidcheck.h>

using namespace calibrant;
using namespace calibrant::test;

namespace {

CohortPtr cohortOf(const std::string& text, const ImportSettings& settings = {}) {
    return evidenceOfText(text, settings).source;
}

CalibratorMap mapOf(const Cases& cases, Method method, bool isRaw) {
    ImportSettings settings;
    settings.scale = isRaw ? Scale::Raw : Scale::Probability;
    Progress progress;
    return fitMap(evidenceOfText(csvOf(cases), settings).whole.tally, method, isRaw, progress);
}

} // namespace

class CalibratorsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachMethodMendsAnOverconfidentModel() {
        const CohortPtr judged = cohortOf(csvOf(simulate({.rows = 20'000, .slope = 2})));
        const CohortSource fit{writeScratch(csvOf(simulate({.rows = 20'000, .slope = 2, .seed = 2}), "f")), {}};
        Progress progress;
        for (const Candidate& candidate : tryCalibrators(judged, {Method::Platt, fit}, progress)) {
            const Analysis analysis = priceCandidates({candidate}, {}, now())[0];
            QVERIFY(candidate.method ? analysis.report.metrics.ece.value < 0.02
                                     : analysis.report.metrics.ece.value > 0.08);
            QVERIFY(!failedGates(analysis).contains("held-out"));
            if (candidate.method == Method::Platt || candidate.method == Method::Temperature) {
                COMPARE_NEAR(candidate.evidence->calibrator.value().map.slope, 0.5, 0.03);
            }
        }
    }

    void plattHitsItsSoftenedTargetsOnScoresOfAnySize() {
        // Four events and four non-events: targets 5/6 and 1/6, so rates of 1/4 and 3/4 become 1/3 and 2/3.
        for (const double size : {1e-200, 0.4, 4e6, 1e308}) {
            const CalibratorMap map = mapOf(repeated(-size, 4, 1) + repeated(size, 4, 3), Method::Platt, true);
            COMPARE_NEAR(map.apply(-size), 1.0 / 3, 1e-9);
            COMPARE_NEAR(map.apply(size), 2.0 / 3, 1e-9);
        }
    }

    void isotonicIsLinearBetweenBlocksAndLevelBeyond() {
        const CalibratorMap map =
            mapOf(repeated(0.2, 4, 2) + repeated(0.3, 4, 0) + repeated(0.7, 4, 3), Method::Isotonic, false);
        QCOMPARE(map.apply(0), 0.25);
        QCOMPARE(map.apply(0.3), 0.25);
        QCOMPARE(map.apply(0.5), 0.5);
        QCOMPARE(map.apply(1), 0.75);
    }

    void noMapFallsOrLeavesTheUnitInterval() {
        QVERIFY(rc::check([] {
            Cases cases(*rc::gen::inRange(1, 30));
            for (Case& each : cases) {
                each = {*rc::gen::resize(100, rc::gen::inRange(0, 11)) / 10.0, *rc::gen::element(0, 1)};
            }
            const Method method = *rc::gen::element(Method::Platt, Method::Temperature, Method::Beta, Method::Isotonic);
            CalibratorMap map;
            const QString refusal = errorOf([&] { map = mapOf(cases, method, false); });
            for (int k = 0; k < 20 && refusal.isEmpty(); ++k) {
                RC_ASSERT(within(map.apply(k / 20.0), 0, map.apply((k + 1) / 20.0)) && map.apply(1) <= 1);
            }
        }));
    }

    void sharedRowsIdsAndEntitiesAreCaught() {
        const Cases cases = simulate({.rows = 3000});
        const Cases others = simulate({.rows = 3000, .seed = 2});
        const auto shared = [&](const std::string& fitText, const ImportSettings& settings) {
            Progress progress;
            return measure(cohortOf(csvOf(cases), settings),
                           CalibratorPlan{Method::Platt, CohortSource{writeScratch(fitText), settings}}, progress)
                .checks.sharedWithFit;
        };
        ImportSettings noIds;
        noIds.id = {"none"};
        ImportSettings entities = noIds;
        entities.entity = "id";
        QCOMPARE(shared(csvOf(others, "f"), {}), 0);
        QCOMPARE(shared(csvOf(others, "f") + "c7,0.5,1\n", {}), 1);
        QCOMPARE(shared(csvOf(others, "f") + "c7,0.5,1\n", entities), 1);
        QCOMPARE(shared(csvOf(cases, "f"), noIds), 3000);
        QCOMPARE(shared(csvOf(others + Cases(cases.begin(), cases.begin() + 500), "f"), noIds), 500);
    }

    void aShareSplitsAlikeInAnyOrderOrGrouping() {
        const auto judged = [](const std::string& text, const ImportSettings& settings) {
            Progress progress;
            return measure(cohortOf(text, settings), CalibratorPlan{Method::Isotonic, {}, 0.3}, progress);
        };
        ImportSettings noIds;
        noIds.id = {"none"};
        Cases cases = labCohort();
        const Evidence first = judged(csvOf(cases), noIds);
        COMPARE_NEAR(first.cohort->rows, 630, 45);
        QCOMPARE(first.cohort->rows + first.calibrator.value().fitRows, 900.0);
        std::ranges::reverse(cases);
        QCOMPARE(judged(csvOf(cases), noIds).id, first.id);
        ImportSettings grouped;
        grouped.count = "n";
        grouped.events = "k";
        QCOMPARE(judged("score,n,k\n0.1,100,10\n0.2,100,20\n0.3,100,30\n0.4,100,40\n0.5,100,50\n0.6,100,60\n0.7,100,"
                        "70\n0.8,100,80\n0.9,100,90\n",
                        grouped)
                     .id,
                 first.id);
    }

    void namingAGroupLeavesTheFitAlone() {
        // Tied scores, with the groups one after the other, and each twice the size of the last.
        std::vector<std::string> lines;
        for (int i = 0; i < 14'000; ++i) {
            lines.push_back(std::string(i % 2 == 0 ? "0.2," : "0.6,") + (i % 5 < 1 + i % 2 * 2 ? "1," : "0,") +
                            (i < 2000 ? "a" : (i < 6000 ? "b" : "c")));
        }
        const auto judged = [&](const std::string& by) {
            ImportSettings settings;
            settings.by = by;
            Progress progress;
            return measure(cohortOf("score,label,g\n" + join(lines, "\n"), settings),
                           CalibratorPlan{Method::Isotonic, {}, 0.3}, progress);
        };
        const Evidence grouped = judged("g");
        QCOMPARE(grouped.checks.calibratorId, judged("").checks.calibratorId);
        QVERIFY(grouped.whole.tally.total() == judged("").whole.tally.total());
        for (int i = 0; i < 3; ++i) {
            const double rows = 2000 << i;
            COMPARE_NEAR(grouped.groups.at(i).tally.total().rows, 0.7 * rows, 4 * std::sqrt(0.21 * rows));
        }
        std::ranges::reverse(lines);
        QCOMPARE(judged("g").id, grouped.id);
    }

    void anEntityIsNeverOnBothSides() {
        std::string text = "score,label,card\n";
        for (int i = 0; i < 3000; ++i) {
            text += "0.5," + std::to_string(i % 2) + ',' + std::to_string(i / 10) + '\n';
        }
        ImportSettings settings;
        settings.entity = "card";
        Progress progress;
        const Evidence evidence = measure(cohortOf(text, settings), CalibratorPlan{}, progress);
        QCOMPARE(std::fmod(evidence.cohort->rows, 10), 0.0);
        QCOMPARE(evidence.checks.sharedWithFit, 0);
    }

    void rawScoresHaveRankingFiguresOnly() {
        ImportSettings raw;
        raw.scale = Scale::Raw;
        const Analysis analysis =
            price(evidenceOfText(csvOf({{0.1, 0}, {-3, 0}, {0.05, 1}, {0.9, 1}}), raw), termsWithCosts(1, 1), now());
        QCOMPARE(analysis.report.metrics.auc.value, 0.75);
        QVERIFY(std::isnan(analysis.report.metrics.brier.value) && analysis.report.bins.empty() &&
                analysis.policy() == nullptr);
        QVERIFY(!analysis.qualification.qualified());
    }

    void theContractCarriesTheMapUnderItsOwnId() {
        Progress progress;
        const Evidence evidence =
            measure(cohortOf(csvOf(simulate({.rows = 40'000, .mean = 0, .slope = 2}))), CalibratorPlan{}, progress);
        Contract contract = draftContract(evidence, withBins(signableTerms(), "uniform:5"), {}, now()).contract;
        const Calibrator stored = Contract::parse(contract.payload()).calibrator.value();
        COMPARE_NEAR(stored.map.apply(0.9), 0.75, 0.02);
        QCOMPARE(stored.map.id(), evidence.calibrator.value().map.id());
        contract.calibrator.value().map.intercept += 1;
        VERIFY_CONTAINS(errorOf([&] { Contract::parse(contract.payload()); }), "another calibrator");
    }
};

REGISTER_TEST(CalibratorsTest, QCoreApplication)
#include "test_calibrators.moc"
