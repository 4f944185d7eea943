#pragma once

#include "monitor/id_index.h"

namespace calibrant {

/// What the readers of a log's decisions and of its outcomes share.

enum class JoinState : std::uint8_t { Waiting, Arrived, ArrivedWithAction, Disputed, LeftOut };

/// How many rows ahead an id's slot is fetched.
inline constexpr std::size_t kLookAhead = 16;

[[noreturn]] void failAtCell(std::uint64_t line, const std::string& column, std::string_view cell,
                             const std::string& fault, const std::string& hint = {});
/// Throws for a row that does not fit the header, unless it is the half-written last line. Says if that is there.
bool requireWhole(const Batch& batch);
/// Whether the row is the file's last and has no line end, so that its last cell may be cut.
inline bool mayBeCut(const Batch& batch, std::size_t row) {
    return batch.isLastRowUnterminated && row + 1 == batch.rows();
}
/// Its index, or LiveCase::kHold.
std::uint8_t actionNamed(const Contract& contract, std::string_view cell, std::uint64_t line);

/// A log's decisions, as its outcomes are joined to them.
struct Decisions {
    IdIndex index;
    /// One for each of the log's cases.
    std::vector<JoinState> states;
    /// The sorted hashes of the ids that other contracts decided.
    std::vector<std::uint64_t> otherIds;
};

void joinOutcomes(LiveLog& log, Decisions& decisions, const LiveFiles& files, Progress& progress);

} // namespace calibrant
