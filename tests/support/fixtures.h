#pragma once

#include "study/analysis.h"
#include "study/study.h"

#include <QTest>

#include <functional>

namespace calibrant::test {

struct Case {
    double score = 0;
    int outcome = 0;
    double weight = 1;
};
using Cases = std::vector<Case>;

/// Scores 0.1 to 0.9, 100 rows each, with 10 to 90 events.
Cases labCohort();
/// Two rows at 0, four at 0.25, four at 0.75 and two at 1, each with just that share of events.
Cases labPolicyCohort();
/// `count` rows at `score`, the first `events` of them events.
Cases repeated(double score, int count, int events);
Cases operator+(Cases first, const Cases& second);

/// Synthetic rows whose true logit is normal, and whose forecast's logit is `slope` times it plus `shift`.
struct Simulation {
    int rows = 5000;
    double mean = -1;
    double deviation = 1.4;
    double slope = 1;
    double shift = 0;
    unsigned seed = 1;
};
Cases simulate(const Simulation& simulation);

/// With the columns id, score and label, and w if any weight is not 1.
std::string csvOf(const Cases& cases, const std::string& idPrefix = "c");

/// Synthetic accounts with the columns id, score, label, region, age and channel, and then those of `more`. The true
/// odds are the forecast's times `factor`.
struct Accounts {
    int rows = 40'000;
    std::function<double(const std::string& region, int age)> factor = [](const std::string& /*region*/, int /*age*/) {
        return 1;
    };
    unsigned seed = 1;
    std::string moreColumns = {};
    std::function<std::string(int row, int outcome)> moreCells = {};

    [[nodiscard]] std::string csv() const;
};

/// Right on average, and six times too low in the north under the age of 45.
double hiddenInTheNorth(const std::string& region, int age);

/// A new path in a folder that lasts as long as the test program.
std::string scratchPath(const std::string& name);
std::string writeScratch(std::string_view contents, const std::string& name = "cohort.csv");
/// As another program would, with no guard.
void overwrite(const std::string& path, std::string_view contents);
std::string sourcePath(const std::string& relative);

Evidence evidenceOfFile(const std::string& path, const ImportSettings& settings = {});
Evidence evidenceOfText(std::string_view text, const ImportSettings& settings = {});
Evidence evidenceOf(const Cases& cases);

Terms termsWithCosts(double falsePositive, double falseNegative);
Terms withBins(Terms terms, std::string_view scheme, std::set<std::size_t> held = {});
/// All that signing the lab cohort needs, with a window that ended 60 days ago.
Terms signableTerms();

/// These throw if there are no costs.
const ResolvedPolicy& policyOf(const Analysis& analysis);
inline Bill billOf(const Analysis& analysis) {
    return analysis.report.bill(policyOf(analysis));
}

/// The names of the failed gates, sorted and joined by spaces.
QString failedGates(const Analysis& analysis);

/// The message of the error that `action` throws, with its hint. Empty if it throws none.
QString errorOf(const std::function<void()>& action);

} // namespace calibrant::test

#define COMPARE_NEAR(actual, expected, tolerance)                                                                      \
    QVERIFY2(std::abs((actual) - (expected)) <= (tolerance), qPrintable(QString::number((actual), 'g', 17)))

#define VERIFY_CONTAINS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(QString(text)))
