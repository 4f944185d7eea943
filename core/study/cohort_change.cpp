#include "study/cohort_change.h"

#include "base/format.h"

namespace calibrant {

CohortFingerprint fingerprintOf(const Evidence& evidence) {
    const Cohort& cohort = *evidence.source;
    const auto& calibrator = evidence.calibrator;
    return {cohort.fileSha256, cohort.rows, cohort.events,
            calibrator && calibrator->fitShare == 0 ? calibrator->fitEvidenceId : ""};
}

std::optional<std::string> changeSinceSaved(const Study& study, const Evidence& evidence) {
    const auto& then = study.savedOn;
    const CohortFingerprint present = fingerprintOf(evidence);
    if (then && then->sha256 != present.sha256) {
        const auto sizeOf = [](const CohortFingerprint& rows) {
            return format::counted(rows.rows, "row") + " with " + format::counted(rows.events, "event");
        };
        return printable(fileNameOf(evidence.source->source.path)) + " has changed since this study was saved. " +
               (sizeOf(*then) == sizeOf(present) ? "It still has " + sizeOf(present)
                                                 : "It had " + sizeOf(*then) + ", and now has " + sizeOf(present)) +
               ".";
    }
    if (then && !then->fitEvidenceId.empty() && !present.fitEvidenceId.empty() &&
        then->fitEvidenceId != present.fitEvidenceId) {
        return printable(evidence.calibrator.value().fitName) +
               ", on which the calibrator is fitted, has changed since this study was saved.";
    }
    return std::nullopt;
}

bool sharesAttestations(const Evidence& before, const Evidence& after) {
    const auto subjectOf = [](const Cohort& cohort) {
        const ImportSettings& settings = cohort.source.settings;
        return std::tie(cohort.fileSha256, cohort.rows, cohort.events, settings.sheet, settings.where, settings.score,
                        settings.label, settings.weight);
    };
    return subjectOf(*before.source) == subjectOf(*after.source);
}

} // namespace calibrant
