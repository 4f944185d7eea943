#include "base/csv_writer.h"
#include "batch/decide.h"
#include "calibrant/serving.h"
#include "cohort/case_ids.h"
#include "monitor/next_study.h"
#include "support/json.h"
#include "support/registry.h"
#include "support/signing.h"

using namespace calibrant;
using namespace calibrant::test;

namespace {

/// The lab contract, as if its cohort had been read another way.
Contract labSignedAs(const std::function<void(ImportSettings&)>& change) {
    static const Contract lab = contractOn(evidenceOf(labCohort()));
    Contract contract = lab;
    change(contract.settings);
    return contract;
}

Contract labAsUsual() {
    return labSignedAs([](ImportSettings& /*settings*/) {});
}

/// One field of each record, joined by spaces.
QString fieldOfRecords(const Contract& contract, std::string_view table, const char* field) {
    QStringList values;
    const std::string records = decisionsOn(serverOf(contract), table);
    for (const std::string_view line : split(trimmed(records), '\n')) {
        const Json value = parseJson(line)[field];
        values << QString::fromStdString(value.is_string() ? value.get<std::string>() : value.dump());
    }
    return values.join(' ');
}

std::string scoreTableOf(const std::vector<double>& scores) {
    std::string table = "id,score\n";
    for (std::size_t i = 0; i < scores.size(); ++i) {
        table += std::to_string(i) + ',' + std::to_string(scores[i]) + '\n';
    }
    return table;
}

LiveLog joinedAsSigned(const Contract& contract, const std::string& decisions, const std::string& outcomes,
                       LiveFiles files = {}) {
    files.decisions.path = writeScratch(decisions, "log");
    files.outcomes.path = writeScratch(outcomes, "outcomes.csv");
    Progress progress;
    return readLiveLog(verify(textOf(contract), trustIn("owner"), now()), files, progress);
}

/// 1, 0 or ? for each case.
QString outcomesIn(const LiveLog& log) {
    QString outcomes;
    std::ranges::for_each(log.cases, [&](const LiveCase& one) { outcomes += "?01"[one.outcome + 1]; });
    return outcomes;
}

QString outcomesOfThree(const Contract& contract, const std::string& outcomes, const LiveFiles& files = {}) {
    return outcomesIn(
        joinedAsSigned(contract, decisionsOn(serverOf(contract), "id,score\na,0.5\nb,0.5\nc,0.5\n"), outcomes, files));
}

Contract labWithLabels(const std::string& positive, const std::string& negative) {
    return labSignedAs([&](ImportSettings& settings) {
        settings.positive = positive;
        settings.negative = negative;
    });
}

} // namespace

class AsSignedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theSignedColumnsComeBeforeTheUsualOnes() {
        const Contract contract = labSignedAs([](ImportSettings& settings) {
            settings.score = "S 2";
            settings.id = {"account", "month"};
        });
        const char* both = "id,score,s_2,month,account\nx,0.11,0.9,3,a|b\n";
        QCOMPARE(fieldOfRecords(contract, both, "score"), "0.9");
        QCOMPARE(fieldOfRecords(contract, both, "id"), "a\\|b|3");
        QCOMPARE(fieldOfRecords(contract, "id,score,month\nx,0.11,3\n", "id"), "x");
        VERIFY_CONTAINS(errorOf([&] { fieldOfRecords(contract, "id,y_pred\nx,1\n", "id"); }), "nor \"S 2\"");
    }

    void anUntrustedContractIsTheCauseOfAMissingColumn() {
        const Contract contract = labSignedAs([](ImportSettings& settings) { settings.score = "s2"; });
        const Server server(verify(textOf(contract), trustIn("stranger"), now()), scopeFileText(contract));
        QVERIFY_THROWS_EXCEPTION(Refusal, decisionsOn(server, "id,s2\na,0.5\n"));
    }

    void aKeyCanBeTakenApartAgain() {
        const std::vector<std::string> parts{"a|", "\\", "", "|b\\|"};
        std::string buffer;
        QCOMPARE(partsOfCaseId(caseIdOf(std::vector<std::string_view>(parts.begin(), parts.end()), buffer)), parts);
    }

    void theWholeColumnSettlesItsDecimalMark() {
        const Contract contract = labSignedAs([](ImportSettings& settings) { settings.scale = Scale::Percent; });
        const std::string doubtful = "id;score\n" + QByteArray("a;12,500\n").repeated(40'000).toStdString();
        Progress progress;
        const auto decidedIn = [&](const std::string& table) {
            return decide(
                       serverOf(contract), {.table = {writeScratch(table)}}, [](std::string_view) {}, progress)
                .decided;
        };
        QCOMPARE(decidedIn(doubtful), 0);
        QCOMPARE(decidedIn(doubtful + "b;50,5\n"), 40'001);
        QCOMPARE(fieldOfRecords(contract, "id;score\na;12,500\nb;50,5\n", "probability"), "0.125 0.505");
        QCOMPARE(fieldOfRecords(contract, "id;score\na;12.500\nb;50,5\nc;50.5\n", "score"), "null 50.5 50.5");
    }

    void theSignedEncodingIsForTextThatIsNotUtf8() {
        const Contract contract = labSignedAs([](ImportSettings& settings) { settings.encoding = "windows-1252"; });
        QCOMPARE(fieldOfRecords(contract, "id,score\nZo\xeb,0.5\n", "id"), "Zoë");
        const std::string log = decisionsOn(serverOf(contract), "id,score\nZoë,0.5\n");
        QCOMPARE(outcomesIn(joinedAsSigned(contract, log, "id,label\nZo\xeb,1\n")), "1");
    }

    void aReversedScoreIsLoggedAsSent() {
        const Contract contract = labSignedAs([](ImportSettings& settings) {
            settings.scale = Scale::Percent;
            settings.reverse = true;
        });
        QCOMPARE(fieldOfRecords(contract, "id,score\na,90\nb,30\nc,101\n", "probability"), "0.1 0.7 null");
        QCOMPARE(fieldOfRecords(contract, "id,score\na,90\nb,30\n", "score"), "90 30");
    }

    void aBatchOnTheWrongScaleIsHeldInAnyOrderAndThroughEitherDoor() {
        const Contract contract = labAsUsual();
        const auto policy =
            serving::Policy::verify(textOf(contract), keyOf("owner").publicKey().pem(), scopeFileText(contract));
        const auto decidedOf = [&](int sound, int strays, double step) {
            std::vector<double> scores(sound, 0.5);
            for (int i = 0; i < strays; ++i) {
                scores.push_back(2 + i * step);
            }
            std::vector<serving::Case> cases;
            std::ranges::transform(scores, std::back_inserter(cases),
                                   [](double score) { return serving::Case{"", score}; });
            std::set<std::ptrdiff_t> counts{
                std::ranges::count(policy.decideBatch(cases), false, &serving::Decision::isHeld)};
            for (int order = 0; order < 2; ++order) {
                counts.insert(QByteArray::fromStdString(decisionsOn(serverOf(contract), scoreTableOf(scores)))
                                  .count(R"("action":"manual-review")"));
                std::ranges::reverse(scores);
            }
            return counts.size() == 1 ? *counts.begin() : -1;
        };
        QCOMPARE(decidedOf(30'000, 31'000, 0), 0);
        QCOMPARE(decidedOf(900, 100, 0.01), 0);
        QCOMPARE(decidedOf(980, 20, 0.01), 980);
        QCOMPARE(decidedOf(700, 300, 0), 700);
        QCOMPARE(decidedOf(1, 9, 1), 1);
    }

    void labelsAreThoseThatWereSigned() {
        const Contract named = labWithLabels("fraud", "ok");
        QCOMPARE(outcomesOfThree(named, "id,label\na,Fraud\nb,pending\nc,OK\n"), "1?0");
        QCOMPARE(outcomesOfThree(named, "id,label\na,pending\n"), "???");
        VERIFY_CONTAINS(errorOf([&] { outcomesOfThree(named, "id,label\na,1\nb,0\n"); }), "never \"fraud\"");
        LiveFiles own;
        own.positive = "1";
        QCOMPARE(outcomesOfThree(named, "id,label\na,1\nb,0\n", own), "10?");
        QCOMPARE(outcomesOfThree(labWithLabels("1", "0"), "id,label\na,true\nb,-1\nc,no\n"), "1?0");
        QCOMPARE(outcomesOfThree(labWithLabels("2", "1"), "id,label\na,2\nb,0\nc,1\n"), "1?0");
        QCOMPARE(outcomesOfThree(labWithLabels("fraud", "NA"), "id,label\na,fraud\nb,\nc,NA\n"), "1?0");
        QCOMPARE(outcomesOfThree(labWithLabels("fraud", ""), "id,label\na,fraud\nb,ok\n"), "10?");
        VERIFY_CONTAINS(errorOf([] { outcomesOfThree(labWithLabels("fraud", ""), "id,label\na,fraud\nb,pending\n"); }),
                        "--negative");
        QCOMPARE(outcomesOfThree(labSignedAs([](ImportSettings& settings) { settings.skipInvalid = true; }),
                                 "id,label\na,1\nb,waiting\nc,0\n"),
                 "1?0");
        QCOMPARE(outcomesOfThree(labSignedAs([](ImportSettings& settings) { settings.label = "churn"; }),
                                 "id,label,churn\na,0,1\nb,1,0\n"),
                 "10?");
    }

    void outcomesJoinByTheKeyThatTheLogWasWrittenWith() {
        const Contract contract = labSignedAs([](ImportSettings& settings) { settings.id = {"account", "month"}; });
        const std::string table = "id,account,month,score,label\na,7,1,0.5,1\nb,7,2,0.5,0\n";
        QCOMPARE(outcomesIn(joinedAsSigned(contract, decisionsOn(serverOf(contract), table), table)), "10");
        QCOMPARE(outcomesOfThree(contract, table), "10?");
    }

    void idsSurviveEitherFormat() {
        const std::vector<std::string> ids{"-5", "+4412", "-0.5", "'-5", "=1+1", "'=1+1", "-1+2", "+44 12", "-", "'a"};
        const std::vector<std::string> cells{"-5",     "+4412", "-0.5",    "''-5", "'=1+1",
                                             "''=1+1", "'-1+2", "'+44 12", "'-",   "'a"};
        std::string table = "id,score,label\n";
        for (std::size_t i = 0; i < ids.size(); ++i) {
            std::string cell;
            appendCsvText(cell, ids[i], ',');
            QCOMPARE(cell, cells[i]);
            QCOMPARE(withoutFormulaGuard(cell), ids[i]);
            table += ids[i] + ",0.5," + std::to_string(i % 2) + '\n';
        }
        const Contract contract = labAsUsual();
        for (const bool asCsv : {false, true}) {
            QCOMPARE(outcomesIn(joinedAsSigned(contract, decisionsOn(serverOf(contract), table, asCsv), table)),
                     "0101010101");
        }
        // The first release guarded a signed number too.
        const QByteArray released = QByteArray::fromStdString(decisionsOn(serverOf(contract), table, true))
                                        .replace("\n-5,", "\n'-5,")
                                        .replace("\n+4412,", "\n'+4412,");
        QCOMPARE(outcomesIn(joinedAsSigned(contract, released.toStdString(), table)), "0101010101");
    }

    void aLastLineCutAnywhereIsLeftOut() {
        const Contract contract = labAsUsual();
        for (const bool asCsv : {false, true}) {
            const std::string whole = decisionsOn(serverOf(contract), "id,score\na,0.5\n\"é,b\",0.35\n", asCsv);
            const std::size_t start = whole.rfind('\n', whole.size() - 2) + 1;
            // At each byte near the line's ends, and in strides between.
            for (std::size_t end = start + 1;
                 end<whole.size(); end += end> start + 20 && end + 30 < whole.size() ? 17 : 1) {
                const LiveLog log = joinedAsSigned(contract, whole.substr(0, end), "id,label\n");
                const bool isWhole = end + 1 == whole.size();
                QCOMPARE(log.cases.size(), isWhole ? 2 : 1);
                QCOMPARE(log.unfinished.empty(), isWhole);
            }
        }
        for (const char* negative : {"", "ok"}) {
            QCOMPARE(outcomesOfThree(labWithLabels("fraud", negative), "id,label\na,ok\nb,fra"), "0??");
            QCOMPARE(outcomesOfThree(labWithLabels("fraud", negative), "id,label\na,fraud\nb,ok"), "10?");
        }
        QCOMPARE(outcomesOfThree(contract, "id,label\na,true\nb,fal"), "1??");
        QCOMPARE(outcomesOfThree(contract, "id,label\na,true\nb"), "1??");
        VERIFY_CONTAINS(errorOf([&] { outcomesOfThree(contract, "id,label\na\nb,0\n"); }), "Line 2");
    }

    void theNextStudyKeepsTheSignedReading() {
        const Contract contract = labSignedAs([](ImportSettings& settings) {
            settings.score = "p_ok";
            settings.label = "verdict";
            settings.id = {"account", "month"};
            settings.positive = "fraud";
            settings.reverse = true;
        });
        const std::string table = "account,month,p_ok,verdict\na|b,1,0.9,ok\nc,2,0.3,fraud\n";
        const std::string path = scratchPath("next.study.json");
        Progress progress;
        const std::string cohort =
            writeNextStudy(joinedAsSigned(contract, decisionsOn(serverOf(contract), table), table), plusDays(now(), 40),
                           path, progress);
        const ImportSettings next = loadStudy(path).cohort.settings;
        QVERIFY(next.reverse && next.score == "p_ok" && next.label == "verdict" && next.id == contract.settings.id);
        QCOMPARE(next.negative, "ok");
        QCOMPARE(evidenceOfFile(cohort, next).id, evidenceOf({{0.1, 0}, {0.7, 1}}).id);
    }
};

REGISTER_TEST(AsSignedTest, QCoreApplication)
#include "test_signed_columns.moc"
