#pragma once

#include "evidence/cohort.h"
#include "policy/terms.h"

namespace calibrant {

/// What the window saves and the command line reads.
struct Study {
    CohortSource cohort;
    Terms terms;
    bool operator==(const Study&) const = default;
};

/// `path` is where the study is stored. In the file the cohort's path is relative to it; in a Study it is not.
std::string studyText(const Study& study, const std::string& path);
Study parseStudy(std::string_view text, const std::string& path);
Study loadStudy(const std::string& path);

} // namespace calibrant
