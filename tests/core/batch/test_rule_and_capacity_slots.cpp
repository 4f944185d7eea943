#include "base/format.h"
#include "calibrant/serving.h"
#include "contract/capacity_slots.h"
#include "monitor/shadow_run.h"
#include "signing/changed_cases.h"
#include "signing/export.h"
#include "support/json.h"
#include "support/registry.h"
#include "support/signing.h"

#include <numeric>
#include <random>

using namespace calibrant;
using namespace calibrant::test;

namespace {

struct SentCase {
    std::string id;
    double score = 0;
    int outcome = 0;
    std::string region;
};

/// A synthetic model on a grid of twentieths, so that scores tie with each other and with thresholds, and two versions
/// of a policy for it.
class RuleTrial {
public:
    static constexpr int kBatch = 240;

    ImportSettings settings;
    std::vector<SentCase> batch;
    CohortPtr cohort;
    std::vector<Contract> versions;

    explicit RuleTrial(unsigned seed) : random_(seed) {
        settings.scale = oneOf({Scale::Probability, Scale::Percent, Scale::Logit, Scale::Raw});
        settings.reverse = oneOf({false, false, true});
        settings.by = oneOf<std::string>({"", "region"});
        std::optional<CalibratorPlan> plan;
        if (settings.scale == Scale::Raw || oneOf({false, true})) {
            plan = CalibratorPlan{oneOf({Method::Platt, Method::Isotonic})};
        }
        Progress progress;
        const Evidence evidence = measure(evidenceOfText(textOf(draw(1'600, false)), settings).source, plan, progress);
        batch = draw(kBatch, !plan && oneOf({false, true}));
        cohort = evidenceOfText(textOf(batch), settings).source;
        versions = {anyContractOn(evidence), anyContractOn(evidence)};
    }

    static std::string textOf(const std::vector<SentCase>& cases) {
        std::string text = "id,score,label,region\n";
        for (const SentCase& one : cases) {
            text += join({one.id, format::exact(one.score), std::to_string(one.outcome), one.region}, ",") + '\n';
        }
        return text;
    }

private:
    template <typename Value>
    Value oneOf(std::initializer_list<Value> values) {
        return values.begin()[random_() % values.size()];
    }

    [[nodiscard]] double sentFor(double probability) const {
        const double p = settings.reverse ? 1 - probability : probability;
        switch (settings.scale) {
        case Scale::Probability: return format::significant(p, 12);
        case Scale::Percent: return format::significant(100 * p, 12);
        case Scale::Logit: return format::significant(logit(p), 6);
        case Scale::Raw: break;
        }
        return std::round(500 + 100 * logit(p));
    }

    std::vector<SentCase> draw(int rows, bool withTinyScores) {
        std::vector<SentCase> cases;
        for (int i = 0; i < rows; ++i) {
            const double p = withTinyScores && i % 20 == 0 ? 1e-8 : static_cast<double>(1 + random_() % 19) / 20;
            cases.push_back({'k' + std::to_string(i), sentFor(p), static_cast<double>(random_() % 1000) < 1000 * p,
                             oneOf<std::string>({"north", "north", "south", "south", "west"})});
        }
        return cases;
    }

    std::vector<Action> anyActions(bool hasBlock) {
        std::vector<Action> actions{{"clear", {oneOf({8.0, 9.0, 18.0}), 0}}, {"review", {0, 2}}};
        if (hasBlock) {
            actions[1].price.ifEvent = oneOf({1.0, 2.0});
            actions.push_back({"block", {0, oneOf({5.0, 8.0})}});
        }
        return actions;
    }

    Terms anyTerms() {
        Terms terms = withBins(signableTerms(), oneOf<std::string>({"uniform:4", "0,0.3,0.5,0.9"}),
                               oneOf<std::set<std::size_t>>({{}, {}, {1}}));
        terms.gates = {.minSupport = 1, .minEvents = 1, .maxGap = 0.5, .maxOddsRatio = 10, .maxHeldShare = 0.9};
        terms.scope.names["evaluation"] = oneOf<std::string>({"first", "second"});
        terms.scope.horizonDays = 0;
        terms.numeric = {oneOf({1e-12, 1e-6}), oneOf({0.0, 1e-12}),
                         oneOf({BelowResolution::Hold, BelowResolution::Zero})};
        const bool hasBlock = oneOf({false, true});
        terms.costs.value().actions = anyActions(hasBlock);
        terms.rule.tie = oneOf({Tie::Upper, Tie::Lower});
        if (!settings.by.empty()) {
            terms.groups = {"region", {{"north", {}}, {"south", {.actions = anyActions(hasBlock)}}}};
        }
        if (oneOf({false, false, true})) {
            terms.setRule(ChosenRule{hasBlock ? std::vector{oneOf({0.1, 0.35}), 0.75} : std::vector{oneOf({0.1, 0.5})}},
                          "by hand");
        }
        if (oneOf({false, true, true})) {

            terms.capacity = {"review", oneOf({1.0, 17.0, 50.0, 230.0}), kBatch};
        }
        return terms;
    }

    /// Terms are drawn again if they leave an action without rows.
    Contract anyContractOn(const Evidence& evidence) {
        Terms terms = anyTerms();
        for (int tries = 0; tries < 20 && !price(evidence, terms, now()).qualification.qualified(); ++tries) {
            terms = anyTerms();
        }
        return contractOn(evidence, terms);
    }

    std::mt19937 random_;
};

std::vector<std::string> actionsIn(const std::string& records) {
    std::vector<std::string> actions;
    for (const std::string_view line : split(trimmed(records), '\n')) {
        actions.push_back(parseJson(line)["action"].get<std::string>());
    }
    return actions;
}

std::vector<std::string> actionsOfLibrary(const Contract& contract, const std::vector<SentCase>& batch) {
    std::vector<serving::Case> cases;
    std::ranges::transform(batch, std::back_inserter(cases),
                           [](const SentCase& one) { return serving::Case{one.id, one.score, one.region}; });
    const auto policy =
        serving::Policy::verify(textOf(contract), keyOf("owner").publicKey().pem(), scopeFileText(contract));
    std::vector<std::string> actions;
    for (const serving::Decision& decision : policy.decideBatch(cases)) {
        actions.emplace_back(decision.action);
    }
    return actions;
}

/// By the contract's table for the case's group. An action that it lacks costs what a hold does.
double costUnder(const Contract& contract, const SentCase& one, const std::string& action) {
    const CostTable& costs = contract.terms.costsOf(one.region);
    const auto found = std::ranges::find(costs.actions, action, &Action::name);
    return (found == costs.actions.end() ? costs.holdPrice() : found->price).expected(one.outcome);
}

void compareWithReport(const Contract& contract, const CohortPtr& cohort, const std::vector<std::string>& served) {
    Progress progress;
    std::optional<Calibrator> onAllRows = contract.calibrator;
    if (onAllRows) {
        onAllRows->fitShare = 0;
    }
    const Report report = price(onAllRows ? measureThrough(cohort, *onAllRows, progress) : measure(cohort, progress),
                                editable(contract.terms), now())
                              .report;

    QCOMPARE(report.held.rows, std::ranges::count(served, "hold"));
    const std::vector<Action>& actions = contract.terms.costs.actions;
    // The report shares the last slots evenly, and those who miss them may fall to either side.
    const bool isShared = report.allocation && report.allocation->marginalShare > 0 && actions.size() > 2;
    for (std::size_t i = 0; i < actions.size(); ++i) {
        if (!isShared || actions[i].name == "review") {
            COMPARE_NEAR(report.actions()[i].rows, static_cast<double>(std::ranges::count(served, actions[i].name)),
                         1e-9);
        }
    }
}

} // namespace

class OneRuleTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void reportDiffShadowDecideAndTheLibraryAgree_data() {
        QTest::addColumn<unsigned>("seed");
        for (unsigned seed = 1; seed <= 60; ++seed) {
            QTest::addRow("%u", seed) << seed;
        }
    }

    void reportDiffShadowDecideAndTheLibraryAgree() {
        QFETCH(const unsigned, seed);
        const RuleTrial trial(seed);
        const std::string table = RuleTrial::textOf(trial.batch);
        std::vector<std::string> logs;
        std::vector<std::vector<std::string>> served;
        for (const Contract& contract : trial.versions) {
            served.push_back(actionsIn(logs.emplace_back(decisionsOn(serverOf(contract), table))));
            QCOMPARE(actionsOfLibrary(contract, trial.batch), served.back());
            compareWithReport(contract, trial.cohort, served.back());
        }
        const Contract& before = trial.versions[0];
        const Contract& after = trial.versions[1];
        double changed = 0;
        double costChange = 0;
        for (std::size_t i = 0; i < trial.batch.size(); ++i) {
            changed += served[0][i] != served[1][i] ? 1 : 0;
            costChange +=
                costUnder(after, trial.batch[i], served[1][i]) - costUnder(after, trial.batch[i], served[0][i]);
        }
        Progress progress;
        const Effect effect = effectOf(before, after, trial.cohort, progress);
        QCOMPARE(effect.changedRows, changed);
        COMPARE_NEAR(effect.costChange, costChange, 1e-9);

        const LiveLog log =
            readLiveLog(verify(textOf(before), trustIn("owner"), now()), {{writeScratch(logs[0])}, {}}, progress);
        QCOMPARE(replay(log, after, now(), progress).changed, changed);
        QCOMPARE(replay(log, before, now(), progress).changed, 0);
    }

    void eachVersionReadsTheScoresOnItsOwnScale() {
        const Evidence evidence = evidenceOf(labCohort());
        const Contract after = contractOn(evidence);
        Contract before = after;
        before.settings.scale = Scale::Percent;
        Progress progress;
        // As percentages, all the scores fall in the bin under 0.1, which is held.
        QCOMPARE(effectOf(before, after, evidence.source, progress).changedRows, 900);
    }

    void slotsGoToTheFirstOfASortedQueue() {
        std::mt19937_64 random(3);
        for (const int limit : {0, 1, 300, 1'999, 2'000, 5'000}) {
            std::vector<Claim> claims(2'000);
            std::ranges::generate(claims, [&] { return Claim{static_cast<double>(1 + random() % 9), random() % 400}; });
            Slots streamed(limit);
            std::ranges::for_each(claims, [&](const Claim& claim) { streamed.enter(claim); });
            streamed.close();
            Slots inMemory(limit);
            inMemory.shareAmong([&](const auto& visit) {
                std::ranges::for_each(claims,
                                      [&](const Claim& claim) { visit(claim.saving, [&] { return claim.lot; }, 1); });
            });
            std::vector<std::size_t> order(claims.size());
            std::iota(order.begin(), order.end(), 0);
            std::ranges::stable_sort(order, {},
                                     [&](std::size_t i) { return std::pair(-claims[i].saving, claims[i].lot); });
            for (std::size_t i = 0; i < claims.size(); ++i) {
                const bool wins = std::ranges::find(order, i) - order.begin() < limit;
                QCOMPARE(streamed.take(claims[i].saving, [&] { return claims[i].lot; }), wins);
                QCOMPARE(inMemory.take(claims[i].saving, [&] { return claims[i].lot; }), wins);
            }
        }
    }

    void rowsWithoutIdsShareTheLastSlotsEvenly() {
        ImportSettings grouped;
        grouped.count = "n";
        grouped.events = "k";
        std::string text = "score,n,k\n";
        for (int tenth = 1; tenth <= 9; ++tenth) {
            text += "0." + std::to_string(tenth) + ",100," + std::to_string(10 * tenth) + '\n';
        }
        const Evidence evidence = evidenceOfText(text, grouped);
        Terms terms = signableTerms();
        terms.attest.insert("unique");
        const Contract before = contractOn(evidence, terms);
        terms.capacity = {"manual-review", 45, 90};
        Progress progress;
        const Effect effect = effectOf(before, contractOn(evidence, terms), evidence.source, progress);
        // Those at 0.2 to 0.4 and half of those at 0.5 lose their review: 115 events at 80, for 235 reviews at 12.
        QCOMPARE(effect.changedRows, 350);
        QCOMPARE(effect.costChange, 115 * 80 - 235 * 12);
    }
};

REGISTER_TEST(OneRuleTest, QCoreApplication)
#include "test_rule_and_capacity_slots.moc"
