#include "base/format.h"
#include "cohort/rounded_number.h"
#include "contract/summary.h"
#include "insight/remedies.h"
#include "policy/report_json.h"
#include "support/registry.h"
#include "support/signing.h"

#include <random>

using namespace calibrant;
using namespace calibrant::test;

namespace {

SliceSearch searched(const Evidence& evidence, const SliceAnswers& answers = {}) {
    Progress progress;
    return searchSlices(evidence, answers, progress);
}

QString slicesIn(const std::string& csv, const SliceAnswers& answers = {}, const ImportSettings& settings = {}) {
    QStringList found;
    for (const SliceSearch::Found& each : searched(evidenceOfText(csv, settings), answers).found) {
        found << QString::fromStdString(each.slice.description);
    }
    return found.join("; ");
}

/// Three times too low where the one further column has `marked`, which a fifth of the rows have.
std::string withOneColumn(const std::string& name, const std::function<std::string(bool isMarked, int row)>& cellOf,
                          int rows = 40'000) {
    std::mt19937_64 random(5);
    std::string text = "score;label;" + name + '\n';
    for (int row = 0; row < rows; ++row) {
        const bool isMarked = random() % 5 == 0;
        const double score = static_cast<double>(1 + random() % 20) / 100;
        text += format::exact(score) +
                (std::bernoulli_distribution(isMarked ? 3 * score : score)(random) ? ";1;" : ";0;") +
                cellOf(isMarked, row) + '\n';
    }
    return text;
}

} // namespace

class HiddenSlicesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRoundedNumberIsTheLargestOfThreeDigitsThatIsNoLarger() {
        for (const auto& [value, rounded] : std::map<double, double>{{0, 0},
                                                                     {1, 1},
                                                                     {0.3, 0.3},
                                                                     {999.9, 999},
                                                                     {1000, 1000},
                                                                     {12'345, 12'300},
                                                                     {-0.1, -0.1},
                                                                     {-9.991, -10},
                                                                     {-123.4, -124},
                                                                     {1.15, 1.15}}) {
            QCOMPARE(rounded_number::numberOf(rounded_number::codeOf(value)), rounded);
        }
        std::mt19937_64 random(1);
        for (int i = 0; i < 100'000; ++i) {
            const double value =
                std::pow(10, std::uniform_real_distribution(-8.9, 23.0)(random)) * (i % 2 == 0 ? 1 : -1);
            const std::uint16_t code = rounded_number::codeOf(value);
            QVERIFY(rounded_number::numberOf(code) <= value && value < rounded_number::numberOf(code + 1));
        }
    }

    void eachKindOfColumnIsSearched() {
        const auto number = [](double value) { return format::exact(value); };
        QCOMPARE(slicesIn(withOneColumn(
                     "shop", [](bool isMarked, int row) { return isMarked ? "x" : 's' + std::to_string(row % 100); })),
                 "shop = x");
        QCOMPARE(slicesIn(withOneColumn("income",
                                        [](bool isMarked, int row) {
                                            return isMarked ? (row % 2 == 0 ? "NA" : "") : std::to_string(row) + ".5";
                                        })),
                 "income is blank");
        QCOMPARE(
            slicesIn(withOneColumn(
                "amount", [&](bool isMarked, int row) { return number(isMarked ? 900 + row / 128.0 : row / 44.5); })),
            "amount from 900");
        QCOMPARE(slicesIn(withOneColumn(
                     "price",
                     [&](bool isMarked, int row) { return '$' + number(isMarked ? 900 + row / 128.0 : row / 44.5); })),
                 "price from 900");
        QCOMPARE(slicesIn(withOneColumn(
                     "mcc", [](bool isMarked, int row) { return std::to_string(isMarked ? 5411 : 5412 + row % 9); })),
                 "mcc = 5411");
        QCOMPARE(slicesIn(withOneColumn("opened",
                                        [](bool isMarked, int row) {
                                            return "2026-0" + std::to_string(isMarked ? 9 : 1 + row % 8) + "-15";
                                        })),
                 "opened in 2026-09");
    }

    void errorsThatCancelInOneRegionAreTwoSlices() {
        const auto factor = [](const std::string& region, int age) {
            return region != "north" ? 1 : (age < 45 ? 4 : 0.2);
        };
        QCOMPARE(slicesIn(Accounts{.rows = 80'000, .factor = factor}.csv()),
                 "region = north and age under 45; region = north and age from 45");
    }

    void idsAreLeftOut() {
        // Sorted by outcome, a row's number would be a perfect slice.
        std::string text = "score,label,n,customer_id,ref\n";
        for (int row = 0; row < 4'000; ++row) {
            text += std::string("0.25,") + (row < 1'000 ? "1," : "0,") + std::to_string(row) + ',' +
                    std::to_string(row / 2) + ",r" + std::to_string(row) + '\n';
        }
        QVERIFY(searched(evidenceOfText(text)).searched.empty());
    }

    void noneIsInventedAndAnErrorOfAllIsNoSlice() {
        for (unsigned seed = 1; seed <= 40; ++seed) {
            QCOMPARE(slicesIn(Accounts{.rows = 2'000, .seed = seed}.csv()), "");
        }
        QCOMPARE(slicesIn(Accounts{.factor = [](const std::string& /*region*/, int /*age*/) { return 3; }}.csv()), "");
    }

    void theOrderOfRowsPlaysNoPartEvenWithoutIds() {
        const std::string text = Accounts{.rows = 6'000, .factor = hiddenInTheNorth}.csv();
        std::vector<std::string> lines;
        for (const std::string_view line : split(trimmed(text), '\n')) {
            lines.emplace_back(line.substr(line.find(',') + 1));
        }
        const QString found = slicesIn(join(lines, "\n"));
        VERIFY_CONTAINS(found, "region = north");
        std::shuffle(lines.begin() + 1, lines.end(), std::mt19937_64(2));
        QCOMPARE(slicesIn(join(lines, "\n")), found);
    }

    void aSlicesCostIsWhatItsOwnThresholdWouldSave() {
        // Half of the north's 2,000 cases at 0.1 are events, and so should be acted on: 1,000·80 − 1,000·12.
        const ImportSettings grouped = [] {
            ImportSettings settings;
            settings.count = "cases";
            settings.events = "events";
            return settings;
        }();
        const Evidence evidence = evidenceOfText(
            "score,cases,events,region\n0.1,2000,1000,north\n0.1,40000,4000,south\n0.4,40000,16000,south\n", grouped);
        const SliceSearch search = searched(evidence);
        const Analysis analysis = price(evidence, withBins(termsWithCosts(12, 80), "auto"), now(), &search);
        const Slice slice = analysis.report.slices.value().slices.at(0);
        QCOMPARE(slice.description, "region = north");
        COMPARE_NEAR(slice.oddsRatio(), 9, 1e-9);
        QCOMPARE(costOf(slice, analysis.report, policyOf(analysis)), 68'000.0);
        QCOMPARE(failedGates(analysis), "slices");
        // At these costs the north is acted on already.
        QCOMPARE(failedGates(price(evidence, withBins(termsWithCosts(4, 80), "auto"), now(), &search)), "");
    }

    void slicesThatAreEachCheapFailTogether() {
        // Each would save 250·80 − 250·12 = 17,000, of mistakes that cost 648,000 in all: 2.7% alone, and 5.5%
        // together.
        ImportSettings grouped;
        std::tie(grouped.count, grouped.events) = std::pair("cases", "events");
        const Evidence evidence = evidenceOfText("score,cases,events,region\n0.1,500,250,north\n0.1,500,250,east\n0.1,"
                                                 "40000,4000,south\n0.4,40000,16000,south\n",
                                                 grouped);
        const SliceSearch search = searched(evidence);
        Terms terms = withBins(termsWithCosts(12, 80), "auto");
        VERIFY_CONTAINS(price(evidence, terms, now(), &search).qualification.failures.at(0).finding.c_str(),
                        "With 1 lesser slice, that adds 5.6%");
        terms.slices.accepted["region = east"] = "closing soon";
        QCOMPARE(failedGates(price(evidence, terms, now(), &search)), "");
    }

    void aCostlySliceStopsSigningUntilItIsAcceptedOrHeld() {
        const Evidence evidence = evidenceOfText(Accounts{.rows = 80'000, .factor = hiddenInTheNorth}.csv());
        Study study{evidence.source->source, withBins(signableTerms(), "auto")};
        QVERIFY(price(evidence, study.terms, now()).qualification.isUnchecked(Gate::Slices));
        VERIFY_CONTAINS(errorOf([&] { contractOn(evidence, study.terms); }),
                        "[slices] The model is wrong for region = north and age under 45: ");

        Terms accepting = study.terms;
        accepting.slices.accepted["region = north and age under 45"] = "retraining is under way";
        Contract contract = contractOn(evidence, accepting);
        const Verification verification = verify(textOf(contract), trustIn("owner"), now());
        QVERIFY2(verification.valid(), verification.message().c_str());
        const std::vector<SummaryLine> lines = summarize(verification.contract().value());
        VERIFY_CONTAINS(std::ranges::find(lines, "Hidden slices", &SummaryLine::heading)->text.c_str(),
                        "ACCEPTED because: retraining is under way");
        // The verifier runs the gate itself.
        contract.terms.slices = {};
        QVERIFY(verify(textOf(contract), trustIn("owner"), now()).rejection() == Reason::Unqualified);

        study = withCategoryHeld(study, "region", "north", searched(evidence).categories.at("region")).value();
        // The other regions are overstated a little, which kept the whole right on average.
        study.terms.gates.maxHeldShare = 0.5;
        study.terms.gates.maxGap = 0.1;
        const Server server =
            serverOf(contractOn(evidenceOfFile(study.cohort.path, study.cohort.settings), study.terms));
        QCOMPARE(outcomeOf(server.decide({{}, 0.05, "north"}, now())), "hold unsupported");
        QCOMPARE(outcomeOf(server.decide({{}, 0.05, "south"}, now())), "auto-clear");
    }

    void aColumnKnownOnlyAfterTheOutcomeIsLeftOutOnceThatIsSigned() {
        const std::string text = Accounts{
            .moreColumns = ",loss", .moreCells = [](int row, int outcome) {
                return ',' + std::to_string(outcome * (1 + row % 500));
            }}.csv();
        Terms terms = withBins(signableTerms(), "auto");
        VERIFY_CONTAINS(errorOf([&] { contractOn(evidenceOfText(text), terms); }), "known only after the outcome?");
        terms.slices.afterOutcome = {"loss"};
        const Contract contract = UntrustedContract::parse(textOf(contractOn(evidenceOfText(text), terms))).contract;
        QVERIFY(contract.terms.slices == terms.slices);
        QCOMPARE(contract.report.slices.value().columnsSearched, 3.0);
        // A report that leaves out the search still names the one that was signed.
        const Analysis unsearched = price(evidenceOfText(text), terms, now());
        QCOMPARE(reportId(contract.evidenceId, unsearched.terms, unsearched.report),
                 reportId(contract.evidenceId, contract.terms, contract.report));
    }
};

REGISTER_TEST(HiddenSlicesTest, QCoreApplication)
#include "test_hidden_slices.moc"
