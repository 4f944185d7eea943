#include "batch/decide.h"
#include "calibrant/serving.h"
#include "support/json.h"
#include "support/registry.h"
#include "support/signing.h"

#include <thread>

using namespace calibrant;
using namespace calibrant::test;

namespace {

const Contract& labContract() {
    static const Contract contract = contractOn(evidenceOf(labCohort()));
    return contract;
}

std::vector<Json> recordsOf(const std::string& lines) {
    std::vector<Json> records;
    std::ranges::transform(split(trimmed(lines), '\n'), std::back_inserter(records), parseJson);
    return records;
}

} // namespace

class ServingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void whatTheContractDoesNotCoverIsHeld() {
        const Server server =
            serverOf(contractOn(evidenceOf(labCohort()), withBins(signableTerms(), "0.05,0.1,0.5,0.95", {0})));
        const std::vector<Json> records = recordsOf(decisionsOn(
            server, "id,score\na,0.07\nb,0.01\nc,0.96\nd,NaN\ne,inf\nf,true\ng,\nh,1.5\ni,1e-300\nj\nk,0.5\n"));
        std::vector<std::string> reasons;
        for (const Json& record : records) {
            reasons.push_back(record["reason"].dump());
            QCOMPARE(record["action"] == "hold", record["expected_costs"].is_null());
        }
        QCOMPARE(QString::fromStdString(join(reasons, " ")).remove('"'),
                 "unsupported unsupported unsupported invalid-score invalid-score invalid-score invalid-score "
                 "invalid-score below-resolution invalid-score null");
        QCOMPARE(records.back()["expected_costs"]["auto-clear"], 40);
    }

    void certaintyTheThresholdAndItsTolerance() {
        Terms terms = withBins(signableTerms(), "uniform:2");
        terms.costs.value().actions = {{"clear", {8, 0}}, {"review", {0, 2}}};
        terms.gates.minSupport = 2;
        terms.gates.maxRegret = kInfinity;
        terms.gates.minEvents = 1;
        const Server server = serverOf(contractOn(evidenceOf(labPolicyCohort()), terms));
        for (const auto& [score, outcome] : {std::pair(0.0, "clear"),
                                             {0.2 - 2e-12, "clear"},
                                             {0.2 - 5e-13, "review tie"},
                                             {0.2, "review tie"},
                                             {0.2 + 5e-13, "review tie"},
                                             {0.2 + 2e-12, "review"},
                                             {1.0, "review"}}) {
            QCOMPARE(outcomeOf(server.decide({{}, score, {}}, now())), outcome);
        }
        terms.costs.value().actions = {{"clear", {1e30, 0}}, {"review", {0, 1e-30}}};
        VERIFY_CONTAINS(errorOf([&] { contractOn(evidenceOf(labPolicyCohort()), terms); }), "same action");
    }

    void oneIdWithTwoScoresHasTwoScoreIds() {
        const auto records =
            recordsOf(decisionsOn(serverOf(labContract()), "id,score\nx,0.3\nx,0.30000000000000004\nx,30%\n"));
        QVERIFY(records[0]["score_id"] != records[1]["score_id"]);
        QCOMPARE(records[0]["score_id"], records[2]["score_id"]);
    }

    void eachFieldOfTheScopeMustMatch() {
        const Json scope = parseJson(scopeFileText(labContract()));
        QCOMPARE(scope.size(), 11);
        for (const auto& field : scope.items()) {
            for (const bool isLeftOut : {false, true}) {
                Json changed = scope;
                isLeftOut ? void(changed.erase(field.key())) : void(changed[field.key()] = "other");
                const CaseDecision decision =
                    Server(verify(textOf(labContract()), trustIn("owner"), now()), changed.dump())
                        .decide({{}, 0.5, {}}, now());
                QCOMPARE(outcomeOf(decision), "hold scope-mismatch");
                QVERIFY(decision.groupRule == nullptr && std::isnan(decision.probability));
            }
        }
        const auto records =
            recordsOf(decisionsOn(serverOf(labContract()), "id,score,scope_model\na,0.5,risk-7\nb,0.5,risk-8\n"));
        QVERIFY(records[0]["reason"].is_null() && records[1]["reason"] == "scope-mismatch");
        VERIFY_CONTAINS(errorOf([] { decisionsOn(serverOf(labContract()), "id,score,scope_modle\na,0.5,x\n"); }),
                        "scope_modle");
    }

    void theClockIsReadAsTheRowsGo() {
        int readings = 0;
        const auto clock = [&readings, mutex = std::make_shared<std::mutex>()] {
            const std::scoped_lock lock(*mutex);
            return plusDays(now(), ++readings > 2 ? 91 : 0);
        };
        Progress progress;
        const DecideSummary summary = decide(
            serverOf(labContract()), {.table = {writeScratch(csvOf(repeated(0.5, 60'000, 0)))}, .clock = clock},
            [](std::string_view /*text*/) {}, progress);
        QVERIFY(summary.decided > 0 && summary.held.at(Reason::Expired) == 60'000 - summary.decided);
        QCOMPARE(summary.refusal, Reason::Expired);
    }

    void aRawScoreOutsideWhatTheEvidenceSawIsHeld() {
        Cases cases = simulate({.rows = 30'000, .mean = 0});
        std::ranges::for_each(cases, [](Case& each) { each.score = 100 * logit(each.score); });
        ImportSettings raw;
        raw.scale = Scale::Raw;
        Progress progress;
        const Server server =
            serverOf(contractOn(measure(evidenceOfText(csvOf(cases), raw).source, CalibratorPlan{}, progress),
                                withBins(signableTerms(), "uniform:4")));
        COMPARE_NEAR(server.decide({{}, 100, {}}, now()).probability, 0.731, 0.02);
        QCOMPARE(outcomeOf(server.decide({{}, 5000, {}}, now())), "hold unsupported");
    }

    void textStaysTextInCsv() {
        VERIFY_CONTAINS(decisionsOn(serverOf(labContract()), "id,score\n\"=HYPERLINK(\"\"x\"\")\",0.5\n", true).c_str(),
                        "\n\"'=HYPERLINK(\"\"x\"\")\",,manual-review,,0.5,0.5,40,6,false,sha256:");
    }

    void theLibraryRefusesOrDecidesFromManyThreads() {
        const auto open = [](const std::string& signer) {
            return serving::Policy::verify(textOf(labContract()), keyOf(signer).publicKey().pem(),
                                           scopeFileText(labContract()));
        };
        QVERIFY_THROWS_EXCEPTION(serving::Refused, open("stranger"));
        const serving::Policy policy = open("owner");
        std::array<std::ptrdiff_t, 4> reviewed{};
        {
            std::vector<std::jthread> threads;
            for (std::ptrdiff_t& count : reviewed) {
                threads.emplace_back([&] {
                    count = std::ranges::count_if(labCohort(), [&](const Case& each) {
                        return policy.decide(each.score).action == "manual-review";
                    });
                });
            }
        }
        QCOMPARE(std::ranges::count(reviewed, 800), 4);
        QCOMPARE(policy.decide(0.5, {}, serving::Policy::Clock::now() + std::chrono::days(91)).reason, "expired");
        QCOMPARE(
            policy.scoreId({"x", 0.3}),
            recordsOf(decisionsOn(serverOf(labContract()), "id,score\nx,0.3\n"))[0]["score_id"].get<std::string>());
    }

    void capacityGoesToTheSameCasesInAnyOrderAndThroughEitherDoor() {
        Terms terms = signableTerms();
        terms.capacity = {"manual-review", 450, 900};
        const Contract contract = contractOn(evidenceOf(labCohort()), terms);
        const Cases cases = labCohort();
        std::vector<std::string> ids;
        std::vector<serving::Case> batch;
        std::string reversed;
        ids.reserve(cases.size());
        for (const Case& each : cases) {
            batch.push_back({ids.emplace_back("c" + std::to_string(ids.size())), each.score});
            reversed.insert(0, ids.back() + ',' + std::to_string(each.score) + '\n');
        }
        const auto policy =
            serving::Policy::verify(textOf(contract), keyOf("owner").publicKey().pem(), scopeFileText(contract));
        const std::vector<serving::Decision> decisions = policy.decideBatch(batch);
        const std::vector<Json> records = recordsOf(decisionsOn(serverOf(contract), "id,score\n" + reversed));
        for (std::size_t i = 0; i < cases.size(); ++i) {
            QCOMPARE(records[899 - i]["action"].get<std::string>(), decisions[i].action);
            QVERIFY(cases[i].score == 0.5 || (decisions[i].action == "manual-review") == (cases[i].score > 0.5));
        }
        QCOMPARE(std::ranges::count(decisions, "manual-review", &serving::Decision::action), 450);
        QCOMPARE(std::ranges::count(decisions, "capacity", &serving::Decision::reason), 350);
        QVERIFY(policy.decide(0.9).isHeld());
        const std::string repeats =
            decisionsOn(serverOf(contract), "id,score\n" + QByteArray("x,0.9\n").repeated(500).toStdString());
        QCOMPARE(QByteArray::fromStdString(repeats).count("\"action\":\"manual-review\""), 450);
    }
};

REGISTER_TEST(ServingTest, QCoreApplication)
#include "test_serving.moc"
