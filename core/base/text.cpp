#include "base/text.h"

#include <algorithm>

namespace calibrant {

std::string_view withoutOuterSpaces(std::string_view text) {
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

std::string asciiLower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return lower;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string joined;
    for (const std::string& part : parts) {
        joined.append(&part == parts.data() ? "" : separator).append(part);
    }
    return joined;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string printable(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string shown;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < 0x20 || byte == 0x7f) {
            shown += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
        } else {
            shown += c;
        }
    }
    return shown;
}

std::string inQuotes(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 80);
    const auto continuesCharacter = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; };
    while (length > 0 && length < text.size() && continuesCharacter(text[length])) {
        --length;
    }
    return '"' + printable(text.substr(0, length)) + (length < text.size() ? "…\"" : "\"");
}

std::string quotedList(const std::vector<std::string>& values) {
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < std::min<std::size_t>(values.size(), 15); ++i) {
        shown.push_back(inQuotes(values[i]));
    }
    const std::size_t more = values.size() - shown.size();
    return join(shown) + (more > 0 ? " and " + std::to_string(more) + " more" : "");
}

} // namespace calibrant
