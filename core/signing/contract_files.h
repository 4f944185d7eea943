#pragma once

#include "contract/verification.h"
#include "signing/export.h"

namespace calibrant {

/// A public key or a trust file.
Trust loadTrust(const std::string& path);

/// Throws a Refusal unless the contract is sound and could serve now or later.
void requireApprovable(const Contract& contract, Instant now);

/// Adds a signature to the file, if it still holds the contract with this id. Others may approve at the same time.
void approveContract(const std::string& path, const std::string& contractId, const PrivateKey& key);

/// With the columns and filters that the contract names.
CohortPtr readEvidenceOf(const Contract& contract, const std::string& path, Progress& progress);

/// Rebuilds the report from the cohort at `path`, and rejects the contract if the two differ.
void verifyEvidence(Verification& verification, const std::string& path, Progress& progress);

struct ContractFile {
    std::string path;
    std::string text;
    UntrustedContract claims;
};

/// The sound contracts among these files, and among the JSON files beside them, newest version first.
/// Of several copies of one contract, that with the most signatures stands for it, unless another is in `files`.
std::vector<ContractFile> findContracts(const std::vector<std::string>& files, Progress& progress);

/// Writes a new folder with all that a service needs. Throws a Refusal unless the contract verifies under `trust`.
void writeServingKit(const std::string& folder, const std::string& contractText, const Trust& trust, Instant now);

} // namespace calibrant
