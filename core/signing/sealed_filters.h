#pragma once

#include "cohort/cohort.h"

// A contract must hold no id, and yet let its evidence be read again. So a private filter is encrypted, under a key
// that is a digest of the rows that the other filters keep. Whoever has the cohort can make that key, and no one else.
namespace calibrant {

/// The source's filters as a contract holds them. With a private one among them, it reads the table again.
std::vector<std::string> sealedFiltersOf(const CohortSource& source, Progress& progress);

/// The reverse. A filter that the table at this source cannot open is left out.
std::vector<std::string> unsealedFiltersOf(const CohortSource& source, Progress& progress);

} // namespace calibrant
