#pragma once

#include "policy/report.h"
#include "policy/resolved.h"
#include "stats/tally.h"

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

/// The merged bin is held only if both were. But a range with no rows is never merged into one that gets decisions: an
/// empty bin, or an empty tenth of [0, 1] inside a held one, keeps its edges and is held.
Terms withBinsMerged(Terms terms, const ResolvedTerms& resolved, std::size_t lowerBin, const Tally& rows);

/// Holds each empty bin, and merges each thin or inconclusive one with its smaller neighbour until it is neither. A
/// thin bin with no neighbour to join is held. All other edges stay.
Terms withBinsMended(Terms terms, const ResolvedTerms& resolved, const Report& report);
Terms withEdgeAdded(Terms terms, const ResolvedTerms& resolved, double edge);
/// Stays as it is unless `value` lies strictly between the edge's neighbours.
Terms withEdgeMoved(Terms terms, const ResolvedTerms& resolved, std::size_t edge, double value);

} // namespace calibrant
