#include "base/format.h"
#include "cohort/column_choice.h"
#include "signing/export.h"
#include "study/recalibration.h"
#include "support/fixtures.h"
#include "support/registry.h"

#include <random>

using namespace calibrant;
using namespace calibrant::test;

namespace {

using Cells = std::vector<std::string>;
using CellsOfCase = std::function<Cells(const Case&, int index)>;

std::string tableOfCases(const std::string& header, const Cases& cases, const CellsOfCase& cellsOf) {
    std::string text = header + '\n';
    int index = 0;
    for (const Case& each : cases) {
        text += join(cellsOf(each, index++), ",") + '\n';
    }
    return text;
}

std::string bitCell(bool isSet) {
    return isSet ? "1" : "0";
}

std::string outcomeCell(const Case& each) {
    return bitCell(each.outcome == 1);
}

QString refusalOfText(const std::string& text, const ImportSettings& settings = {}) {
    return errorOf([&] { evidenceOfText(text, settings); });
}

ImportSettings settingsNaming(const std::string& score, const std::string& label) {
    ImportSettings settings;
    settings.score = score;
    settings.label = label;
    return settings;
}

/// 2,000 synthetic rows, of which `spoil` may change any.
QString refusalOfSpoilt(const std::function<void(Cells&, const Case&, int)>& spoil,
                        const ImportSettings& settings = {}) {
    return refusalOfText(tableOfCases("score,label", simulate({.rows = 2000}),
                                      [&](const Case& each, int index) {
                                          Cells cells{format::exact(each.score), outcomeCell(each)};
                                          spoil(cells, each, index);
                                          return cells;
                                      }),
                         settings);
}

CohortSource pointsWhereHighIsSafe(unsigned seed, double sign = -1) {
    ImportSettings settings;
    settings.scale = Scale::Raw;
    return {writeScratch(tableOfCases("score,label", simulate({.rows = 4000, .seed = seed}),
                                      [&](const Case& each, int /*index*/) {
                                          return Cells{format::exact(std::round(600 + sign * 40 * logit(each.score))),
                                                       outcomeCell(each)};
                                      })),
            settings};
}

} // namespace

class ColumnChoiceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aLabelThatIsTheScoreCutIsAskedAbout() {
        for (const double cut : {0.05, 0.5, 0.95}) {
            // Rounded after the cut, so that both classes have the score at it.
            const std::string text =
                tableOfCases("truth_value,label,score", simulate({}), [&](const Case& each, int /*index*/) {
                    return Cells{outcomeCell(each), each.score > cut ? "Yes" : "No", format::fixed(each.score, 2)};
                });
            VERIFY_CONTAINS(refusalOfText(text), "\"label\" is just \"score\" cut at a threshold");
            VERIFY_CONTAINS(refusalOfText(text, settingsNaming("score", "")), "may be \"truth_value\"");
            QCOMPARE(refusalOfText(text, settingsNaming("", "label")), "");
        }
        VERIFY_CONTAINS(refusalOfText("churn,Label,Score\n0,0,0.1\n1,0,0.4\n0,1,0.6\n1,1,0.9\n"), "\"churn\"");
    }

    void aClassIsNoScoreUnlessItIsNamed() {
        const std::string text = tableOfCases("y_true,y_pred", labCohort(), [](const Case& each, int /*index*/) {
            return Cells{outcomeCell(each), bitCell(each.score > 0.5)};
        });
        VERIFY_CONTAINS(refusalOfText(text), "\"y_pred\" holds only \"0\", \"1\"");
        // 10 + 20 + 30 + 40 + 50 events are missed, and 40 + 30 + 20 + 10 alarms are false.
        COMPARE_NEAR(evidenceOfText(text, settingsNaming("y_pred", "")).whole.metrics.brier.value, 250.0 / 900, 1e-12);
        VERIFY_CONTAINS(refusalOfText("y_true,y_pred\nTrue,False\nFalse,False\nTrue,True\n"), "predicted class");
        const std::string both = tableOfCases("y_true,y_pred,y_prob", labCohort(), [](const Case& each, int /*index*/) {
            return Cells{outcomeCell(each), bitCell(each.score > 0.5), format::exact(each.score)};
        });
        QCOMPARE(evidenceOfText(both).id, evidenceOf(labCohort()).id);
    }

    void confidenceInThePredictedClassIsNoRisk() {
        for (const char* header : {"default,Label,Score", "actual,predicted,prediction", "y,answer,probability",
                                   "gone,Label,Score", "default,prediction_label,prediction_score"}) {
            for (const double mean : {0.0, -3.5}) {
                const std::string text =
                    tableOfCases(header, simulate({.mean = mean}), [](const Case& each, int /*index*/) {
                        return Cells{outcomeCell(each), bitCell(each.score > 0.5),
                                     format::exact(std::max(each.score, 1 - each.score))};
                    });
                VERIFY_CONTAINS(refusalOfText(text), "confidence in the predicted class");
            }
        }
    }

    void confidenceIsNoticedWithoutThePredictedClass() {
        VERIFY_CONTAINS(refusalOfSpoilt([](Cells& cells, const Case& each, int) {
                            cells[0] = format::exact(std::max(each.score, 1 - each.score));
                        }),
                        "confidence in the predicted class");
    }

    void aStoredFitCohortIsStillFoundByItsNames() {
        const std::string text =
            tableOfCases("score,label,fraud,sample_weight", simulate({.seed = 2}), [](const Case& each, int /*index*/) {
                return Cells{format::exact(each.score), outcomeCell(each), outcomeCell(each), "2"};
            });
        Progress progress;
        const CohortPtr cohort = evidenceOf(labCohort()).source;
        CalibratorPlan plan{Method::Platt, CohortSource{writeScratch(text), {}}};
        QCOMPARE(measure(cohort, plan, progress).calibrator.value().fitRows, 5000.0);
        plan.fit.value().settings.isNew = true;
        VERIFY_CONTAINS(errorOf([&] { measure(cohort, plan, progress); }), "--weight none");
    }

    void ordinaryFilesAreNotAskedAbout() {
        const Cases all = simulate({.rows = 30'000});
        Cases flagged = all;
        std::erase_if(flagged, [](const Case& each) { return each.score < 0.5; });
        Cases byOutcome = all;
        std::ranges::sort(byOutcome, {}, &Case::outcome);
        const Cases zerosFirst = repeated(0, 60'000, 0) + all;
        for (const Cases& cases :
             {flagged, byOutcome, zerosFirst, Cases{{0.1, 0}, {0.3, 0}, {0.6, 1}, {0.9, 1}}, Cases{{0, 0}, {1, 1}}}) {
            std::mt19937 random(7);
            const std::string text = tableOfCases(
                "score,label,is_new,is_large,predicted,weight_kg,weight", cases, [&](const Case& each, int /*index*/) {
                    return Cells{format::exact(each.score),
                                 outcomeCell(each),
                                 bitCell(random() % 10 == 0),
                                 bitCell(std::bernoulli_distribution(each.score)(random)),
                                 bitCell(each.score > 0.7),
                                 "80",
                                 "1"};
                });
            QCOMPARE(evidenceOfText(text).id, evidenceOf(cases).id);
        }
    }

    void aWeightIsAskedAboutUnlessItWasSettled() {
        const std::string text =
            tableOfCases("score,label,Sample Weight", simulate({.rows = 30'000}), [](const Case& each, int index) {
                return Cells{format::exact(each.score), outcomeCell(each), index == 29'000 ? "50" : "1"};
            });
        VERIFY_CONTAINS(refusalOfText(text), "--weight none");
        ImportSettings settings = settingsNaming("score", "label");
        const Evidence stored = evidenceOfText(text, settings);
        settings.asksAboutWeight = true;
        VERIFY_CONTAINS(refusalOfText(text, settings), "\"Sample Weight\"");
        settings.weight = kNoWeight;
        const Evidence answered = evidenceOfText(text, settings);
        QCOMPARE(answered.id, stored.id);
        QVERIFY(answered.cohort->source.settings == stored.cohort->source.settings);
        QCOMPARE(answered.cohort->source.settings.weight, "");
    }

    void reversedScoresAreTheCohortsScores() {
        ImportSettings settings;
        settings.reverse = true;
        QCOMPARE(evidenceOfText("score,label\n0.9,0\n0.3,1\n", settings).id, evidenceOf({{0.1, 0}, {0.7, 1}}).id);
        settings.scale = Scale::Percent;
        QCOMPARE(evidenceOfText("score,label\n90,0\n30,1\n", settings).id, evidenceOf({{0.1, 0}, {0.7, 1}}).id);
        settings.scale = Scale::Raw;
        QCOMPARE(evidenceOfText("score,label\n600,0\n", settings).whole.tally.score(0), -600.0);
    }

    void noCalibratorIsFittedToScoresThatRunTheOtherWay() {
        Progress progress;
        const auto cohortOf = [&](const CohortSource& source) {
            return std::make_shared<const Cohort>(readCohort(source, progress));
        };
        const auto refusal = [&](const CohortSource& source, const CalibratorPlan& plan) {
            return errorOf([&] { measure(cohortOf(source), plan, progress); });
        };
        CohortSource points = pointsWhereHighIsSafe(1);
        CohortSource rising = pointsWhereHighIsSafe(2, 1);
        for (const Method method : {Method::Platt, Method::Temperature, Method::Beta, Method::Isotonic}) {
            VERIFY_CONTAINS(refusal(points, {method}), "Give --reverse");
        }
        VERIFY_CONTAINS(refusal(points, {Method::Platt, rising}), "run the other way");
        VERIFY_CONTAINS(refusal(rising, {Method::Platt, points}), "run the other way");
        VERIFY_CONTAINS(errorOf([&] { tryCalibrators(cohortOf(points), {}, progress); }), "--reverse");
        points.settings.reverse = rising.settings.reverse = true;
        VERIFY_CONTAINS(refusal(rising, {Method::Platt}), "Leave out --reverse");
        const CalibratorPlan plan{Method::Platt, pointsWhereHighIsSafe(3)};
        COMPARE_NEAR(measure(cohortOf(points), plan, progress).whole.metrics.slope.value, 1, 0.15);
    }

    void aModelNoBetterThanChanceIsNotCalledReversed() {
        Progress progress;
        for (unsigned seed = 1; seed <= 20; ++seed) {
            Cases cases = simulate({.rows = 400, .seed = seed});
            std::mt19937 random(seed);
            std::ranges::for_each(cases, [&](Case& each) { each.outcome = static_cast<int>(random() % 2); });
            QCOMPARE(errorOf([&] { measure(evidenceOf(cases).source, CalibratorPlan{}, progress); }), "");
        }
    }

    void skippingIsOfferedOnlyForAFewRowsLikeTheRest() {
        const auto namesInstead = [](const QString& message, const char* cause) {
            return message.contains(cause) && !message.contains("--skip-invalid");
        };
        const auto rescaled = [](const std::function<double(double)>& map) {
            return refusalOfSpoilt(
                [&](Cells& cells, const Case& each, int) { cells[0] = format::exact(map(each.score)); });
        };
        QVERIFY(namesInstead(rescaled([](double p) { return 100 * p; }), "--scale percent"));
        QVERIFY(namesInstead(rescaled([](double p) { return 1.1 * p; }), "--scale percent"));
        QVERIFY(namesInstead(rescaled([](double p) { return logit(p); }), "--scale logit"));
        QVERIFY(namesInstead(rescaled([](double p) { return 850 - 500 * p; }), "--scale raw, with --reverse"));
        const auto withCell = [](std::size_t column, const char* text,
                                 const std::function<bool(const Case&, int)>& where) {
            return refusalOfSpoilt([&](Cells& cells, const Case& each, int index) {
                cells[column] = where(each, index) ? text : cells[column];
            });
        };
        const auto oneIn = [](int step) { return [step](const Case&, int index) { return index % step == 0; }; };
        QVERIFY(namesInstead(withCell(1, "2", oneIn(100)), "more than two classes"));
        QVERIFY(namesInstead(withCell(1, "", oneIn(10)), "10.0% of the cases"));
        QVERIFY(
            namesInstead(withCell(0, "NA", [](const Case& each, int i) { return each.outcome == 1 && i % 20 == 0; }),
                         "follow the outcome"));
        QVERIFY(namesInstead(withCell(1, "pending", [](const Case& each, int) { return each.score > 0.85; }),
                             "follow the score"));
        QVERIFY(namesInstead(withCell(1, "", [](const Case& each, int) { return within(each.score, 0.3, 0.315); }),
                             "follow the score"));
        for (const QString& message : {withCell(1, "pending", oneIn(50)), withCell(0, "", oneIn(50)),
                                       withCell(0, "-999", oneIn(100)), withCell(0, "1.2", oneIn(2000))}) {
            VERIFY_CONTAINS(message, "--skip-invalid");
        }
    }

    void rowsThatDoNotFitTheHeaderAreTheCause() {
        ImportSettings settings;
        settings.positive = "b";
        const std::string text = "score,label\n0.1,a,x\n0.9,b,y\n";
        VERIFY_CONTAINS(refusalOfText(text, settings), "3 fields where the header has 2");
        QVERIFY(!refusalOfText(text, settings).contains("does not occur"));
        VERIFY_CONTAINS(refusalOfText(text + "0.2,a\n", settings), "3 fields where the header has 2");
    }

    void serialDatesAreNamed() {
        const std::string serials = "score,label,day\n0.1,0,46023\n0.9,1,46024.5\n";
        ImportSettings settings;
        settings.time = "day";
        VERIFY_CONTAINS(refusalOfText(serials, settings), "saved again as dates");
        QVERIFY(!refusalOfText(serials, settings).contains("--scale"));
        settings.time.clear();
        settings.isNew = true;
        for (const std::string comparison : {">=", "=", "!="}) {
            settings.where = {"day" + comparison + "2026-01-01"};
            VERIFY_CONTAINS(refusalOfText(serials, settings), "serial date");
            settings.where = {"day" + comparison + "46023"};
            QCOMPARE(refusalOfText(serials, settings), "");
            VERIFY_CONTAINS(refusalOfText("score,label,day\n0.1,0,2026-01-01\n", settings), "serial date");
        }
        settings.isNew = false;
        settings.where = {"day!=2026-01-01"};
        QCOMPARE(evidenceOfText(serials, settings).cohort->doubts.size(), 1);
    }

    void groupsThatDifferInCaseAreRefusedWhenNewAndStatedWhenStored() {
        const std::string text = "score,label,region\n0.1,0,Süd\n0.9,1,SÜD\n0.5,1,north\n";
        ImportSettings settings;
        settings.by = "region";
        const Evidence stored = evidenceOfText(text, settings);
        QCOMPARE(stored.groups.size(), 3);
        VERIFY_CONTAINS(stored.cohort->doubts.at(0).c_str(), "\"Süd\" and \"SÜD\"");
        settings.isNew = true;
        VERIFY_CONTAINS(refusalOfText(text, settings), "differ only in letter case");
    }

    void aRepeatIsNamedButNotInAContract() {
        ImportSettings settings;
        settings.id = {"shop", "order"};
        const Evidence evidence = evidenceOfText(
            "shop,order,score,label\nx,1,0.1,0\nx,77,0.2,0\ny,1,0.3,1\ny,1,0.1,1\nx,77,0.4,0\n", settings);
        const auto findingIn = [](const Qualification& qualification) {
            return QString::fromStdString(
                std::ranges::find(qualification.failures, Gate::Unique, &Failure::gate)->finding);
        };
        const Analysis analysis = price(evidence, termsWithCosts(1, 1), now());
        VERIFY_CONTAINS(findingIn(analysis.qualification),
                        "columns \"shop\", \"order\", \"x\", \"77\" is on lines 3, 6.");
        QVERIFY(!findingIn(qualify(contractOf(evidence, price(evidence, termsWithCosts(1, 1), now())).value().report,
                                   analysis.terms, now()))
                     .contains("77"));
    }
};

REGISTER_TEST(ColumnChoiceTest, QCoreApplication)
#include "test_column_choice.moc"
