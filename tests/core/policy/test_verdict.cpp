#include "insight/advice.h"
#include "insight/calibrator_choice.h"
#include "insight/group_findings.h"
#include "insight/remedies.h"
#include "policy/calibration_line.h"
#include "study/bin_edits.h"
#include "support/fixtures.h"
#include "support/known_risks.h"
#include "support/registry.h"

using namespace calibrant;
using namespace calibrant::test;

namespace {

QString statusesOf(const Analysis& analysis) {
    QStringList names;
    for (const Bin& bin : analysis.report.bins) {
        names << QString::fromStdString(kBinStatusNames(bin.status));
    }
    return names.join(' ');
}

std::string verdictOf(const Analysis& analysis) {
    return kVerdictNames(analysis.qualification.verdict());
}

} // namespace

class VerdictTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aBinSaysOnlyWhatItKnows() {
        // 17 events where 3.1 are expected and 4.6 allowed: 17·ln(17/4.63) − 12.4 = 9.7, over ln(20·5) = 4.6. 40 rows
        // at 0.005 expect 0.2 events. 0.58 in 50 rows is 0.03 past the allowed 0.55, a ninth of a standard error's
        // square.
        const Cases cases = repeated(0.0004, 7'727, 17) + repeated(0.005, 40, 0) + repeated(0.3, 3'000, 900) +
                            repeated(0.5, 50, 29) + repeated(0.7, 29, 20);
        const Analysis analysis = price(evidenceOf(cases), withBins({}, "0,0.001,0.01,0.4,0.6,0.8,1"), now());
        QCOMPARE(statusesOf(analysis), "miscalibrated weak ok inconclusive thin empty");
        QCOMPARE(verdictOf(analysis), "wrong");
        VERIFY_CONTAINS(
            analysis.qualification.failures[0].finding.c_str(),
            "[0, 0.001) the model predicts 0.040% but 0.22% were events. The odds are understated 5.51 times");
    }

    void oneEventAgainstAForecastOfZeroIsNoFinding() {
        const auto statusWith = [](int events) {
            return statusesOf(price(evidenceOf(repeated(0, 1'000, events) + repeated(0.5, 1'000, 500)),
                                    withBins({}, "0,0.1,1"), now()));
        };
        QCOMPARE(statusWith(1), "weak ok");
        QCOMPARE(statusWith(8), "miscalibrated ok");
    }

    void noChoiceOfBinsHidesAnError() {
        const Evidence evidence = evidenceOf(simulate({.rows = 3'000, .mean = 0, .deviation = 1, .slope = 1 / 0.6}));
        const Analysis analysis = price(evidence, withBins(termsWithCosts(12, 80), "0,1"), now());
        QCOMPARE(statusesOf(analysis), "ok");
        QVERIFY(analysis.qualification.hasFailed(Gate::Bias));
        VERIFY_CONTAINS(analysis.qualification.failures[0].finding.c_str(), "more than the best threshold would");
        QVERIFY(adviceOn(analysis).kind == Advice::Kind::Recalibrate);
    }

    void theLineFindsAnErrorThatNoOneBandShows() {
        // Each band has 1.8 times the events predicted: 54 against 45 allowed is a surprise of under 1.
        const Cases cases = repeated(0.0005, 60'000, 54) + repeated(0.002, 15'000, 54) + repeated(0.005, 6'000, 54) +
                            repeated(0.02, 1'500, 54);
        const Analysis analysis = price(evidenceOf(cases), withBins({}, "0,0.001,0.003,0.01,0.1"), now());
        QCOMPARE(statusesOf(analysis), "weak weak weak weak");
        const LineError error = errorOfLine(analysis.report, analysis.terms->gates).value();
        COMPARE_NEAR(error.fitted / error.predicted, 1.8, 0.02);
        QCOMPARE(verdictOf(analysis), "wrong");
    }

    void oneRemedyMendsEveryBinAndKeepsTheOtherEdges() {
        const Evidence evidence =
            evidenceOf(repeated(0.05, 4'000, 200) + repeated(0.15, 1'000, 150) + repeated(0.25, 400, 100) +
                       repeated(0.35, 40, 18) + repeated(0.45, 11, 5) + repeated(0.75, 4, 3));
        const Study study{{}, termsWithCosts(12, 80)};
        const Analysis before = price(evidence, study.terms, now());
        QCOMPARE(verdictOf(before), "unproven");
        for (const Failure& failure : before.qualification.failures) {
            const Remedy remedy = remediesFor(failure, study, before, now()).at(0);
            QCOMPARE(remedy.label, "Mend the bins");
            const Analysis after = price(evidence, remedy.study.terms, now());
            QCOMPARE(remedy.study.terms.bins.text(), "0,0.1,0.2,0.5,0.6,0.7,0.8,0.9,1");
            QCOMPARE(statusesOf(after), "ok ok ok held held held held held");
            QCOMPARE(verdictOf(after), "qualified");
        }
    }

    void aRangeWithNoRowsSurvivesAnyMerge() {
        const Evidence evidence = evidenceOf(repeated(0.15, 400, 60) + repeated(0.55, 5, 3) + repeated(0.95, 400, 380));
        std::mt19937_64 random(1);
        for (int trial = 0; trial < 100; ++trial) {
            Terms terms = withBins({}, "uniform:10");
            for (int merge = 0; merge < 40; ++merge) {
                const Analysis analysis = price(evidence, terms, now());
                const std::size_t bins = analysis.terms->binCount();
                for (const double score : {0.05, 0.25, 0.35, 0.45, 0.65, 0.75, 0.85}) {
                    const BinStatus status = analysis.report.bins.at(Decider(*analysis.terms).binOf(score)).status;
                    QVERIFY(status == BinStatus::Held || status == BinStatus::Empty);
                }
                if (bins > 1) {
                    terms = merge == 20
                                ? withBinsMended(terms, analysis.terms, analysis.report)
                                : withBinsMerged(terms, analysis.terms, random() % (bins - 1), evidence.whole.tally);
                }
            }
        }
    }

    void eachGradeGetsABin() {
        Cases cases;
        for (const double score : {0.0003, 0.001, 0.003, 0.01, 0.03, 0.08, 0.2}) {
            cases = cases + repeated(score, score < 0.01 ? 5'000 : 100, 1);
        }
        std::vector<double> scores;
        for (const Bin& bin : price(evidenceOf(cases), withBins({}, "auto"), now()).report.bins) {
            scores.push_back(bin.sums.rows > 0 ? std::round(1e4 * bin.sums.meanScore()) : -1);
        }
        QCOMPARE(scores, (std::vector<double>{3, 10, 30, 100, 300, 800, -1, 2000, -1}));
    }

    void aGroupIsWrongOnlyBeyondChance() {
        const KnownRisks right = KnownRisks::of(-2, 1.4, [](double /*logOdds*/) { return 0; });
        const KnownRisks low = KnownRisks::of(-2, 1.4, [](double /*logOdds*/) { return 1.2; });
        std::mt19937_64 random(3);
        const auto titlesOf = [&](const std::vector<KnownRisks>& models, int rows) {
            const Evidence evidence = drawCohort(models, rows, Sampling::All, random).evidence;
            std::map<std::string, int> titles;
            forEachGroupFinding(evidence, evidence.groups, price(evidence, termsWithCosts(12, 80), now()),
                                [&](const GroupFinding& group) { ++titles[titleOf(group)]; });
            return titles;
        };
        const auto small = titlesOf(std::vector(500, right), 40);
        QVERIFY(!small.contains("Wrong") && small.at("Too small to tell") > 400);
        QCOMPARE(titlesOf({right, right, right, low}, 2'000), (std::map<std::string, int>{{"Fine", 3}, {"Wrong", 1}}));
    }

    void groupsThatShareAnErrorTooSmallForEachAreWrongTogether() {
        // Each group has 30 events where 15 are predicted, and 22 are allowed.
        std::string text = "score,cases,events,shop\n0.5,1000,0,closed\n";
        Terms terms = withBins(termsWithCosts(12, 80), "0,0.1,1", {1});
        terms.groups = {"shop", {}};
        for (int shop = 0; shop < 30; ++shop) {
            text += "0.01,1500,30,s" + std::to_string(shop) + '\n';
            terms.groups->members['s' + std::to_string(shop)] = {};
        }
        ImportSettings settings;
        std::tie(settings.count, settings.events, settings.by) = std::tuple("cases", "events", "shop");
        const Analysis analysis = price(evidenceOfText(text, settings), terms, now());
        QCOMPARE(analysis.report.members[0].bins[0].status, BinStatus::Weak);
        QCOMPARE(statusesOf(analysis) + ' ' + verdictOf(analysis).c_str(), "miscalibrated held wrong");
        QCOMPARE(analysis.report.bins[1].sums.rows, 0.0);
    }

    void noCalibratorIsCertainAndTheAdviceRepeatsItsVerdict() {
        // As from a forest, whose trees often agree.
        const Cases cases = simulate({.rows = 20'000, .slope = 1.6}) + repeated(0, 1'000, 1) + repeated(1, 400, 396);
        const Evidence evidence = evidenceOf(cases);
        Progress progress;
        const std::vector<Candidate> candidates = tryCalibrators(evidence.source, {}, progress);
        for (const Candidate& candidate : std::span(candidates).subspan(1)) {
            QVERIFY(candidate.evidence->probabilityOf(0) > 0 && candidate.evidence->probabilityOf(1) < 1);
            QVERIFY(std::isfinite(candidate.evidence->whole.metrics.logLoss.value));
        }
        const Terms terms = withBins(termsWithCosts(12, 80), "auto");
        const std::vector<Analysis> analyses = priceCandidates(candidates, terms, now());
        const CalibratorChoice choice = chooseCalibrator(candidates, analyses, price(evidence, terms, now()), false);
        QVERIFY(choice.candidate > 0);
        VERIFY_CONTAINS(choice.reason.c_str(), ("the evidence is " + verdictOf(analyses[choice.candidate])).c_str());
    }
};

REGISTER_TEST(VerdictTest, QCoreApplication)
#include "test_verdict.moc"
