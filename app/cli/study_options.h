#pragma once

#include "cli/command.h"
#include "cohort/read_cohort.h"
#include "study/evidence.h"
#include "study/study.h"

namespace calibrant::cli {

/// `own`, followed by the options that say how to read a cohort and under which terms.
std::vector<Option> withStudyOptions(std::vector<Option> own);

void applyImportOptions(ImportSettings& settings, const Arguments& arguments);

/// The study at `path`, or a new one on the cohort there, with the options laid over it.
Study studyFrom(const std::string& path, const Arguments& arguments);

/// These two say on standard error which rows were skipped.
CohortPtr loadCohort(const CohortSource& source, const ReadOptions& options = {});
Evidence loadEvidence(const Study& study, const ReadOptions& options = {});

} // namespace calibrant::cli
