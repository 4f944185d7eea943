#include "cli/passphrase.h"
#include "cli/text_table.h"
#include "files/small_files.h"
#include "signing/contract_files.h"
#include "signing/versions.h"

#include <unistd.h>

#include <iostream>

namespace calibrant::cli {
namespace {

void requireConsent(const Arguments& arguments, const std::string& id) {
    if (arguments.has("--expect")) {
        if (arguments.text("--expect") != id) {
            throw Refusal("This is not the contract that was expected: its id is " + id + ". Nothing was signed.");
        }
        return;
    }
    if (isatty(STDIN_FILENO) == 0) {
        throw InputError("Approving needs a yes, and there is no terminal to ask at.",
                         "Read the terms above, then give --expect " + id);
    }
    std::cerr << "Sign exactly this? Type yes: ";
    std::string answer;
    std::getline(std::cin, answer);
    if (asciiLower(trimmed(answer)) != "yes" && asciiLower(trimmed(answer)) != "y") {
        throw Refusal("Nothing was signed.");
    }
}

int runApprove(const Arguments& arguments) {
    const std::string path = arguments.text("contract");
    const std::string text = readSmallFile(path);
    std::optional<UntrustedContract> file;
    try {
        file = UntrustedContract::parse(text);
    } catch (const InputError& error) {
        throw Refusal(std::string("This is not a sound contract, so it cannot be approved. ") + error.what());
    }
    requireApprovable(file->contract, now());
    // The key says who is reading, and so which version they last saw.
    const PrivateKey key = loadPrivateKey(arguments);
    Progress progress;
    std::vector<SummaryLine> lines =
        changesFor(key.publicKey(), file->contract,
                   file->contract.version > 1 ? findContracts({path}, progress) : std::vector<ContractFile>());
    std::ranges::copy(summarize(file->contract), std::back_inserter(lines));
    std::cout << "Contract " << file->id << '\n';
    printSummary(std::cout, lines);
    std::cout.flush();
    requireConsent(arguments, file->id);
    approveContract(path, file->id, key);
    std::cout << "Signed with " << key.publicKey().fingerprint() << '\n';
    return kDone;
}

} // namespace

Command approveCommand() {
    return {"approve",
            "Read a contract, and add your signature to it",
            "  calibrant-cli approve review-v1.contract.json --key controller.key",
            {{"contract", "FILE", "The contract, which is changed in place", Occurs::Required},
             {"--key", "KEY", "The private key to sign with", Occurs::Required},
             {"--expect", "CONTRACT_ID", "Sign without asking, if the contract has this id"},
             passphraseOption()},
            runApprove};
}

} // namespace calibrant::cli
