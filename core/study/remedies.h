#pragma once

#include "study/analysis.h"
#include "study/study.h"

namespace calibrant {

/// Something to do about a failed gate: a changed study, or else a place to look.
struct Remedy {
    enum class Kind : std::uint8_t { ChangeStudy, ChooseColumns, OpenAnotherCohort, InspectBin };

    std::string label;
    Kind kind = Kind::ChangeStudy;
    Study study = {};
    std::size_t bin = 0;
};

/// The likeliest first. Never empty.
std::vector<Remedy> remediesFor(const Failure& failure, const Study& study, const Analysis& analysis, Instant now);

} // namespace calibrant
