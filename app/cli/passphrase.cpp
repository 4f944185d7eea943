#include "cli/passphrase.h"

#include "cohort/cohort.h"
#include "files/small_files.h"

#include <openssl/evp.h>
#include <unistd.h>

#include <cstring>

namespace calibrant::cli {
namespace {

Secret typedPassphrase(const std::string& prompt, bool askTwice) {
    if (isatty(STDIN_FILENO) == 0) {
        throw InputError("A passphrase is needed, and there is no terminal to ask at.",
                         askTwice ? "Give --passphrase-file, or --no-passphrase for automation."
                                  : "Give --passphrase-file.");
    }
    std::string buffer(1024, '\0');
    const int status =
        EVP_read_pw_string(buffer.data(), static_cast<int>(buffer.size() - 1), prompt.c_str(), askTwice ? 1 : 0);
    buffer.resize(std::strlen(buffer.c_str()));
    Secret passphrase(std::move(buffer));
    if (status != 0) {
        throw InputError("The passphrase was not given, or not the same twice. Try again.");
    }
    return passphrase;
}

Secret firstLineOf(const std::string& path) {
    const Secret text = readSecretFile(path);
    return Secret(std::string(text.view().substr(0, text.view().find_first_of("\r\n"))));
}

} // namespace

Option passphraseOption() {
    return {"--passphrase-file", "FILE", "Read the key's passphrase from this file's first line"};
}

Secret readPassphrase(const Arguments& arguments, const std::string& prompt, bool askTwice) {
    Secret passphrase = arguments.has("--passphrase-file") ? firstLineOf(arguments.text("--passphrase-file"))
                                                           : typedPassphrase(prompt, askTwice);
    if (passphrase.view().empty()) {
        throw InputError("The passphrase is empty.", askTwice ? "Choose one, or give --no-passphrase." : "");
    }
    return passphrase;
}

PrivateKey loadPrivateKey(const Arguments& arguments) {
    const std::string path = arguments.text("--key");
    const Secret pem = readSecretFile(path);
    const Secret passphrase =
        PrivateKey::isEncrypted(pem.view())
            ? readPassphrase(arguments, "Passphrase for " + printable(fileNameOf(path)) + ": ", false)
            : Secret();
    try {
        return PrivateKey::fromPem(pem.view(), passphrase);
    } catch (const InputError& error) {
        throw inFile(path, error);
    }
}

} // namespace calibrant::cli
