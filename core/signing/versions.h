#pragma once

#include "contract/summary.h"
#include "signing/contract_files.h"

// Which earlier version of a policy a new one is to be held against.
namespace calibrant {

/// A contract that another is compared with or follows.
struct EarlierContract {
    ContractFile file;
    /// Whether a key that the user trusts is known to have signed it.
    bool isConfirmed = false;
};

/// Throws a Refusal if no one has signed it, or if it claims a signature by one of `trust`'s keys that is not good, as
/// when it was edited afterwards. It may have ended, and may still lack approvals.
EarlierContract loadSignedContract(const std::string& path, const Trust& trust);

/// The versions of this contract's policy that came before it, the latest first.
std::vector<const ContractFile*> versionsBefore(const Contract& contract, const std::vector<ContractFile>& known);

/// The latest of those that `key` signed, by its signature and not by what the file claims. Null if there is none.
const ContractFile* lastApprovedBy(const PublicKey& key, const Contract& contract,
                                   const std::vector<ContractFile>& known);

/// What has changed for whoever holds `key`: since the last version that they signed, and since the version before
/// where that is another. Without a key, only the second. Empty for a first version.
std::vector<SummaryLine> changesFor(const std::optional<PublicKey>& key, const Contract& contract,
                                    const std::vector<ContractFile>& known);

} // namespace calibrant
