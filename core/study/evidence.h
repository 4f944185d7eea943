#pragma once

#include "cohort/grouping.h"
#include "cohort/read_cohort.h"
#include "policy/report.h"
#include "stats/population.h"
#include "study/study.h"

#include <memory>

namespace calibrant {

using CohortPtr = std::shared_ptr<const Cohort>;

/// All that the rows can tell before there are terms. It is made once, on a worker, and never changes.
struct Evidence {
    /// As read from the file.
    CohortPtr source;
    /// The rows that the figures come from: the source's, less any that the calibrator was fitted on. Their scores are
    /// as read, while the populations hold probabilities.
    CohortPtr cohort;
    std::optional<Calibrator> calibrator;
    Population whole;
    std::vector<Population> groups;
    std::string id;
    /// The parts that depend on terms are left at 0.
    RowChecks checks;
    std::map<Day, double> rowsByDay;

    [[nodiscard]] double skipped() const { return static_cast<double>(cohort->findings.badRowCount()); }
    [[nodiscard]] double probabilityOf(double score) const { return calibrator ? calibrator->map.apply(score) : score; }
    /// Raw scores with no calibrator are no probabilities, and only their ranking is measured.
    [[nodiscard]] bool isRankingOnly() const { return cohort->source.settings.scale == Scale::Raw && !calibrator; }
};

using EvidencePtr = std::shared_ptr<const Evidence>;

/// Throws InputError for a cohort that is not usable.
Evidence measure(const CohortPtr& cohort, Progress& progress);

/// Fits the study's calibrator, if it has one, and measures the other rows through it.
Evidence measure(const CohortPtr& cohort, const std::optional<CalibratorPlan>& plan, Progress& progress);

/// Through a calibrator that is already fitted, such as a contract's.
Evidence measureThrough(const CohortPtr& cohort, const Calibrator& calibrator, Progress& progress);

/// The evidence's rows in other groups, measured.
std::vector<Population> measureGroups(const Evidence& evidence, const Grouping& grouping, Progress& progress);

/// The rows on either side of a plan, tallied once so that several methods can be tried on them.
class CalibrationTrial {
public:
    CalibrationTrial(const CohortPtr& cohort, const CalibratorPlan& plan, Progress& progress);

    /// The evaluated rows through a map of this method, or as they are. Throws InputError if it cannot be fitted.
    [[nodiscard]] Evidence evidence(std::optional<Method> method, Progress& progress) const;

private:
    Evidence tallied_;
    Tally fitRows_;
    Calibrator fittedOn_;
};

} // namespace calibrant
