#pragma once

#include <cstddef>
#include <cstdint>

namespace calibrant {

inline constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20U;
inline constexpr std::size_t kMaxColumns = 20'000;
inline constexpr std::size_t kMaxWorkbookBytes = std::size_t{1} << 30U;
inline constexpr std::size_t kMaxParts = 10'000;
inline constexpr std::size_t kMaxGroups = 10'000;
inline constexpr std::uint64_t kMaxLines = 2'000'000'000;

/// A packed file may unpack to any size up to the first, and beyond it to so many times its own size.
inline constexpr std::uint64_t kFreeUnpackedBytes = std::uint64_t{256} << 20U;
inline constexpr std::uint64_t kMaxUnpackRatio = 200;

} // namespace calibrant
