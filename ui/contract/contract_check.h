#pragma once

#include "contract/standing.h"
#include "signing/contract_files.h"
#include "widgets/text_table.h"

namespace calibrant {

/// A contract file as a trust file judges it.
struct CheckedContract {
    std::string path;
    std::string text;
    /// Absent if the file is not sound, and then `fault` says why.
    std::optional<UntrustedContract> claims = {};
    std::string fault = {};
    bool isValid = false;
    bool hasTrustedSigner = false;
    Standing standing = {};
    /// Those whose signatures are good, by their names in the trust file; then how many others there are.
    QStringList signers = {};
    /// Each role with who has signed and who has yet to, and then any other signature.
    TableRows signerRows = {};

    [[nodiscard]] std::string policyName() const { return claims ? claims->contract.terms.policyName : ""; }
};

/// `text` must be an envelope. For a worker.
CheckedContract checkContract(const std::string& path, const std::string& text, const Trust& trust);

/// The versions of one policy, as the user's trust file judges them.
struct CheckedVersions {
    Trust trust;
    /// Why the trust file, and why the contract on show, could not be read now.
    QString trustFault;
    QString readFault;
    /// Those of every policy.
    std::vector<ContractFile> found;
    std::optional<CheckedContract> shown;
    /// The newest first, with the one on show among them.
    std::vector<CheckedContract> versions;
    /// The last version before the one on show that the user signed, or else the one that it replaces.
    std::optional<Contract> baseline;
};

/// Reads the contract at `path` again, since someone may have approved it, and falls back on `text`. With no path, it
/// checks the versions of `draftPolicy`. For a worker.
CheckedVersions checkVersions(const std::string& path, const std::string& text, const std::string& draftPolicy,
                              Progress& progress);

} // namespace calibrant
