#pragma once

#include "study/row_lists.h"
#include "study/study.h"

namespace calibrant {

/// Something to do about a failed gate: a changed study, or else a place to look.
struct Remedy {
    enum class Kind : std::uint8_t { ChangeStudy, ChooseColumns, OpenAnotherCohort, Recalibrate, ListRows, ShowSlices };

    std::string label;
    Kind kind = Kind::ChangeStudy;
    Study study = {};
    RowSet rows = RowSet::InBin;
};

/// The likeliest first. Never empty.
std::vector<Remedy> remediesFor(const Failure& failure, const Study& study, const Analysis& analysis, Instant now);

/// The study with every case of one category held, by giving each other group in `column` a policy of its own. Nothing
/// without costs, or where the study already has its groups by another column.
std::optional<Study> withCategoryHeld(Study study, const std::string& column, const std::string& category,
                                      const std::vector<std::string>& categories);

} // namespace calibrant
