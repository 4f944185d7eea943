#pragma once

#include "base/error.h"
#include "base/text.h"

#include <array>
#include <string>
#include <string_view>

namespace calibrant {

/// The spelling, in files and options, of an enumeration whose values count from zero.
template <typename Enum, std::size_t Count>
struct Names {
    std::array<std::string_view, Count> spellings;

    [[nodiscard]] std::string operator()(Enum value) const {
        return std::string(spellings.at(static_cast<std::size_t>(value)));
    }

    [[nodiscard]] Enum parse(std::string_view text, const std::string& what) const {
        for (std::size_t i = 0; i < Count; ++i) {
            if (spellings.at(i) == text) {
                return static_cast<Enum>(i);
            }
        }
        throw InputError(what + " must be one of " + join({spellings.begin(), spellings.end()}) + ", not " +
                         inQuotes(text) + ".");
    }
};

} // namespace calibrant
