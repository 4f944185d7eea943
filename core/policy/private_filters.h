#pragma once

#include "policy/import_settings.h"

#include <optional>

// A filter such as `email != ann@example.org` names a person, and contracts and reports are passed around.
namespace calibrant {

/// What stands in a filter for its value. In a contract, the sealed value follows a colon inside the brackets.
inline constexpr std::string_view kWithheld = "(withheld";

/// Whether the filter's column is the id, the entity, or is named like one, or it names an address or leaves out a
/// serial number.
bool isPrivateFilter(std::string_view filter, const ImportSettings& settings);

/// The filter's column and comparison, with `sealed`, if any, in place of its value.
std::string withValueWithheld(std::string_view filter, std::string_view sealed = {});

/// What withValueWithheld() was given, which may be empty. Nothing if the value is not withheld.
std::optional<std::string_view> sealedPartOf(std::string_view filter);

/// For showing, and for a contract until its filters are sealed.
ImportSettings withoutPrivateValues(ImportSettings settings);

} // namespace calibrant
