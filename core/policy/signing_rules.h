#pragma once

#include "policy/gates.h"

namespace calibrant {

inline constexpr std::int64_t kDefaultValidDays = 90;
inline constexpr std::int64_t kMaxValidDays = 365;

/// The longest life of a contract whose thresholds come from `source`.
std::int64_t maxValidDays(Source source);

bool needsAttestation(const TermField& attestation, const Qualification& qualification);

/// Why this cost table or these thresholds could never be signed, whatever else is filled in.
std::vector<std::string> faultsOfRule(const ResolvedTerms& resolved);

/// All that the terms lack to be signed, faultsOfRule() included. The gates are not.
std::vector<std::string> missingForSigning(const ResolvedTerms& resolved, const Qualification& qualification);

} // namespace calibrant
