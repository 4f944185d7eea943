#include "base/format.h"
#include "cohort/read_cohort.h"
#include "contract/summary.h"
#include "insight/comparison.h"
#include "policy/private_filters.h"
#include "signing/versions.h"
#include "study/recalibration.h"
#include "support/registry.h"
#include "support/signing.h"

using namespace calibrant;
using namespace calibrant::test;

namespace {

EvidencePtr calibrated(const std::string& path, const ImportSettings& settings, std::optional<CalibratorPlan> plan) {
    Progress progress;
    return std::make_shared<Evidence>(
        measure(std::make_shared<Cohort>(readCohort({path, settings}, progress, {.hashed = true})), plan, progress));
}

QString allOf(const std::vector<SummaryLine>& lines) {
    QString text;
    for (const SummaryLine& line : lines) {
        text += QString::fromStdString(line.heading + ": " + line.text + '\n');
    }
    return text;
}

} // namespace

class WhatIsStatedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aPairedComparisonIsOfTheSameRows() {
        // The rival is the same model, so on the same rows it differs from the scores before the calibrator in nothing.
        std::string text = "score,rival,label\n";
        int line = 0;
        for (const Case& each : simulate({.rows = 3000})) {
            const std::string score = format::exact(each.score);
            text += score + ',' + (++line % 100 == 0 ? "" : score) + ',' + std::to_string(each.outcome) + '\n';
        }
        const std::string path = writeScratch(text);
        ImportSettings own;
        own.score = "score";
        own.skipInvalid = true;
        ImportSettings rival = own;
        rival.score = "rival";
        Progress progress;
        const auto compared = [&](std::optional<CalibratorPlan> plan) {
            const EvidencePtr current = calibrated(path, own, plan);
            return compare(current, price(*current, {}, now()).terms, calibrated(path, rival, {}), now(), progress);
        };
        const ModelComparison plain = compared({});
        QCOMPARE(plain.own.analysis.report.all.rows, 2970.0);
        QCOMPARE(plain.differences[0].current, plain.differences[0].other);

