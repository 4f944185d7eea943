#pragma once

#include "cli/command.h"
#include "signing/versions.h"

namespace calibrant::cli {

Option earlierTrustOption();

/// A signed contract that is compared or replaced, and so need not be in force. With --trust, a key of that file, or
/// `own`, must have signed it. Without, standard error says so if its signatures could not be checked.
EarlierContract loadEarlierContract(const std::string& path, const Arguments& arguments,
                                    const std::optional<PublicKey>& own = {});

} // namespace calibrant::cli
