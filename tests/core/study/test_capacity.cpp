#include "contract/summary.h"
#include "insight/comparison.h"
#include "insight/cost_curve.h"
#include "insight/sampling_noise.h"
#include "insight/sensitivity.h"
#include "policy/cutoffs.h"
#include "support/registry.h"
#include "support/signing.h"

#include <rapidcheck.h>

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// Review saves 180p − 25(1 − p) over allow, and 95(1 − p) − 120p over block.
Terms withThreeActions(const std::string& limited, double limit, double batch) {
    Terms terms = withBins(signableTerms(), "auto");
    terms.costs.value().actions = {{"allow", {300, 0}}, {"review", {120, 25}}, {"block", {0, 120}}};
    terms.capacity = {limited, limit, batch};
    return terms;
}

Cases sortedByScore(Cases cases) {
    std::ranges::sort(cases, {}, &Case::score);
    return cases;
}

/// Over every pair of cuts between rows, whose scores must differ.
double leastCostWithin(const Cases& sorted, const CostTable& costs, std::size_t limited, std::size_t room) {
    const std::size_t size = sorted.size();
    std::array<std::vector<double>, 3> upTo;
    for (std::size_t action = 0; action < 3; ++action) {
        upTo.at(action) = {0};
        for (const Case& each : sorted) {
            upTo.at(action).push_back(upTo.at(action).back() + costs.actions[action].price.expected(each.outcome));
        }
    }
    double least = kInfinity;
    for (std::size_t low = 0; low <= (limited == 0 ? std::min(room, size) : size); ++low) {
        const std::size_t first = limited == 2 ? std::max(low, size - std::min(room, size)) : low;
        for (std::size_t high = first; high <= (limited == 1 ? std::min(size, low + room) : size); ++high) {
            least = std::min(least, upTo[0][low] + upTo[1][high] - upTo[1][low] + upTo[2][size] - upTo[2][high]);
        }
    }
    return least;
}

std::array<double, 3> rowsByCutoffs(const Cases& cases, const std::vector<double>& cutoffs) {
    std::array<double, 3> rows{};
    for (const Case& each : cases) {
        ++rows.at(std::ranges::count_if(cutoffs, [&](double cutoff) { return each.score >= cutoff; }));
    }
    return rows;
}

} // namespace

class CapacityTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theCutoffsGiveThePricedActionsAndTheMinimumKeepsToTheLimit() {
        QVERIFY(rc::check([] {
            const int rows = *rc::gen::resize(100, rc::gen::inRange(5, 700));
            const Cases cases = sortedByScore(simulate(
                {.rows = rows, .slope = *rc::gen::element(0.6, 1.0, 1.7), .seed = *rc::gen::arbitrary<unsigned>()}));
            const auto limited = *rc::gen::element<std::size_t>(0, 1, 1, 2);
            const auto room = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, rows / 2));
            Terms terms = withBins(
                withThreeActions(std::array{"allow", "review", "block"}.at(limited), static_cast<double>(room), rows),
                "uniform:1");
            const std::array<RuleSource, 4> sources{CostModelRule{}, ChosenRule{{0.05, 0.8}}, ChosenRule{{0.35, 0.6}},
                                                    CohortMinimumRule{}};
            terms.setRule(sources.at(*rc::gen::element(0, 1, 2, 3)));
            const Analysis analysis = price(evidenceOf(cases), terms, now());
            const Report& report = analysis.report;
            const std::array<double, 3> counted = rowsByCutoffs(cases, report.cutoffs);
            for (std::size_t action = 0; action < 3; ++action) {
                RC_ASSERT(report.actions()[action].rows == counted.at(action));
            }
            RC_ASSERT(counted.at(limited) <= static_cast<double>(room));
            const double least = leastCostWithin(cases, terms.costs.value(), limited, room);
            RC_ASSERT(billOf(analysis).minimumTotal == least);
            RC_ASSERT((analysis.terms->rule.source == Source::Empirical ? analysis.totalCost() == least
                                                                        : analysis.totalCost() >= least));
        }));
    }

    void theMinimumOfALargeCohortIsExact() {
        const Cases cases = sortedByScore(simulate({.rows = 60'000}));
        const Terms terms = withBins(withThreeActions("review", 20, 1000), "uniform:1");
        QCOMPARE(billOf(price(evidenceOf(cases), terms, now())).minimumTotal,
                 leastCostWithin(cases, terms.costs.value(), 1, 1200));
    }

    void equalScoresShareTheLastSlotsInTheMinimumToo() {
        const Evidence evidence = evidenceOf(labCohort());
        Terms terms = signableTerms();
        terms.capacity = {"manual-review", 450, 900};
        const Analysis analysis = price(evidence, terms, now());
        // All from 0.6 and half of 0.5: 125 needless reviews, and 125 missed events.
        QCOMPARE(billOf(analysis).minimumTotal, 125.0 * 12 + 125 * 80);
        QCOMPARE(billOf(analysis).avoidable(), 0.0);
        QCOMPARE(analysis.report.cutoffs, std::vector{0.5});

        const std::vector<CurveStep> steps =
            curveSteps(Partition(evidence.whole, *analysis.terms), {0.1, 0.2, 0.3, 0.4, 0.5, 0.6});
        const CostStep first = costCurveOf(steps, policyOf(analysis), analysis.report, 0).front();
        QCOMPARE(first.rowsAbove, 400.0);
        QCOMPARE(first.cost, 100.0 * 12 + 150 * 80);
        QCOMPARE(sensitivityOf(evidence, policyOf(analysis), analysis.report).value().avoidableShare(12, 80), 0.0);
        Progress progress;
        QVERIFY(noiseOf(evidence, policyOf(analysis), analysis.report, progress).bestThresholds[0].low >= 0.5);
    }

    void aThresholdSetByHandKeepsTheLimitAndIsServed() {
        Terms terms = signableTerms();
        terms.capacity = {"manual-review", 850, 900};
        terms.setRule(ChosenRule{{0.1}}, "every case, as far as there is room");
        const Contract contract = Contract::parse(contractOn(evidenceOf(labCohort()), terms).payload());
        // A review at 0.1 loses 2.8, and still gets the 50 room that are left.
        QCOMPARE(contract.report.actions()[1].rows, 850.0);
        COMPARE_NEAR(contract.report.allocation.value().slotValue, -2.8, 1e-9);
        const std::string records = decisionsOn(serverOf(contract), csvOf(labCohort()), true);
        QCOMPARE(QString::fromStdString(records).count(",manual-review,"), 850);
        QCOMPARE(QString::fromStdString(records).count(",auto-clear,capacity,0.1,"), 50);
    }

    void theSignedTermsStateThePricedPolicy() {
        const Cases cases = simulate({.rows = 20'000});
        const Contract contract =
            Contract::parse(contractOn(evidenceOf(cases), withThreeActions("review", 100, 1000)).payload());
        const std::vector<SummaryLine> lines = summarize(contract);
        const auto stated = QRegularExpression("block when the probability is at least (.*), otherwise review when the "
                                               "probability is at least (.*), otherwise allow")
                                .match(QString::fromStdString(lines.at(1).text));
        COMPARE_NEAR(rowsByCutoffs(cases, {stated.captured(2).toDouble(), stated.captured(1).toDouble()})[1], 2000, 2);
        // Allow and block cross at 120 / 420.
        VERIFY_CONTAINS(QString::fromStdString(lines.at(2).text),
                        "wins no slot gets allow under 0.286, and block from there");
    }

    void bothModelsOfAComparisonKeepToTheLimit() {
        Terms terms = signableTerms();
        terms.capacity = {"manual-review", 500, 900};
        const auto ours = std::make_shared<const Evidence>(evidenceOf(labCohort()));
        const auto theirs = std::make_shared<const Evidence>(evidenceOf(labCohort() + labCohort()));
        Progress progress;
        const Difference cost =
            compare(ours, price(*ours, terms, now()).terms, theirs, now(), progress).differences.at(3);
        QCOMPARE(cost.current, 9800.0 / 900);
        QCOMPARE(cost.other, 9800.0 / 900);
    }
};

REGISTER_TEST(CapacityTest, QCoreApplication)
#include "test_capacity.moc"
