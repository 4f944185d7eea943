#pragma once

#include "contract/contract.h"
#include "contract/keys.h"
#include "policy/signing_rules.h"
#include "study/analysis.h"

namespace calibrant {

/// A contract file as it reads, with no word on whether to trust it.
struct UntrustedContract {
    std::string id;
    Contract contract;
    /// What the signatures claim to be from. What cannot be a signature is left out.
    std::vector<std::string> keyIds;

    static UntrustedContract parse(std::string_view text);
    /// As parse(), with the file's name in any error.
    static UntrustedContract read(const std::string& path, std::string_view text);
    static UntrustedContract load(const std::string& path);
};

struct ExportOptions {
    /// Absent for the default.
    std::optional<std::int64_t> validDays;
    std::optional<UntrustedContract> previous;
    /// A search that is already done. Without one, drafting reads the cohort again to make it.
    SliceSearchPtr slices = {};
};

/// Something that the signer should know, which does not stand in the way.
struct SigningNotice {
    enum class Kind : std::uint8_t { Shortened, CalibratorUnnamed, CostsUnversioned, EarlierStillServes };

    Kind kind;
    std::string text;
};

struct Draft {
    Contract contract;
    std::vector<SigningNotice> notices;
};

/// How a contract says that this cohort was read, before its private filters are sealed.
ImportSettings signedSettingsOf(const Cohort& cohort);

/// What a study would be as a contract, signable or not, but for its version and dates. Nothing without costs.
std::optional<Contract> contractOf(const Evidence& evidence, const Analysis& analysis);

/// Whether two different cost tables go by one version.
bool needsNewCostVersion(const CostTable& before, const CostTable& after);

/// Throws a Refusal that lists all that stands in the way of signing.
Draft draftContract(const Evidence& evidence, const Terms& terms, const ExportOptions& options, Instant now);

/// Throws a Refusal if the cohort's file is no longer the one that was analysed.
void requireUnchangedCohort(const Evidence& evidence, Progress& progress);

/// The contract with the values of its private filters sealed, so that its evidence can be checked. It may read the
/// cohort again.
Contract withFiltersSealed(Contract contract, const Evidence& evidence, Progress& progress);

/// Signs, checks that the result verifies, and writes a new file. Returns the contract's id.
std::string writeContract(const Contract& contract, const PrivateKey& key, const std::string& path);

/// Writes NAME.key and NAME.pub, or neither.
PrivateKey writeNewKey(const std::string& name, const Secret& passphrase);
PublicKey loadPublicKey(const std::string& path);

} // namespace calibrant
