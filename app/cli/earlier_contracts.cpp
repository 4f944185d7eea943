#include "cli/earlier_contracts.h"

#include <iostream>

namespace calibrant::cli {

Option earlierTrustOption() {
    return {"--trust", "TRUST", "A trust file or public key, to check who signed the contracts that are read"};
}

EarlierContract loadEarlierContract(const std::string& path, const Arguments& arguments,
                                    const std::optional<PublicKey>& own) {
    Trust trust = arguments.has("--trust") ? loadTrust(arguments.text("--trust")) : Trust{};
    if (own) {
        trust.addSigner("own", *own);
    }
    EarlierContract earlier = loadSignedContract(path, trust);
    const std::string name = printable(fileNameOf(path));
    if (!earlier.isConfirmed && arguments.has("--trust")) {
        throw Refusal("No trusted key signed " + name + ". Ask its signer for their public key, or for a fresh copy.");
    }
    if (!earlier.isConfirmed) {
        std::cerr << "The signatures of " << name
                  << " were not checked, so this is only what the file claims. Give --trust to check them.\n";
    }
    return earlier;
}

} // namespace calibrant::cli
