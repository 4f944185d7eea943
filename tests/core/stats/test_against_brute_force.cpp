#include "policy/decision.h"
#include "stats/partition.h"
#include "support/fixtures.h"
#include "support/registry.h"

#include <rapidcheck.h>

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// Scores on a grid of twentieths, so that there are ties; whole weights, so that totals are exact.
Cases anyCases() {
    Cases cases(*rc::gen::inRange(1, 40));
    const bool weighted = *rc::gen::arbitrary<bool>();
    for (Case& each : cases) {
        each = {*rc::gen::resize(100, rc::gen::inRange(0, 21)) / 20.0, *rc::gen::element(0, 1),
                weighted ? *rc::gen::element(1.0, 2.0, 7.0) : 1};
    }
    return cases;
}

Terms anyTerms() {
    std::vector<Price> prices(*rc::gen::element(2, 3));
    for (Price& price : prices) {
        price = {static_cast<double>(*rc::gen::inRange(-3, 10)), static_cast<double>(*rc::gen::inRange(-3, 10))};
    }
    std::ranges::sort(prices, std::greater(), [](const Price& price) { return price.ifEvent - price.ifNoEvent; });
    CostTable costs;
    for (const Price& price : prices) {
        costs.actions.push_back({std::to_string(costs.actions.size()), price});
    }
    Terms terms = withBins({}, *rc::gen::element<std::string>("uniform:4", "0.1,0.3,0.5,0.8,0.9"),
                           *rc::gen::container<std::set<std::size_t>>(1, rc::gen::element<std::size_t>(0, 1, 2, 3)));
    terms.costs = costs;
    terms.rule.source = ruleSourceOf(*rc::gen::element(Source::CostModel, Source::Empirical), {});
    terms.rule.tie = *rc::gen::element(Tie::Upper, Tie::Lower);
    return terms;
}

/// The total cost, and the rows that get the last action, with the first action below `low` and the last from `high`.
std::pair<double, double> costOf(const Cases& cases, const ResolvedPolicy& resolved, double low, double high) {
    const Decider decider(resolved);
    const std::vector<Action>& actions = resolved.costs.actions;
    std::pair<double, double> total;
    for (const Case& each : cases) {
        const auto cost = [&](const Action& action) {
            return each.weight * (each.outcome == 1 ? action.price.ifEvent : action.price.ifNoEvent);
        };
        if (!decider.decide(each.score)) {
            total.first += cost(std::ranges::max(actions, {}, cost));
        } else if (each.score >= high) {
            total = {total.first + cost(actions.back()), total.second + 1};
        } else {
            total.first += cost(actions[each.score < low ? 0 : 1]);
        }
    }
    return total;
}

/// The isotonic fit is the greatest over starts, of the least over ends, of the rate in between.
double isotonicAt(const Cases& cases, double score) {
    double greatest = 0;
    for (int from = 0; from / 20.0 <= score; ++from) {
        double least = 1;
        for (int to = 20; to / 20.0 >= score; --to) {
            double events = 0;
            double weight = 0;
            for (const Case& each : cases) {
                const double inside = within(each.score, from / 20.0, to / 20.0) ? each.weight : 0;
                events += inside * each.outcome;
                weight += inside;
            }
            least = std::min(least, events / weight);
        }
        greatest = std::max(greatest, least);
    }
    return greatest;
}

} // namespace

class BruteForceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void countsAgreeWithDecidingEachRow() {
        QVERIFY(rc::check([] {
            const Cases cases = anyCases();
            const Analysis analysis = price(evidenceOf(cases), anyTerms(), now());
            const Decider decider(*analysis.terms);
            std::vector<double> counts(analysis.report.ranges.size() + 1);
            for (const Case& each : cases) {
                ++counts[decider.decide(each.score).value_or(counts.size() - 1)];
            }
            RC_ASSERT(counts.back() == analysis.report.held.rows);
            for (std::size_t i = 0; i + 1 < counts.size(); ++i) {
                RC_ASSERT(counts[i] == analysis.report.ranges[i].rows);
            }
        }));
    }

    void theMinimumIsTheLeastOverAllCutsAndActsOnFewest() {
        QVERIFY(rc::check([] {
            const Cases cases = anyCases();
            const Terms terms = anyTerms();
            const Analysis analysis = price(evidenceOf(cases), terms, now());
            const CostTable& costs = terms.costs.value();
            double least = kInfinity;
            double actedOn = 0;
            for (int low = 0; low <= 21; ++low) {
                for (int high = low; high <= (costs.actions.size() == 2 ? low : 21); ++high) {
                    const auto [cost, acted] = costOf(cases, policyOf(analysis), low / 20.0, high / 20.0);
                    actedOn = cost <= least ? acted : actedOn;
                    least = std::min(least, cost);
                }
            }
            RC_ASSERT(billOf(analysis).minimumTotal == least);
            RC_ASSERT(costs.actions.size() > 2 || analysis.report.minimum.actions[1].rows == actedOn);
        }));
    }

    void aucCountsEveryPair() {
        QVERIFY(rc::check([] {
            const Cases cases = anyCases() + Cases{{0.5, 0}, {0.5, 1}};
            double wins = 0;
            double pairs = 0;
            for (const Case& event : cases) {
                for (const Case& other : cases) {
                    const double weight = event.outcome * (1 - other.outcome) * event.weight * other.weight;
                    wins += weight * ((event.score > other.score ? 0.5 : 0) + (event.score >= other.score ? 0.5 : 0));
                    pairs += weight;
                }
            }
            RC_ASSERT(std::abs(evidenceOf(cases).whole.metrics.auc.value - wins / pairs) < 1e-12);
        }));
    }

    void miscalibrationMatchesTheMaxMinFormula() {
        QVERIFY(rc::check([] {
            const Cases cases = anyCases();
            double excess = 0;
            double weight = 0;
            for (const Case& each : cases) {
                excess += each.weight * (std::pow(each.score - each.outcome, 2) -
                                         std::pow(isotonicAt(cases, each.score) - each.outcome, 2));
                weight += each.weight;
            }
            RC_ASSERT(std::abs(evidenceOf(cases).whole.metrics.mcb.value - excess / weight) < 1e-12);
        }));
    }

    void aTallyOfManySegmentsAgreesWithAScan() {
        Cases cases = simulate({.rows = 90'000, .mean = 0, .slope = 0.6});
        const Terms terms = withBins(termsWithCosts(30, 70), "uniform:10", {2, 6});
        const Evidence evidence = evidenceOf(cases);
        const Analysis analysis = price(evidence, terms, now());
        std::ranges::sort(cases, {}, &Case::score);
        QCOMPARE(evidence.whole.tally.scoreOfRow(54'321), cases[54'321].score);

        double cost = costOf(cases, policyOf(analysis), 0, 0).first;
        double least = cost;
        for (const Case& each : cases) {
            const bool isHeld = (each.score >= 0.2 && each.score < 0.3) || (each.score >= 0.6 && each.score < 0.7);
            cost += isHeld ? 0 : 70 * each.outcome - 30 * (1 - each.outcome);
            least = std::min(least, cost);
        }
        QCOMPARE(billOf(analysis).minimumTotal, least);
    }
};

REGISTER_TEST(BruteForceTest, QCoreApplication)
#include "test_against_brute_force.moc"
