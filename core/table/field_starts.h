#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace calibrant {

/// Where each field of unquoted text starts, and where the one after the last would. It lasts until the same thread
/// calls this again.
std::span<const std::uint32_t> fieldStarts(std::string_view text, char separator);

} // namespace calibrant
