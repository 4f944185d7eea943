#include "cli/command.h"
#include "cli/text_table.h"
#include "files/small_files.h"
#include "signing/contract_files.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace calibrant::cli {
namespace {

Json verificationJson(const Verification& result) {
    return {{"valid", result.valid()},
            {"reason", result.rejection() ? Json(kReasonNames(*result.rejection())) : Json()},
            {"message", result.valid() ? Json() : Json(result.message())},
            {"contract_id", result.contractId().empty() ? Json() : Json(result.contractId())},
            {"version", result.contract() ? Json(result.contract()->version) : Json()},
            {"signers", result.signers()}};
}

int runVerify(const Arguments& arguments) {
    const Trust trust = loadTrust(arguments.text("--trust"));
    Verification result = verify(readSmallFile(arguments.text("contract")), trust, arguments.time("--at"));
    if (arguments.has("--evidence")) {
        Progress progress;
        verifyEvidence(result, arguments.text("--evidence"), progress);
    }
    if (arguments.has("--json")) {
        std::cout << prettyJson(verificationJson(result));
    } else if (const auto reason = result.rejection()) {
        std::cout << "Not valid (" << kReasonNames(*reason) << "). " << result.message() << '\n';
    } else {
        std::cout << "Valid: " << result.contractId() << "\nSigned by " << printable(join(result.signers()))
                  << (arguments.has("--evidence") ? "\nThe evidence gives the same report.\n" : "\n");
        printSummary(std::cout, summarize(result.contract().value()));
    }
    return result.valid() ? kDone : kRefused;
}

} // namespace

Command verifyCommand() {
    return {"verify",
            "Check a contract's signatures, terms and dates",
            "  calibrant-cli verify review-v1.contract.json --trust owner.pub\n"
            "  calibrant-cli verify review-v1.contract.json --trust trust.json --evidence cohort.csv --json",
            {{"contract", "FILE", "The contract", Occurs::Required},
             trustOption(),
             {"--evidence", "COHORT", "Also rebuild the report from this cohort"},
             {"--at", "TIME", "Judge as of this time, such as 2027-01-31T09:30:00Z"},
             {"--json", "", "Print JSON"}},
            runVerify};
}

} // namespace calibrant::cli
