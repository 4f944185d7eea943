#pragma once

#include "evidence/population.h"
#include "policy/terms.h"

namespace calibrant {

/// `terms` with its bins as a list of edges, and with whatever `auto` cannot support added to the held bins.
Terms withEdges(Terms terms, const Population& population);

} // namespace calibrant
