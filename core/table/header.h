#pragma once

#include <string>
#include <vector>

namespace calibrant {

/// How many rows from the top are searched for the header.
inline constexpr std::size_t kHeaderSearchRows = 100;

using TextRow = std::vector<std::string>;

struct HeaderChoice {
    std::size_t row = 0;
    /// How many of the expected names it has.
    std::size_t matches = 0;
};

/// Tells the header from the title rows above it and the data below. `rows` must not be empty.
HeaderChoice findHeader(const std::vector<TextRow>& rows, const std::vector<std::string>& expectedNames);

/// The header's names without any empty ones at its end. Throws if it holds data rather than names.
TextRow namesOf(TextRow header, const HeaderChoice& choice);

[[noreturn]] void failAsEmpty();

} // namespace calibrant
