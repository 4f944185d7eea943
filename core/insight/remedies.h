#pragma once

#include "study/row_lists.h"
#include "study/study.h"

namespace calibrant {

/// Something to do about a failed gate: a changed study, or else a place to look.
struct Remedy {
    enum class Kind : std::uint8_t { ChangeStudy, ChooseColumns, OpenAnotherCohort, Recalibrate, ListRows };

    std::string label;
    Kind kind = Kind::ChangeStudy;
    Study study = {};
    RowSet rows = RowSet::InBin;
};

/// The likeliest first. Never empty.
std::vector<Remedy> remediesFor(const Failure& failure, const Study& study, const Analysis& analysis, Instant now);

} // namespace calibrant
