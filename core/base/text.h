#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace calibrant {

inline std::string_view trimmed(std::string_view text) {
    const auto isSpace = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    constexpr std::string_view noBreakSpace = "\xC2\xA0";
    while (!text.empty() && (isSpace(text.front()) || text.starts_with(noBreakSpace))) {
        text.remove_prefix(isSpace(text.front()) ? 1 : 2);
    }
    while (!text.empty() && (isSpace(text.back()) || text.ends_with(noBreakSpace))) {
        text.remove_suffix(isSpace(text.back()) ? 1 : 2);
    }
    return text;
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
