#include "cli/command.h"
#include "cli/text_table.h"
#include "contract/verification.h"
#include "study/export.h"
#include "study/files.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace calibrant::cli {
namespace {

Json verificationJson(const Verification& result) {
    return {{"valid", result.valid()},
            {"reason", result.rejection ? Json(kRejectionNames(*result.rejection)) : Json()},
            {"message", result.valid() ? Json() : Json(result.message)},
            {"contract_id", result.contractId.empty() ? Json() : Json(result.contractId)},
            {"version", result.contract ? Json(result.contract->version) : Json()},
            {"signers", result.signers}};
}

int run(const Arguments& arguments) {
    const PublicKey key = loadPublicKey(arguments.text("--trust"));
    const Verification result = verify(readSmallFile(arguments.text("contract")), {key}, now());
    if (arguments.has("--json")) {
        std::cout << prettyJson(verificationJson(result));
    } else if (result.rejection) {
        std::cout << "Not valid (" << kRejectionNames(*result.rejection) << "). " << result.message << '\n';
    } else if (result.contract) {
        std::cout << "Valid: " << result.contractId << "\nSigned by " << join(result.signers) << '\n';
        printSummary(std::cout, summarize(*result.contract));
    }
    return result.valid() ? kDone : kRefused;
}

} // namespace

Command verifyCommand() {
    return {"verify",
            "Check a contract's signatures, terms and dates",
            "  calibrant-cli verify review-v1.contract.json --trust owner.pub",
            {{"contract", "FILE", "The contract", Occurs::Required},
             {"--trust", "TRUST", "A public key that must have signed", Occurs::Required},
             {"--json", "", "Print JSON"}},
            run};
}

} // namespace calibrant::cli
