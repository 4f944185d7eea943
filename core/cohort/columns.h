#pragma once

#include "policy/import_settings.h"

namespace calibrant {

/// An Event is an outcome under the name of what happened, such as churn. It is never taken unasked.
enum class Role : std::uint8_t { Score, Label, Id, Time, Weight, Event };

/// The columns that have one of a role's usual names.
std::vector<std::string> columnsNamedFor(Role role, const std::vector<std::string>& columns);

/// Every name that may mark the header row.
std::vector<std::string> expectedNames(const ImportSettings& settings);

/// The column with this name: exactly, or else but for case and punctuation. Throws if there is not exactly one.
std::size_t columnIndex(const std::vector<std::string>& columns, const std::string& name);

/// `settings` with each column as the file spells it, and with score, label and id found by their names where
/// they were not named. Whether their values fit is for chooseColumns() to say.
ImportSettings resolveColumns(ImportSettings settings, const std::vector<std::string>& columns);

} // namespace calibrant
