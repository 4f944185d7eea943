#pragma once

#include "policy/calibrator.h"
#include "policy/gates.h"
#include "policy/import_settings.h"

namespace calibrant {

/// What a contract's payload says. Holding one proves nothing: only verify() vouches for it.
struct Contract {
    std::int64_t version = 1;
    /// The previous version's id. Empty for version 1.
    std::string supersedes;
    Instant notBefore;
    Instant expires;
    ResolvedPolicy terms;
    std::string cohortName;
    std::string cohortSha256;
    ImportSettings settings;
    std::optional<Calibrator> calibrator;
    std::string evidenceId;
    double skipped = 0;
    Report report;

    /// The in-toto Statement.
    [[nodiscard]] std::string payload() const;

    /// Counts exactly, and other figures within 1e-9. Throws InputError.
    void requireSameFigures(const Contract& rebuilt) const;

    /// Reads a payload and rechecks all that its figures allow, but for the gates. Throws InputError.
    static Contract parse(std::string_view payload);
};

/// A report with its format and ids, as `report --json` prints it and a contract holds it.
Json identifiedReportJson(const Report& report, const ResolvedTerms& resolved, const Qualification& qualification,
                          const std::string& evidenceId, double skipped);

} // namespace calibrant
