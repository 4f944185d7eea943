#include "cli/passphrase.h"
#include "files/small_files.h"
#include "signing/export.h"

#include <iostream>

namespace calibrant::cli {
namespace {

int runKeygen(const Arguments& arguments) {
    const std::string name = arguments.text("--output");
    requireAbsent(name + ".key");
    requireAbsent(name + ".pub");
    const bool isPlain = arguments.has("--no-passphrase");
    if (isPlain && arguments.has("--passphrase-file")) {
        throw InputError("Give --no-passphrase or --passphrase-file, not both.");
    }
    const PrivateKey key =
        writeNewKey(name, isPlain ? Secret() : readPassphrase(arguments, "Passphrase for the new key: ", true));
    std::cout << "Wrote " << printable(name) << ".key, which stays with you, and " << printable(name)
              << ".pub, for whoever verifies.\nFingerprint " << key.publicKey().fingerprint() << '\n';
    return kDone;
}

} // namespace

Command keygenCommand() {
    return {"keygen",
            "Make a key to sign contracts with",
            "  calibrant-cli keygen -o owner\n"
            "  calibrant-cli keygen -o pipeline --no-passphrase",
            {{"--output", "NAME", "Writes NAME.key and NAME.pub; never overwritten", Occurs::Required},
             passphraseOption(),
             {"--no-passphrase", "", "Leave the key unencrypted, for automation"}},
            runKeygen};
}

} // namespace calibrant::cli
