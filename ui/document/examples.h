#pragma once

#include "study/study.h"

namespace calibrant {

enum class Example : std::uint8_t { Lab, Fraud };

/// Writes the example's cohort to the user's data folder, since a study and a contract name a file, and returns a
/// study on it. Its dates are those of the last quarter whose outcomes are final, so that it can always be signed.
Study exampleStudy(Example example);

} // namespace calibrant
