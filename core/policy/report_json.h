#pragma once

#include "base/json.h"
#include "policy/gates.h"

namespace calibrant {

/// The figures of a cohort or a group, as `report --json` and contracts hold them.
Json reportJson(const Report& report, const ResolvedTerms& resolved, const Qualification& qualification);

/// The sums from which a verifier rechecks the gates.
Json gateInputsJson(const Report& report, const Gates& gates);

/// Those of the gate `slices`. They stand apart, so that a report has the same id with and without the search.
Json sliceInputsJson(const Report& report);

/// Reads back the measured figures, and derives the rest anew.
Report readReport(const JsonField& field, const ResolvedPolicy& policy);

/// Covers the evidence id, the terms and the figures that the gates read.
std::string reportId(const std::string& evidenceId, const ResolvedTerms& resolved, const Report& report);

} // namespace calibrant
