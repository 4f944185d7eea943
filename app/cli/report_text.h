#pragma once

#include "insight/comparison.h"
#include "study/recalibration.h"

#include <iosfwd>

namespace calibrant::cli {

void printReport(std::ostream& out, const Evidence& evidence, const Analysis& analysis, Instant now);

void printGroups(std::ostream& out, const std::string& title, const Evidence& evidence,
                 const std::vector<Population>& groups, const Analysis& whole, Instant now);
void printComparison(std::ostream& out, const ModelComparison& comparison);
void printCandidates(std::ostream& out, const std::vector<Candidate>& candidates, const Terms& terms, Instant now);

void printSensitivity(std::ostream& out, const Evidence& evidence, const Analysis& analysis, Progress& progress);
void printScenarios(std::ostream& out, const Evidence& evidence, const Study& study, Instant now);

} // namespace calibrant::cli
