#pragma once

#include "cohort/cohort.h"
#include "policy/calibrator.h"
#include "policy/terms.h"

namespace calibrant {

/// Which calibrator to fit, and on which rows.
struct CalibratorPlan {
    Method method = Method::Platt;
    /// A second cohort. Without one, `fitShare` of the study's own is set aside.
    std::optional<CohortSource> fit = {};
    double fitShare = 0.5;

    void check() const;
    bool operator==(const CalibratorPlan&) const = default;
};

/// A cost table and a rule that are kept for comparison.
struct Scenario {
    std::string name;
    CostTable costs;
    Rule rule;
    std::optional<Capacity> capacity;
    bool operator==(const Scenario&) const = default;
};
inline constexpr std::size_t kMaxScenarios = 12;

/// What a study's files held when it was saved. Its attestations are of these rows, and of no others.
struct CohortFingerprint {
    std::string sha256;
    double rows = 0;
    double events = 0;
    /// Empty unless the calibrator is fitted on a second cohort.
    std::string fitEvidenceId = {};

    bool operator==(const CohortFingerprint&) const = default;
};

/// What the window saves and the command line reads.
struct Study {
    CohortSource cohort;
    Terms terms;
    std::optional<CalibratorPlan> calibrator = {};
    std::vector<Scenario> scenarios = {};
    /// Absent in a study written by hand, or by the first release.
    std::optional<CohortFingerprint> savedOn = {};
    bool operator==(const Study&) const = default;
};

/// `path` is where the study is stored. In the file the cohort's path is relative to it; in a Study it is not.
std::string studyText(const Study& study, const std::string& path);
Study parseStudy(std::string_view text, const std::string& path);
Study loadStudy(const std::string& path);

/// The cohort's, and that of any second cohort for the calibrator.
std::vector<std::string> cohortPathsOf(const Study& study);

/// A scenario has one table for all groups.
Terms withScenario(Terms terms, const Scenario& scenario);

} // namespace calibrant