        const ModelComparison halved = compared(CalibratorPlan{});
        QVERIFY(halved.isPaired);
        COMPARE_NEAR(halved.other.analysis.report.all.rows, 1485, 90);
        QCOMPARE(halved.own.analysis.report.all.rows, halved.other.analysis.report.all.rows);
        // Platt keeps the order.
        QCOMPARE(halved.differences[2].current, halved.differences[2].other);
    }

    void rawScoresAreComparedThroughTheSamePlan() {
        // The rival's points are twice the model's, which Platt undoes.
        std::string text = "id,points,rival,label\n";
        for (const Case& each : simulate({.rows = 3000})) {
            const double points = std::round(100 * logit(each.score));
            text += join({std::to_string(text.size()), format::exact(points), format::exact(2 * points),
                          std::to_string(each.outcome)},
                         ",") +
                    '\n';
        }
        const std::string path = writeScratch(text);
        ImportSettings settings;
        settings.scale = Scale::Raw;
        settings.score = "points";
        const EvidencePtr current = calibrated(path, settings, CalibratorPlan{});
        settings.score = "rival";
        Progress progress;
        const auto rival = std::make_shared<Evidence>(
            measureForComparison(calibrated(path, settings, {})->source, *current, CalibratorPlan{}, progress));
        const ModelComparison comparison = compare(current, price(*current, {}, now()).terms, rival, now(), progress);
        QVERIFY(comparison.isPaired);
        COMPARE_NEAR(comparison.differences[0].other, comparison.differences[0].current, 1e-6);
    }

    void slotsThatOneScoreSharesAreStatedAsSuch() {
        // Review saves most at 0.3, where it saves 20 × 0.3 - 2 against allow and 7 × 0.7 - 2 against block.
        Terms terms = signableTerms();
        terms.costs.value().actions = {{"allow", {20, 0}}, {"review", {2, 2}}, {"block", {0, 7}}};
        terms.capacity = {"review", 5, 90};
        const Analysis analysis = price(evidenceOf(labCohort()), terms, now());
        VERIFY_CONTAINS(
            QString::fromStdString(describeRule(policyOf(analysis), analysis.report)),
            "block when the probability is above 0.3, otherwise review when the probability is at least 0.3,");
    }

    void calibratorsAreJudgedOnTheSameBins() {
        Progress progress;
        const auto candidates =
            tryCalibrators(evidenceOf(simulate({.rows = 20'000, .slope = 1.6})).source, {}, progress);
        for (const char* scheme : {"auto", "quantile:7", "0,0.3,1"}) {
            const std::vector<Analysis> analyses = priceCandidates(candidates, withBins({}, scheme), now());
            QVERIFY(analyses[0].terms->binCount() > 2);
            for (const Analysis& analysis : analyses) {
                QCOMPARE(analysis.terms->edges, analyses[0].terms->edges);
            }
        }
    }

    void aGateWithNothingToJudgeIsNotPassed() {
        const Qualification thin = price(evidenceOf(labPolicyCohort()), {}, now()).qualification;
        QVERIFY(thin.isUnchecked(Gate::Gap) && thin.isUnchecked(Gate::Bias));
        QVERIFY(price(evidenceOf(labCohort() + repeated(0.05, 3, 3)), {}, now()).qualification.isUnchecked(Gate::Gap));
        QVERIFY(!price(evidenceOf(labCohort()), signableTerms(), now()).qualification.isUnchecked(Gate::Gap));
    }

    void aHorizonThatIsNotStatedIsNotZero() {
        const Evidence evidence = evidenceOf(labCohort());
        const QString text =
            allOf(summarize(contractOf(evidence, price(evidence, termsWithCosts(12, 80), now())).value()));
        VERIFY_CONTAINS(text, "Days until the outcome is known: not stated");
        QVERIFY(!text.contains("0 days"));
    }

    void aCalibratorHoldsNoRowsScore() {
        const Cases cases = simulate({.rows = 4000});
        ImportSettings settings;
        settings.scale = Scale::Raw;
        for (const Method method : {Method::Isotonic, Method::Platt}) {
            const Calibrator calibrator =
                calibrated(writeScratch(csvOf(cases)), settings, CalibratorPlan{method})->calibrator.value();
            std::vector<double> held = calibrator.map.scores;
            held.insert(held.end(), {calibrator.map.centre, calibrator.seen.low, calibrator.seen.high});
            QVERIFY(method == Method::Platt || held.size() > 20);
            QCOMPARE(std::ranges::count_if(cases,
                                           [&](const Case& each) { return std::ranges::count(held, each.score) > 0; }),
                     0);
        }
    }

    void filtersThatNameSomeoneAreToldFromTheRest() {
        ImportSettings settings;
        settings.id = {"Case Ref"};
        settings.entity = "holder";
        for (const char* filter : {"case_ref != 7", "HOLDER=ann", "email != x", "Customer ID<>12",
                                   "contact != a@example.org", "'user' = 5", "Kundennummer != K-204817"}) {
            QVERIFY2(isPrivateFilter(filter, settings), filter);
        }
        for (const char* filter : {"split=test", "date >= 2027-01-01", "model_id = 7", "card_type = debit", "paid != 0",
                                   "month != 202601", "income != -99999"}) {
            QVERIFY2(!isPrivateFilter(filter, settings), filter);
        }
        QCOMPARE(withValueWithheld("email!=a@example.org"), "email != (withheld)");
    }

    void aSealedFilterOpensOnlyToItsCohort() {
        const Cases cases = labCohort() + repeated(0.5, 1, 1);
        ImportSettings settings;
        settings.where = {"id != c900", "score > 0"};
        const Evidence evidence = evidenceOfText(csvOf(cases), settings);
        Progress progress;
        const Contract contract = withFiltersSealed(contractOn(evidence), evidence, progress);
        QVERIFY(!QString::fromStdString(contract.payload()).contains("c900"));
        VERIFY_CONTAINS(allOf(summarize(contract)), "Only rows where id != (withheld) and score > 0.");

        const auto isBorneOutBy = [&](const std::string& table) {
            Verification verification = verify(textOf(contract), trustIn("owner"), now());
            verifyEvidence(verification, writeScratch(table, "other.csv"), progress);
            return verification.valid();
        };
        QStringList lines = QString::fromStdString(csvOf(cases)).trimmed().split('\n');
        std::reverse(lines.begin() + 1, lines.end());
        QVERIFY(isBorneOutBy(lines.join('\n').replace(',', ';').toStdString()));
        QVERIFY(isBorneOutBy(csvOf(labCohort())));
        QVERIFY(!isBorneOutBy(csvOf(labCohort() + repeated(0.5, 1, 0))));
    }

    void aContractThatIsTooLargeSaysWhatToCut() {
        Terms terms = signableTerms();
        terms.notes.assign(kMaxJsonBytes * 4 / 5, 'x');
        VERIFY_CONTAINS(errorOf([&] {
                            writeContract(contractOn(evidenceOf(labCohort()), terms), keyOf("owner"),
                                          scratchPath("large.json"));
                        }),
                        "at most 16 MiB. Shorten its notes");
    }
};

REGISTER_TEST(WhatIsStatedTest, QCoreApplication)
#include "test_what_is_stated.moc"
