#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// How a case is named in a decision log, where its key may have several columns.
namespace calibrant {

/// The one part as it is, or several joined by `|`, with a backslash before any `|` or backslash of their own. A key
/// whose parts are all blank is blank. The result may point into `buffer`.
std::string_view caseIdOf(std::span<const std::string_view> parts, std::string& buffer);

/// Undoes caseIdOf() for a key of several columns.
std::vector<std::string> partsOfCaseId(std::string_view id);

} // namespace calibrant
