#pragma once

#include "policy/resolved.h"

namespace calibrant {

Terms withoutHolds(Terms terms);

/// Under another scheme the held bins' numbers would name other scores, so they are released.
Terms withScheme(Terms terms, BinScheme scheme);

/// Each of these freezes edges that would otherwise follow the cohort, as they stand in `resolved`.
/// With a `group`, only that member holds the bins.
Terms withEdgesFixed(const Terms& terms, const ResolvedTerms& resolved);
Terms withBinsHeld(Terms terms, const ResolvedTerms& resolved, const std::vector<std::size_t>& bins, bool held,
                   const std::optional<std::string>& group = {});
/// Adds edges at `from` and `to`, and holds what lies between.
Terms withRangeHeld(Terms terms, const ResolvedTerms& resolved, double from, double to,
                    const std::optional<std::string>& group = {});

/// The merged bin is held only if both were.
Terms withBinsMerged(Terms terms, const ResolvedTerms& resolved, std::size_t lowerBin);
Terms withEdgeAdded(Terms terms, const ResolvedTerms& resolved, double edge);
/// Stays as it is unless `value` lies strictly between the edge's neighbours.
Terms withEdgeMoved(Terms terms, const ResolvedTerms& resolved, std::size_t edge, double value);

} // namespace calibrant
