#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace calibrant {

std::string_view withoutOuterSpaces(std::string_view text);

/// Nearly always both ends are visible ASCII, and this is called for every cell.
inline std::string_view trimmed(std::string_view text) {
    const bool isBare =
        !text.empty() && static_cast<signed char>(text.front()) > ' ' && static_cast<signed char>(text.back()) > ' ';
    return isBare ? text : withoutOuterSpaces(text);
}

std::string asciiLower(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");
std::vector<std::string_view> split(std::string_view text, char separator);

/// Users' text with control characters spelled out, so that it cannot steer a terminal or forge a line.
std::string printable(std::string_view text);

/// Users' text for a message: printable, shortened and in quotation marks.
std::string inQuotes(std::string_view text);

/// The first few of `values` in quotation marks, and how many more there are.
std::string quotedList(const std::vector<std::string>& values);

} // namespace calibrant
