#include "files/small_files.h"
#include "monitor/monitor_report.h"
#include "monitor/next_study.h"
#include "support/json.h"
#include "support/registry.h"
#include "support/signing.h"

#include <random>

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// The lab contract, once it has decided these cases and their outcomes have come.
struct Live {
    Contract contract;
    std::string decisions;
    std::string outcomes;

    explicit Live(const Cases& cases, const Terms& terms = signableTerms())
        : contract(contractOn(evidenceOf(labCohort()), terms)),
          decisions(decisionsOn(serverOf(contract), csvOf(cases))), outcomes(csvOf(cases)) {}

    [[nodiscard]] LiveLog log(int days) const {
        Progress progress;
        return readLiveLog(verify(textOf(contract), trustIn("owner"), plusDays(now(), days)),
                           {{writeScratch(decisions, "decisions")}, {writeScratch(outcomes, "outcomes.csv")}},
                           progress);
    }
    [[nodiscard]] Monitoring after(int days) const {
        Progress progress;
        return monitor(log(days), plusDays(now(), days), progress);
    }
    [[nodiscard]] Json json() const { return monitorJson(log(40), after(40), {}); }
};

QString kindsOf(const Monitoring& result) {
    QStringList kinds;
    for (const Alert& alert : result.alerts) {
        kinds << QString::fromStdString(kAlertNames(alert.kind));
    }
    return kinds.join(' ');
}

} // namespace

class MonitorTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theStabilityIndexFollowsItsFormula() {
        // Nine signed bins have a ninth each. Live, the first has 2/10 and the others 1/10, so Σ(a − b)·ln(a/b) is
        // (4/45)·ln(1.8) + 8·(−1/90)·ln(0.9) = (4/45)·ln(2).
        const Monitoring result = Live(labCohort() + repeated(0.1, 100, 10)).after(1);
        COMPARE_NEAR(result.stabilityIndex, 4.0 / 45 * std::log(2), 1e-12);
        COMPARE_NEAR(result.movedShare, 4.0 / 45, 1e-12);
    }
    void outcomesCountOnlyOnceMature() {
        const Live live(labCohort() + repeated(0.05, 1, 0));
        const Monitoring early = live.after(29);
        QCOMPARE(early.whole.immature(), 900);
        QVERIFY(early.basis == Basis::None && !early.calibration && early.alerts.empty());
        QCOMPARE(toText(early.outcomesDue.value().to), toText(dayOf(plusDays(now(), 30))));
        // The one case in the empty bin is all that has moved.
        QVERIFY(std::abs(early.movedShare - 1.0 / 901) < 1e-12);

        // 10 missed events at 80, 360 needless reviews at 12, and a held non-event at 12.
        const Monitoring later = live.after(31);
        QCOMPARE(later.whole.realizedCost(), 800 + 4320 + 12);
        QCOMPARE(later.whole.heldBy.at(Reason::Unsupported), 1);
        QCOMPARE(later.actions[0].realizedCost(), 800);
        QCOMPARE(later.whole.promisedCost, 5120.0 / 900);
        QCOMPARE(later.bins[3].fair.events, 30);
        QCOMPARE(kindsOf(later), "");
        QCOMPARE(kindsOf(live.after(80)), "expiring");
        QCOMPARE(live.after(200).whole.realizedCost(), 5132);
    }

    void aCsvLogGivesTheSame() {
        Live live(labCohort());
        const Json before = live.json();
        live.decisions = decisionsOn(serverOf(live.contract), csvOf(labCohort()), true);
        QCOMPARE(live.json(), before);
    }

    void timesMayBeSpelledAsDatabasesDo() {
        Live live(repeated(0.5, 1, 1));
        const std::string original = live.decisions;
        const std::size_t at = original.find("decided_at") + std::size("decided_at") + 2;
        for (const char* time : {"1970-01-02 00:00:01+00:00", "1970-01-02T05:30:01.250+0530", "1970-01-02 00:00:01"}) {
            live.decisions = std::string(original).replace(at, 20, time);
            QCOMPARE(live.log(40).cases.at(0).decidedAt.seconds, 86'401);
        }
    }

    void whatDoesNotJoinIsCountedAndNamed() {
        Live live(labCohort());
        live.decisions = decisionsOn(serverOf(live.contract), "id,score\na,0.5\na,0.5\nb,0.5\nb,0.1\nc,0.1\nd,0.1\n");
        Terms other = signableTerms();
        other.policyName = "another";
        live.decisions += decisionsOn(serverOf(contractOn(evidenceOf(labCohort()), other)), "id,score\ne,0.5\n");
        live.outcomes = "id,label\na,0\nb,1\nc,1\nc,0\nc,1\nd,yes\nd,1\ne,1\nz,0\n";
        Json json = live.json();
        QCOMPARE(
            json["not_joined"],
            parseJson(
                R"({"other_contract": {"count": 1, "ids": ["e"]}, "repeated_decisions": {"count": 2, "ids": ["a", "b"]},
        "repeated_outcomes": {"count": 3, "ids": ["c", "d"]}, "no_decision": {"count": 2, "ids": ["e", "z"]}})"));
        QCOMPARE(json["decisions"], 3);
        QCOMPARE(json["unlabelled"], 1);
        QVERIFY(json["realized_cost"].is_null() && json["metrics"].is_null());
    }

    void theActionAndTheLabelMayComeInSeparateRows() {
        Live live(repeated(0.1, 1, 1));
        live.decisions = decisionsOn(serverOf(live.contract), "id,score\na,0.5\n");
        for (const char* rows : {"a,,Auto Clear\na,1,\n", "a,1,\na,,auto-clear\n"}) {
            live.outcomes = std::string("id,label,action\n") + rows;
            QCOMPARE(live.after(40).whole.overrides, 1);
            QCOMPARE(live.after(40).whole.realizedCost(), 80);
        }
    }

    void badInputNamesItsPlace() {
        Live live(labCohort());
        live.outcomes = "id,label\nc1,0\nc2,maybe\n";
        VERIFY_CONTAINS(errorOf([&] { std::ignore = live.json(); }),
                        "outcomes.csv: Line 3, column \"label\": \"maybe\"");
        live.outcomes = "id,label\nc1,0\nc2,-1\nc3,1\n";
        VERIFY_CONTAINS(errorOf([&] { std::ignore = live.json(); }), "cannot both mean");
        live.outcomes = "id,label,action\nc1,0,call\n";
        VERIFY_CONTAINS(errorOf([&] { std::ignore = live.json(); }), "\"call\" has no price");
        Progress progress;
        QVERIFY_THROWS_EXCEPTION(Refusal,
                                 readLiveLog(verify(textOf(live.contract), trustIn("stranger"), now()), {}, progress));
    }

    void driftHoldsAndAFullQueueRaiseAlerts() {
        QCOMPARE(kindsOf(Live(repeated(0.5, 1000, 700)).after(40)).left(4), "bias");
        QCOMPARE(kindsOf(Live(labCohort() + repeated(0.05, 101, 5)).after(40)), "drift coverage");
        Terms terms = signableTerms();
        terms.capacity = {"manual-review", 500, 900};
        const Monitoring limited = Live(labCohort(), terms).after(40);
        QCOMPARE(kindsOf(limited), "saturated");
        QCOMPARE(limited.whole.turnedAway, 300);
        QCOMPARE(limited.whole.capacityUse(), 1);
        QCOMPARE(Live(labCohort() + labCohort(), terms).after(40).actions[1].capacityUse(), 1);
        QCOMPARE(Live(repeated(0.5, 100, 50), terms).after(40).periods[0].capacityUse(), 0.2);
    }

    void theIntervalCoversTheTrueCostWhenLabelsAreSelective() {
        Terms terms = signableTerms();
        terms.auditShare = 0.1;
        LiveLog log = Live(labCohort(), terms).log(40);
        std::mt19937_64 random(5);
        std::uniform_real_distribution<double> uniform;
        constexpr int trials = 600;
        int covered = 0;
        for (int trial = 0; trial < trials; ++trial) {
            log.cases.assign(6'000, log.cases[0]);
            double total = 0;
            for (LiveCase& one : log.cases) {
                one.probability = 0.1 + 0.8 * std::pow(uniform(random), 4);
                one.taken = one.action = one.probability > 12.0 / 92 ? 1 : 0;
                one.isAudited = uniform(random) < 0.1;
                const bool isEvent = uniform(random) < one.probability;
                one.outcome = static_cast<std::int8_t>(one.isAudited || one.action == 1 ? isEvent : -1);
                total += one.action == 1 ? (isEvent ? 0 : 12) : (isEvent ? 80 : 0);
            }
            Progress progress;
            const Monitoring result = monitor(log, plusDays(now(), 40), progress);
            QVERIFY(result.basis == Basis::Audit && std::isnan(result.whole.realizedCost()));
            const Interval interval = result.estimate.value().interval();
            covered += interval.low <= total / 6'000 && total / 6'000 <= interval.high ? 1 : 0;
        }
        qInfo("Covered %d of %d", covered, trials);
        QVERIFY(covered > 0.93 * trials && covered < 0.985 * trials);
    }

    void aGapInTheAuditSampleSpoilsIt() {
        Terms terms = signableTerms();
        terms.auditShare = 0.5;
        LiveLog log = Live(labCohort(), terms).log(40);
        std::ranges::find_if(log.cases, &LiveCase::isAudited)->outcome = -1;
        Progress progress;
        const Instant at = plusDays(now(), 40);
        const Monitoring result = monitor(log, at, progress);
        QVERIFY(!result.estimate && !result.calibration);
        QCOMPARE(kindsOf(result), "selective-labels");
        QCOMPARE(replay(log, log.contract, at, progress).difference.rows(), 0);
        QVERIFY_THROWS_EXCEPTION(Refusal, writeNextStudy(log, at, scratchPath("none.study.json"), progress));
    }

    void aCandidateIsReplayed() {
        const LiveLog log = Live(labCohort()).log(40);
        Terms terms = signableTerms();
        terms.costs.value().actions[1].price.ifNoEvent = 45;
        Progress progress;
        const Instant at = plusDays(now(), 40);
        // The 200 cases at 0.2 and 0.3 are cleared: 50 events at 80, for 150 reviews at 45.
        Shadow shadow = replay(log, contractOn(evidenceOf(labCohort()), terms), at, progress);
        QCOMPARE(shadow.changed, 200);
        QCOMPARE(shadow.difference.mean(), (4000.0 - 6750) / 900);

        terms = signableTerms();
        terms.capacity = {"manual-review", 50, 90};
        shadow = replay(log, contractOn(evidenceOf(labCohort()), terms), at, progress);
        QCOMPARE(shadow.changed, 300);
        QCOMPARE(shadow.difference.mean(), (9800.0 - 5120) / 900);
    }

    void matureOutcomesBecomeTheNextCohort() {
        const Live live(labCohort());
        Progress progress;
        const std::string path = scratchPath("next.study.json");
        writeNextStudy(live.log(40), plusDays(now(), 40), path, progress);
        const Study study = loadStudy(path);
        const Evidence evidence = evidenceOfFile(study.cohort.path, study.cohort.settings);
        QCOMPARE(evidence.id, evidenceOf(labCohort()).id);
        QCOMPARE(failedGates(price(evidence, study.terms, plusDays(now(), 40))), "");
        QVERIFY(study.terms.attest.empty());
        QVERIFY_THROWS_EXCEPTION(InputError, writeNextStudy(live.log(40), plusDays(now(), 40), path, progress));
    }
};

REGISTER_TEST(MonitorTest, QCoreApplication)
#include "test_monitor.moc"
