#include "monitor/drift_and_outage.h"
#include "monitor/monitor_report.h"
#include "signing/export.h"
#include "support/json.h"
#include "support/registry.h"
#include "support/signing.h"

#include <QRegularExpression>

#include <random>

using namespace calibrant;
using namespace calibrant::test;

namespace {

enum class Thinning : std::uint8_t { None, ByScore, ByOutcome };

struct SteadyPolicy {
    const char* name;
    int signedRows;
    int casesADay;
    double meanLogit = -1;
    const char* bins = "uniform:10";
    Thinning thinning = Thinning::None;
};

/// Draws the signed cohort and the live cases from one synthetic population. The service loses 2% of the scores, the
/// outcomes come after five days, 1% never do, and their table has older cases and strays too.
class SteadyRuns {
public:
    static constexpr int kDays = 21;

    explicit SteadyRuns(const SteadyPolicy& policy)
        : policy_(policy), population_(simulate({.rows = 2'000, .mean = policy.meanLogit})) {}

    LiveLog next() {
        Terms terms = withBins(signableTerms(), policy_.bins,
                               policy_.meanLogit < -3 ? std::set<std::size_t>{} : std::set<std::size_t>{7});
        terms.costs.value().actions[1].price.ifNoEvent = policy_.meanLogit < -3 ? 1 : 12;
        terms.scope.horizonDays = 7;
        const Evidence evidence = evidenceOf(signedCohort());
        LiveLog log;
        log.contract = contractOf(evidence, price(evidence, terms, now())).value();
        log.groupNames = {""};
        const DecisionEngine engine(log.contract);
        std::vector<LiveCase> served;
        for (const Case& each : population_) {
            const CaseDecision decision = engine.decide({{}, served.size() % 50 == 0 ? kUndefined : each.score});
            served.push_back({each.score,
                              decision.probability,
                              {},
                              0,
                              static_cast<std::uint8_t>(decision.action.value_or(LiveCase::kHold)),
                              0,
                              decision.reason});
        }
        const std::size_t perDay = policy_.casesADay;
        log.cases.resize(kDays * perDay);
        log.idEnds.resize(log.cases.size());
        log.unmatched.all.count = 500;
        for (std::size_t i = 0; i < log.cases.size(); ++i) {
            const std::uint64_t draw = random_();
            LiveCase& one = log.cases[i] = served[(draw >> 20U) % served.size()];
            one.decidedAt = startOf({static_cast<std::int32_t>(i / perDay)});
            if (i / perDay < kDays - 5) {
                const bool isStray = draw % 100 == 0;
                one.outcome = isStray ? -1 : 0;
                ++(isStray ? log.unmatched.afterFirstJoin : log.unmatched.joined);
                log.unmatched.newest = isStray ? log.unmatched.newest + 1 : 0;
            }
        }
        log.unmatched.all.count += log.unmatched.afterFirstJoin;
        return log;
    }

private:
    Cases signedCohort() {
        Cases cases;
        while (std::ssize(cases) < policy_.signedRows) {
            const double score = population_[random_() % population_.size()].score;
            const bool isEvent = static_cast<double>(random_() % 100'000) < 100'000 * score;
            const bool isThinned = (policy_.thinning == Thinning::ByScore && score < 0.13) ||
                                   (policy_.thinning == Thinning::ByOutcome && !isEvent);
            if (!isThinned || random_() % 50 == 0) {
                cases.push_back({score, isEvent ? 1 : 0, isThinned ? 50.0 : 1.0});
            }
        }
        return cases;
    }

    SteadyPolicy policy_;
    Cases population_;
    std::mt19937_64 random_{11};
};

QString namesOfAlerts(const std::vector<Alert>& alerts) {
    QStringList kinds;
    std::ranges::transform(alerts, std::back_inserter(kinds),
                           [](const Alert& alert) { return QString::fromStdString(kAlertNames(alert.kind)); });
    return kinds.join(' ');
}

QString surveilled(const LiveLog& log) {
    return namesOfAlerts(surveil(log, LogWindows(log, startOf({SteadyRuns::kDays}))));
}

/// A log of the lab contract, day by day, and its outcomes.
class DailyLog {
public:
    Contract contract = contractOn(evidenceOf(labCohort()));
    Trust trust = trustIn("owner");
    std::string outcomes = "id,label\n";
    std::string records;

    /// `prefix` starts the ids of the day's outcomes, and is empty if none come.
    void add(const Cases& cases, const std::string& prefix = "d") {
        const std::string day = std::to_string(days_++) + '-';
        const QString time = QString::fromStdString(toText(plusDays(start_, days_)));
        records += QString::fromStdString(decisionsOn(serverOf(contract), csvOf(cases, 'd' + day)))
                       .replace(QRegularExpression(R"(\d{4}-\d\d-\d\dT[\d:]+Z)"), time)
                       .toStdString();
        for (std::size_t i = 0; i < cases.size() && !prefix.empty(); ++i) {
            outcomes += prefix + day + std::to_string(i) + ',' + std::to_string(cases[i].outcome) + '\n';
        }
    }
    void addUsualDays(int count, const std::string& prefix = "d") {
        const Cases lab = labCohort();
        Cases tenth;
        for (std::size_t i = 0; i < lab.size(); i += 10) {
            tenth.push_back(lab[i]);
        }
        for (int day = 0; day < count; ++day) {
            add(tenth, prefix);
        }
    }

    [[nodiscard]] LiveLog log() const {
        Progress progress;
        return readLiveLog(verify(textOf(contract), trust, now()), {{writeScratch(records)}, {writeScratch(outcomes)}},
                           progress);
    }
    [[nodiscard]] QString alertsAfter(int days = 0) const {
        const LiveLog joined = log();
        return namesOfAlerts(surveil(joined, LogWindows(joined, plusDays(start_, days_ + days))));
    }

private:
    Instant start_ = now();
    int days_ = 0;
};

} // namespace

class SurveillanceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSteadyPolicySeldomRaisesAnAlert() {
        constexpr int runs = 300;
        for (const SteadyPolicy& policy :
             std::vector<SteadyPolicy>{{"days of 3", 2'000, 3},
                                       {"days of 50", 2'000, 50},
                                       {"days of 2,000", 2'000, 2'000},
                                       {"100 signed rows", 100, 500},
                                       {"quantile bins on 200 rows", 200, 500, -1, "quantile:20"},
                                       {"rare events", 2'000, 500, -6},
                                       {"weights by score", 1'000, 500, -2, "uniform:10", Thinning::ByScore},
                                       {"weights by outcome", 500, 500, -2, "uniform:10", Thinning::ByOutcome}}) {
            SteadyRuns simulation(policy);
            int alarms = 0;
            for (int run = 0; run < runs; ++run) {
                alarms += surveilled(simulation.next()).isEmpty() ? 0 : 1;
            }
            qInfo("%s: %d of %d", policy.name, alarms, runs);
            QVERIFY2(alarms < 0.01 * runs, policy.name);
        }
    }

    void aCollapseWithinTheFirstBinIsDrift() {
        LiveLog log = SteadyRuns({"rare events", 5'000, 2'000, -6}).next();
        for (LiveCase& one : std::span(log.cases).last(2'000)) {
            one = {0, 0, one.decidedAt, 0, 0, 0, {}};
        }
        QCOMPARE(surveilled(log), "drift");
    }

    void aLongGoodPastHidesNothing() {
        DailyLog live;
        live.addUsualDays(60);
        QCOMPARE(live.alertsAfter(), "");
        live.add(repeated(0.1, 20, 2));
        QCOMPARE(live.alertsAfter(), "drift");
        live.add(repeated(7, 6, 0));
        live.addUsualDays(2);
        QCOMPARE(live.alertsAfter(), "drift outage");
        live.addUsualDays(12);
        QCOMPARE(live.alertsAfter(), "");
    }

    void outcomesThatStopJoiningAreNoticed() {
        DailyLog none;
        none.addUsualDays(1, "D");
        QCOMPARE(none.alertsAfter(), "not-joined");

        DailyLog lately;
        lately.addUsualDays(40);
        lately.addUsualDays(1, "D");
        QCOMPARE(lately.alertsAfter(), "not-joined");
        lately.addUsualDays(1);
        QCOMPARE(lately.alertsAfter(31), "not-joined");
    }

    void outcomesOfOtherCasesAreNoAlarm() {
        DailyLog live;
        live.outcomes += QByteArray("old,0\n").repeated(5'000).toStdString();
        live.addUsualDays(2);
        live.addUsualDays(5, "");
        QCOMPARE(live.alertsAfter(), "");

        DailyLog second;
        second.addUsualDays(2);
        second.contract.expires.seconds -= 1;
        second.addUsualDays(2, "");
        QCOMPARE(second.alertsAfter(), "");
    }

    void idsThatComeBackWithOtherScoresDoNotVanishQuietly() {
        DailyLog live;
        live.addUsualDays(3, "");
        live.records += decisionsOn(serverOf(live.contract), csvOf(repeated(7, 90, 0), "d2-"));
        QCOMPARE(live.alertsAfter(), "not-joined");
    }

    void aRevokedContractIsMonitoredAndSaidToBe() {
        DailyLog live;
        live.addUsualDays(1);
        live.trust.revokedContracts.insert(serverOf(live.contract).verification().contractId());
        const LiveLog log = live.log();
        Progress progress;
        const Monitoring result = monitor(log, plusDays(now(), 80), progress);
        QCOMPARE(result.whole.decisions, 90);
        QCOMPARE(namesOfAlerts(result.alerts), "");
        QCOMPARE(monitorJson(log, result, {})["contract_status"], "revoked");
        VERIFY_CONTAINS(summarize(log, result, {})[0].text.c_str(), "revoked");
        const Server server(verify(textOf(live.contract), live.trust, now()), scopeFileText(live.contract));
        QCOMPARE(outcomeOf(server.decide({{}, 0.5, {}}, now())), "hold revoked");
    }
};

REGISTER_TEST(SurveillanceTest, QCoreApplication)
#include "test_drift_and_outage.moc"
