#include "study/export.h"

#include "cli/passphrase.h"
#include "cli/study_options.h"
#include "cli/text_table.h"
#include "study/files.h"

#include <iostream>

namespace calibrant::cli {
namespace {

int runExport(const Arguments& arguments) {
    const std::string output = arguments.text("--output");
    const std::string path = arguments.text("study");
    requireAbsent(output);
    const Study study = loadStudy(path);
    ExportOptions options{arguments.whole("--valid-days"), {}};
    if (arguments.has("--supersedes")) {
        options.previous = UntrustedContract::load(arguments.text("--supersedes"));
    }
    const Draft draft = draftContract(loadEvidence(study, {.hashed = true}), study.terms, options, now());
    const std::string id = writeContract(draft.contract, loadPrivateKey(arguments), output);

    std::cout << "Signed " << printable(output) << ", " << id << '\n';
    printSummary(std::cout, summarize(draft.contract));
    for (const std::string& notice : draft.notices) {
        std::cerr << notice << '\n';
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
             {"--valid-days", "N", "How long it lasts (default 90, at most 365)"},
             passphraseOption()},
            runExport};
}

} // namespace calibrant::cli
