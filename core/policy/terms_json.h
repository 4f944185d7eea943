#pragma once

#include "base/json.h"
#include "policy/terms.h"

namespace calibrant {

/// A study holds terms as people wrote them. A contract holds them resolved, and names the metric conventions.
enum class TermsForm : std::uint8_t { Study, Resolved };

/// Writes every default.
Json termsJson(const Terms& terms, TermsForm form);

/// Throws InputError for an unknown key, a wrong type or a term out of range.
Terms readTerms(const JsonField& field, TermsForm form);

} // namespace calibrant
