#include "cli/study_options.h"
#include "files/small_files.h"
#include "policy/signing_rules.h"
#include "study/analysis.h"
#include "study/cohort_change.h"
#include "study/recalibration.h"
#include "table/rereadable.h"

#include <iostream>

namespace calibrant::cli {
namespace {

int runInit(const Arguments& arguments) {
    const std::string output = arguments.text("--output");
    requireAbsent(output);
    Study study = studyFrom(arguments.text("cohort"), arguments);
    if (isStream(study.cohort.path)) {
        throw InputError("A study names its cohort's file, so the cohort cannot come from a pipe. Save it first.");
    }
    const Evidence evidence = loadEvidence(study, {.hashed = true});
    // Options may have chosen other rows than those that an earlier study's attestations were made for.
    if (changeSinceSaved(study, evidence) ||
        (!study.terms.attest.empty() && study.cohort != loadStudy(arguments.text("cohort")).cohort)) {
        study.terms.attest.clear();
    }
    study.savedOn = fingerprintOf(evidence);
    study.cohort = evidence.cohort->source;
    if (evidence.calibrator && !study.terms.scope.names.contains("calibrator")) {
        study.terms.scope.names = termsForCalibrator(study.terms, evidence.calibrator).scope.names;
    }
    study.terms = prefilled(study.terms, evidence);
    const Analysis analysis = price(evidence, study.terms, now());
    createFile(output, studyText(study, output), Content::Study);

    std::cout << "Wrote " << printable(output) << ".\n";
    for (const Failure& failure : analysis.qualification.failures) {
        std::cerr << "Not qualified: " << failure.message() << '\n';
    }
    for (const std::string& missing : missingForSigning(analysis.terms, analysis.qualification)) {
        std::cerr << "Before signing: " << missing << '\n';
    }
    return kDone;
}

} // namespace

Command initCommand() {
    return {"init", "Start a study from a cohort, with every default written out",
            "  calibrant-cli init cohort.csv --cost-fp 12 --cost-fn 80 --hold 0 -o review.study.json",
            withStudyOptions({{"cohort", "FILE", "The cohort", Occurs::Required},
                              {"--output", "STUDY", "The study to write; never overwritten", Occurs::Required}}),
            runInit};
}

} // namespace calibrant::cli
