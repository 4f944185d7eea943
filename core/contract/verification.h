#pragma once

#include "contract/contract.h"
#include "contract/envelope.h"
#include "contract/trust.h"

namespace calibrant {

/// Why a contract is refused or a case is held, in the order of checking; and the two notes on a decided case.
enum class Reason : std::uint8_t {
    Untrusted,
    Revoked,
    InvalidContract,
    Superseded,
    Unqualified,
    NotYetValid,
    Stale,
    Expired,
    ScopeMismatch,
    InvalidScore,
    BelowResolution,
    Unsupported,
    Tie,
    Capacity
};
inline constexpr Names<Reason, 14> kReasonNames{
    {"untrusted", "revoked", "invalid-contract", "superseded", "unqualified", "not-yet-valid", "stale", "expired",
     "scope-mismatch", "invalid-score", "below-resolution", "unsupported", "tie", "capacity"}};

class Verification;

/// Checks the signatures, and only then believes the payload. Keeps no state and does no I/O.
Verification verify(std::string_view envelopeText, const Trust& trust, Instant at);

struct RoleStatus {
    std::string role;
    std::int64_t needed = 1;
    std::vector<std::string> signedBy;
    std::vector<std::string> yetToSign;

    [[nodiscard]] bool isMet() const { return std::ssize(signedBy) >= needed; }
};

/// Only verify() makes one, and nothing can decide without one.
class Verification {
public:
    [[nodiscard]] bool valid() const { return !rejection_; }
    [[nodiscard]] std::optional<Reason> rejection() const { return rejection_; }
    /// What is wrong and what to do.
    [[nodiscard]] const std::string& message() const { return message_; }
    /// Empty if the envelope is malformed.
    [[nodiscard]] const std::string& contractId() const { return contractId_; }
    /// The trusted signers whose signatures are good, by their names in the trust file.
    [[nodiscard]] const std::vector<std::string>& signers() const { return signers_; }
    [[nodiscard]] const std::vector<RoleStatus>& roles() const { return roles_; }
    /// Present once every role is found to have signed a sound payload, even if it has ended, or is superseded or
    /// revoked.
    [[nodiscard]] const std::optional<Contract>& contract() const { return contract_; }

    /// For a further check that has failed. There is no way back to valid.
    void reject(Reason reason, std::string message);

private:
    friend Verification verify(std::string_view envelopeText, const Trust& trust, Instant at);
    Verification() = default;

    void checkSignatures(const Envelope& envelope, const Trust& trust);

    std::optional<Reason> rejection_;
    std::string message_;
    std::string contractId_;
    std::vector<std::string> signers_;
    std::vector<RoleStatus> roles_;
    std::optional<Contract> contract_;
};

/// What the gates and the clock say of a sound contract, with the message.
std::optional<std::pair<Reason, std::string>> faultAt(const Contract& contract, Instant at);

/// Who has signed for each role of a policy, and who may yet. Empty if the policy is not listed.
std::vector<RoleStatus> rolesOf(const Envelope& envelope, const Trust& trust, const std::string& policy);

} // namespace calibrant
