#pragma once

#include "study/analysis.h"

#include <random>

namespace calibrant::test {

/// A synthetic model with 300 scores, whose true risks are known.
struct KnownRisks {
    std::vector<double> scores;
    std::vector<double> risks;
    /// How many cases have each score. Shares, until a cohort is drawn.
    std::vector<double> cases;

    /// The scores' log-odds are normal, and the true log-odds are theirs plus `error` of them.
    static KnownRisks of(double meanLogit, double spread, const std::function<double(double)>& error);

    [[nodiscard]] double expectedEvents() const;

    /// By plain loops: what the cost model is expected to cost on these cases, and what the best ordered cuts would.
    /// There may be two or three actions, and `room` limits the second.
    [[nodiscard]] std::pair<double, double> modelAndLeastCost(const CostTable& costs, double room = kInfinity) const;
};

/// Which rows are kept only 1 time in 10, with a weight of 10.
enum class Sampling : std::uint8_t { All, LowScores, NonEvents };

struct DrawnCohort {
    Evidence evidence;
    /// Each group's cases before any sampling.
    std::vector<KnownRisks> groups;
};

/// `rows` of each model. Several are the groups "0", "1" and so on of the column "group".
DrawnCohort drawCohort(std::vector<KnownRisks> models, int rows, Sampling sampling, std::mt19937_64& random);

/// How often the bounds on regret hold.
struct BoundCoverage {
    double upper = 0;
    double lower = 0;
    /// The means over all trials, as costs.
    double trueRegret = 0;
    double upperBound = 0;
};

struct CoverageDesign {
    const char* name;
    Sampling sampling = Sampling::All;
    bool hasThreeActions = false;
    bool hasGroups = false;
    bool hasCapacity = false;
};

inline constexpr std::array<CoverageDesign, 8> kCoverageDesigns{{
    {"two actions"},
    {"low scores sampled", Sampling::LowScores},
    {"non-events sampled", Sampling::NonEvents},
    {"three actions", Sampling::All, true},
    {"three groups", Sampling::All, false, true},
    {"two actions and a capacity", Sampling::All, false, false, true},
    {"three actions and a capacity", Sampling::All, true, false, true},
    {"all four together", Sampling::LowScores, true, true, true},
}};

/// On cohorts of 8,000 rows from a model that is wrong near its thresholds.
BoundCoverage coverageOf(const CoverageDesign& design, int trials);

} // namespace calibrant::test
