#pragma once

#include "base/json.h"
#include "policy/resolved.h"

namespace calibrant {

/// As a study holds them, with every default.
Json termsJson(const Terms& terms);
/// As a contract holds them, with the thresholds and the name of the metric conventions.
Json termsJson(const ResolvedTerms& resolved);

/// These throw InputError for an unknown key, a wrong type or a term out of range.
Terms readTerms(const JsonField& field);
ResolvedPolicy readResolvedPolicy(const JsonField& field, std::int64_t contractVersion);

} // namespace calibrant
