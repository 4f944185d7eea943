#pragma once

#include "insight/comparison.h"
#include "insight/report_model.h"
#include "study/recalibration.h"

namespace calibrant {

/// What `report` says of every cohort.
ReportSections reportSections(const Evidence& evidence, const Analysis& analysis);

/// The parts that are added on request.
ReportSection groupsSection(const std::string& title, const Evidence& evidence, const std::vector<Population>& groups,
                            const Analysis& whole);
ReportSection comparisonSection(const ModelComparison& comparison);
ReportSection candidatesSection(const std::vector<Candidate>& candidates, const Terms& terms, const Analysis& current,
                                Instant now);
ReportSection sensitivitySection(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report,
                                 Progress& progress);
ReportSection scenariosSection(const Evidence& evidence, const Study& study, Instant now, const SliceSearch* search);

} // namespace calibrant
