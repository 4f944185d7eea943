#pragma once

#include "study/id_index.h"

namespace calibrant {

/// What the readers of a log's decisions and of its outcomes share.

enum class JoinState : std::uint8_t { Waiting, Arrived, ArrivedWithAction, Disputed, LeftOut };

/// How many rows ahead an id's slot is fetched.
inline constexpr std::size_t kLookAhead = 16;

[[noreturn]] void failAtCell(std::uint64_t line, const std::string& column, std::string_view cell,
                             const std::string& fault, const std::string& hint = {});
void requireWhole(const Batch& batch);
void selectByName(Table& table, const std::vector<std::string>& names);
/// Its index, or LiveCase::kHold.
std::uint8_t actionNamed(const Contract& contract, std::string_view cell, std::uint64_t line);

/// `states` has one for each of the log's cases.
void joinOutcomes(LiveLog& log, const IdIndex& index, std::vector<JoinState>& states, const LiveFiles& files,
                  Progress& progress);

} // namespace calibrant
