#pragma once

#include "base/progress.h"
#include "cohort/cohort.h"
#include "policy/report.h"

#include <span>

namespace calibrant {

using KeyColumn = TextColumn RowChunk::*;
/// One column, chunk by chunk.
using KeyBlocks = std::vector<const TextColumn*>;
KeyBlocks keysOf(const Cohort& cohort, KeyColumn column);
bool hasKeys(const Cohort& cohort, KeyColumn column);

/// Calls `take` with each set of two or more rows that have the same text. Hashes only find the candidates; the
/// texts themselves decide.
void forEachRepeat(const KeyBlocks& blocks, Progress& progress, const std::function<void(std::span<RowRef>)>& take);

/// Calls `take` with each set of rows, one or more, to which `hashOf` gives the same value.
using TakeRun = std::function<void(std::uint64_t hash, std::span<RowRef>)>;
void forEachEqualHash(const std::vector<RowChunk>& chunks, const std::function<std::uint64_t(RowRef)>& hashOf,
                      Progress& progress, const TakeRun& take);

/// Fills in the parts of `checks` on repeated ids and entities, for those of the two that the cohort has.
void findRepeats(const Cohort& cohort, RowChecks& checks, Progress& progress);

/// Which of an entity's rows stays depends neither on their order in the file nor on their outcomes.
void keepOnePerEntity(Cohort& cohort, Progress& progress);

/// The same on every machine and in every release, since it decides which rows are evidence.
std::uint64_t stableHash(std::string_view text, std::uint64_t seed = 0);

/// Evenly in [0, 1).
inline double unitInterval(std::uint64_t hash) {
    return static_cast<double>(hash >> 11U) * 0x1p-53;
}

} // namespace calibrant
