#pragma once

#include "study/evidence.h"

// Whether a study's rows are still those that its attestations were made for.
namespace calibrant {

/// The evidence must have been read with its file's hash.
CohortFingerprint fingerprintOf(const Evidence& evidence);

/// In a sentence, how the files differ from when the study was saved. Nothing if they do not, or the study does not
/// say.
std::optional<std::string> changeSinceSaved(const Study& study, const Evidence& evidence);

/// Whether what was attested of one still covers the other: the same file, cases, scores and outcomes.
bool sharesAttestations(const Evidence& before, const Evidence& after);

} // namespace calibrant
