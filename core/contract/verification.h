#pragma once

#include "contract/contract.h"
#include "contract/envelope.h"

namespace calibrant {

/// In the order in which they are checked.
enum class Rejection : std::uint8_t { Untrusted, InvalidContract, Unqualified, NotYetValid, Stale, Expired };
inline constexpr Names<Rejection, 6> kRejectionNames{
    {"untrusted", "invalid-contract", "unqualified", "not-yet-valid", "stale", "expired"}};

struct Verification {
    /// Absent if the contract is valid.
    std::optional<Rejection> rejection;
    /// What is wrong and what to do.
    std::string message;
    /// Empty if the envelope is malformed.
    std::string contractId;
    /// The fingerprints of the trusted keys that signed.
    std::vector<std::string> signers;
    /// Present once a trusted key is found to have signed a sound payload, even if its time is up.
    std::optional<Contract> contract;

    [[nodiscard]] bool valid() const { return !rejection; }
};

/// Checks the signatures, and only then reads the payload. One of `trusted` must have signed. Does no I/O.
Verification verify(std::string_view envelopeText, const std::vector<PublicKey>& trusted, Instant at);

} // namespace calibrant
