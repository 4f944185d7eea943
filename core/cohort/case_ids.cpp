#include "cohort/case_ids.h"

#include <algorithm>

namespace calibrant {

std::string_view caseIdOf(std::span<const std::string_view> parts, std::string& buffer) {
    if (parts.size() == 1) {
        return parts[0];
    }
    if (std::ranges::all_of(parts, &std::string_view::empty)) {
        return {};
    }
    buffer.clear();
    for (const std::string_view part : parts) {
        for (const char c : part) {
            buffer.append(c == '|' || c == '\\' ? 1 : 0, '\\') += c;
        }
        buffer += '|';
    }
    buffer.pop_back();
    return buffer;
}

std::vector<std::string> partsOfCaseId(std::string_view id) {
    std::vector<std::string> parts(1);
    for (std::size_t i = 0; i < id.size(); ++i) {
        if (id[i] == '|') {
            parts.emplace_back();
        } else {
            i += id[i] == '\\' && i + 1 < id.size() ? 1 : 0;
            parts.back() += id[i];
        }
    }
    return parts;
}

} // namespace calibrant
