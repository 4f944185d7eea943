#pragma once

#include "evidence/population.h"
#include "policy/report.h"

#include <memory>

namespace calibrant {

/// All that the rows can tell before there are terms. It is made once, on a worker, and never changes.
struct Evidence {
    std::shared_ptr<const Cohort> cohort;
    Population whole;
    std::vector<Population> groups;
    std::string id;
    /// The parts that depend on terms are left at 0.
    RowChecks checks;
    std::map<Day, double> rowsByDay;

    [[nodiscard]] double skipped() const { return static_cast<double>(cohort->findings.badRowCount()); }
};

/// Throws InputError for a cohort that is not usable.
Evidence measure(std::shared_ptr<const Cohort> cohort, Progress& progress);

} // namespace calibrant
