#pragma once

#include "base/progress.h"
#include "evidence/cohort.h"

#include <span>

namespace calibrant {

using KeyColumn = TextColumn RowChunk::*;

/// Calls `take` with each set of two or more rows that have the same text. Hashes only find the candidates; the
/// texts themselves decide.
void forEachRepeat(const std::vector<RowChunk>& chunks, KeyColumn column, Progress& progress,
                   const std::function<void(std::span<RowRef>)>& take);

/// The rows that repeat an earlier one's text. Nothing where the cohort lacks the column.
std::optional<double> countRepeats(const Cohort& cohort, KeyColumn column, Progress& progress);

/// Which of an entity's rows stays depends neither on their order in the file nor on their outcomes.
void keepOnePerEntity(Cohort& cohort, Progress& progress);

/// The same on every machine and in every release, since it decides which rows are evidence.
std::uint64_t stableHash(std::string_view text, std::uint64_t seed = 0);

} // namespace calibrant
