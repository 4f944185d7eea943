#pragma once

#include "policy/terms.h"
#include "stats/population.h"

namespace calibrant {

/// `terms` with its bins as a list of edges, and with whatever `auto` cannot support added to the held bins.
/// `members` are the terms' groups, in each of which an automatic bin must be large enough.
Terms withEdges(Terms terms, const Population& population, const std::vector<const Population*>& members);

/// The scores of a model that has only a few, such as credit grades. Empty if it has more.
std::vector<double> gradesOf(const Tally& tally);

/// An edge that parts the span's rows as evenly as their scores allow. Nothing if they have fewer than two scores.
std::optional<double> medianCut(const Tally& tally, Span span);

} // namespace calibrant
