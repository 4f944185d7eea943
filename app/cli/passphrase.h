#pragma once

#include "cli/command.h"
#include "contract/keys.h"

namespace calibrant::cli {

Option passphraseOption();

/// From --passphrase-file, or else asked for at the terminal without echo. Never empty.
Secret readPassphrase(const Arguments& arguments, const std::string& prompt, bool askTwice);

/// The key that --key names, asking for its passphrase only if it has one.
PrivateKey loadPrivateKey(const Arguments& arguments);

} // namespace calibrant::cli
