#include "insight/advice.h"
#include "insight/remedies.h"
#include "support/fixtures.h"
#include "support/registry.h"

using namespace calibrant;
using namespace calibrant::test;

namespace {

QString failing(const Cases& cases, const Terms& terms) {
    return failedGates(price(evidenceOf(cases), terms, now()));
}

/// What still fails once the first remedy of the first failure is taken.
QString afterFirstRemedy(const std::string& text, const Terms& terms, const ImportSettings& settings = {}) {
    const Evidence evidence = evidenceOfText(text, settings);
    const Analysis analysis = price(evidence, terms, now());
    const Study mended =
        remediesFor(analysis.qualification.failures.at(0), {evidence.cohort->source, terms}, analysis, now())
            .at(0)
            .study;
    return failedGates(price(evidenceOfFile(mended.cohort.path, mended.cohort.settings), mended.terms, now()));
}

} // namespace

class GatesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void binsGetTheFirstStatusThatFits() {
        const Cases cases = repeated(0.15, 29, 4) + repeated(0.25, 30, 11) + repeated(0.35, 1000, 450) +
                            repeated(0.45, 100, 50) + repeated(0.55, 5, 0);
        const Analysis analysis = price(evidenceOf(cases), withBins({}, "uniform:10", {5}), now());
        using enum BinStatus;
        const std::array expected{Empty, Thin, Inconclusive, Miscalibrated, Weak, Held};
        for (std::size_t i = 0; i < expected.size(); ++i) {
            QCOMPARE(analysis.report.bins[i].status, expected[i]);
        }
        QVERIFY(std::isnan(analysis.report.bins[0].sums.eventRate()));
    }

    void anActionNeedsRowsOfItsOwn() {
        const Cases cases = repeated(0.01, 2000, 20) + repeated(0.04, 2000, 80);
        QCOMPARE(failing(cases, withBins(termsWithCosts(1, 49), "0,0.1")), "");
        QCOMPARE(failing(cases, withBins(termsWithCosts(1, 19), "0,0.1")), "support");
        QCOMPARE(afterFirstRemedy(csvOf(cases), withBins(termsWithCosts(1, 19), "0,0.1")), "");
    }

    void holdingIsNeitherFreeNorUnlimited() {
        const Terms terms = withBins(termsWithCosts(12, 80), "uniform:10", {0, 1, 2});
        const Analysis analysis = price(evidenceOf(labCohort()), terms, now());
        QCOMPARE(failedGates(analysis), "coverage");
        QCOMPARE(billOf(analysis).total(), 30.0 * 80 + 170 * 12 + 280 * 12);
    }

    void eventsAndNonEventsAreBothNeeded() {
        const Terms terms = withBins({}, "0,0.5,1");
        QCOMPARE(failing(repeated(0.1, 100, 10) + repeated(0.9, 100, 90), terms), "");
        QCOMPARE(failing(repeated(0.1, 100, 9) + repeated(0.9, 100, 90), terms), "events");
        QCOMPARE(failing(repeated(0.1, 100, 11) + repeated(0.9, 100, 90), terms), "events");
    }

    void aGapAtTheLimitPasses() {
        const Terms terms = withBins({}, "0,0.5,1");
        QCOMPARE(failing(repeated(0.35, 200, 80) + repeated(0.8, 200, 160), terms), "");
        QCOMPARE(failing(repeated(0.35, 200, 81) + repeated(0.8, 200, 160), terms), "gap");
    }

    void aRareEventCannotHideBehindSmallGaps() {
        const Terms terms = withBins(termsWithCosts(1, 200), "0,1");
        QCOMPARE(failing(simulate({.rows = 60'000, .mean = -5.5, .deviation = 1}), terms), "");
        QCOMPARE(failing(simulate({.rows = 60'000, .mean = -5.5, .deviation = 1, .shift = -1.1}), terms),
                 "bias gap regret");
    }

    void aWideBinCannotHideErrorsThatCancel() {
        QCOMPARE(failing(repeated(0.15, 500, 150) + repeated(0.85, 500, 350), withBins({}, "0,1")), "bias");
    }

    void aScoreWithoutSkillFails() { QCOMPARE(failing(repeated(0.2, 2000, 400), withBins({}, "0,1")), "brier"); }

    void repeatsFailAndNoIdIsUnchecked() {
        const std::string text = csvOf(labCohort()) + "\"c7\",0.5,1\nc7,0.5,0\n";
        const Analysis repeats = price(evidenceOfText(text), signableTerms(), now());
        QCOMPARE(failedGates(repeats), "unique");
        QCOMPARE(repeats.report.checks.repeatedIds, 2);
        ImportSettings settings;
        settings.id = {"none"};
        QVERIFY(price(evidenceOfText(text, settings), {}, now()).qualification.isUnchecked(Gate::Unique));
        settings.entity = "id";
        QCOMPARE(failedGates(price(evidenceOfText(text, settings), signableTerms(), now())), "unique");
        QCOMPARE(afterFirstRemedy(text, signableTerms(), settings), "");
    }

    void aProbabilityUnderTheResolutionFails() {
        const Cases cases = labCohort() + repeated(1e-13, 1, 0) + repeated(0, 1, 0);
        QCOMPARE(failing(cases, signableTerms()), "resolution");
        QCOMPARE(afterFirstRemedy(csvOf(cases), signableTerms()), "");
    }

    void theClockGatesTurnAtMidnight() {
        Terms terms = signableTerms();
        terms.scope.window = {parseDay("2026-01-01", ""), parseDay("2026-01-31", "")};
        const Evidence evidence = evidenceOf(labCohort());
        const auto at = [&](const char* time) { return failedGates(price(evidence, terms, parseInstant(time, ""))); };
        QCOMPARE(at("2026-03-01T23:59:59Z"), "mature");
        QCOMPARE(at("2026-03-02T00:00:00Z"), "");
        QCOMPARE(at("2027-03-02T00:00:00Z"), "");
        QCOMPARE(at("2027-03-02T00:00:01Z"), "fresh");
        QCOMPARE(price(evidence, {}, now()).qualification.unchecked,
                 (std::vector{Gate::Regret, Gate::Slices, Gate::Window, Gate::Mature, Gate::Fresh, Gate::HeldOut}));
    }

    void datesFeedTheGatesAndEachHasARemedy_data() {
        QTest::addColumn<int>("daysAgo");
        QTest::addColumn<int>("windowEnd");
        QTest::addColumn<QString>("gate");
        QTest::newRow("outside") << 40 << 60 << "window";
        QTest::newRow("immature") << 5 << 5 << "mature";
        QTest::newRow("stale") << 500 << 500 << "fresh";
    }

    void datesFeedTheGatesAndEachHasARemedy() {
        QFETCH(const int, daysAgo);
        QFETCH(const int, windowEnd);
        QFETCH(const QString, gate);
        const auto ago = [](int days) { return dayOf(plusDays(now(), -days)); };
        std::string text = "score,label,date\n0.5,1," + toText(ago(daysAgo)) + '\n';
        for (const Case& each : labCohort()) {
            text += std::to_string(each.score) + ',' + std::to_string(each.outcome) + ',' + toText(ago(600)) + '\n';
        }
        Terms terms = signableTerms();
        terms.scope.window = {ago(600), ago(windowEnd)};
        ImportSettings settings;
        settings.time = "date";
        QCOMPARE(failedGates(price(evidenceOfText(text, settings), terms, now())), gate);
        QCOMPARE(afterFirstRemedy(text, terms, settings), "");
    }

    void holdingABinFreezesEdgesThatFollowTheCohort() {
        const Study study{{}, withBins({}, "quantile:3")};
        const Analysis analysis =
            price(evidenceOf(repeated(0.1, 10, 1) + repeated(0.5, 10, 5) + repeated(0.9, 10, 9)), study.terms, now());
        const Terms held = remediesFor(analysis.qualification.failures[0], study, analysis, now())[1].study.terms;
        QCOMPARE(held.bins.text(), "0.1,0.5,0.9,0.9");
        QCOMPARE(held.heldBins, (std::set<std::size_t>{0, 1, 2}));
    }
};

REGISTER_TEST(GatesTest, QCoreApplication)
#include "test_gates.moc"
