#pragma once

#include "study/study.h"

namespace calibrant {

/// The study's terms with their blanks filled in for the user to check: from `earlier`, such as the terms last signed,
/// and else from the cohort's file. Attestations are never filled in.
Terms suggestedTerms(const Study& study, const Declarations& earlier);

} // namespace calibrant
