#pragma once

#include "cohort/cohort.h"

namespace calibrant {

/// Why the good rows alone would give a false picture, with the real remedy. Nothing where there are no bad rows, or
/// few that look like the rest; only then may skipping be offered.
std::optional<InputError> objectionToSkipping(const Cohort& cohort);

/// What to tell someone who skips them all the same.
inline constexpr std::string_view kDangerOfSkipping = "The rows that are left may give a false picture.";

} // namespace calibrant
