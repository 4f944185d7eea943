#include "signing/export.h"

#include "cli/earlier_contracts.h"
#include "cli/passphrase.h"
#include "cli/study_options.h"
#include "cli/text_table.h"
#include "files/small_files.h"
#include "study/cohort_change.h"

#include <iostream>

namespace calibrant::cli {
namespace {

int runExport(const Arguments& arguments) {
    const std::string output = arguments.text("--output");
    const std::string path = arguments.text("study");
    requireAbsent(output);
    const Study study = loadStudy(path);
    ExportOptions options{arguments.whole("--valid-days"), {}};
    const std::string previous = arguments.text("--supersedes");
    if (!previous.empty()) {
        options.previous = loadSignedContract(previous, {}).file.claims;
    }
    const Evidence evidence = loadEvidence(study, {.hashed = true});
    if (const auto change = changeSinceSaved(study, evidence)) {
        throw Refusal(*change + " What it attests was said of the earlier rows. Check the report, and each statement "
                                "under attest; then remove saved_on from the study, or confirm them in the window.");
    }
    Draft draft = draftContract(evidence, study.terms, options, now());
    const PrivateKey key = loadPrivateKey(arguments);
    if (!previous.empty()) {
        std::ignore = loadEarlierContract(previous, arguments, key.publicKey());
    }
    Progress progress;
    draft.contract = withFiltersSealed(draft.contract, evidence, progress);
    const std::string id = writeContract(draft.contract, key, output);

    std::cout << "Signed " << printable(output) << ", " << id << '\n';
    printSummary(std::cout, summarize(draft.contract));
    for (const SigningNotice& notice : draft.notices) {
        std::cerr << notice.text << '\n';
    }
    return kDone;
}

} // namespace

Command exportCommand() {
    return {"export",
            "Sign a study whose evidence qualifies, as a contract",
            "  calibrant-cli export review.study.json --key owner.key -o review-v1.contract.json\n"
            "  calibrant-cli export review.study.json --key owner.key -o review-v2.contract.json --supersedes "
            "review-v1.contract.json",
            {{"study", "FILE", "The study", Occurs::Required},
             {"--key", "KEY", "The private key to sign with", Occurs::Required},
             {"--output", "CONTRACT", "The contract to write; never overwritten", Occurs::Required},
             {"--supersedes", "CONTRACT", "The previous version"},
             earlierTrustOption(),
             {"--valid-days", "N", "How long it lasts (default 90, at most 365)"},
             passphraseOption()},
            runExport};
}

} // namespace calibrant::cli
