#include "contract/verification.h"

namespace calibrant {
namespace {

Verification rejected(Verification result, Rejection rejection, std::string message) {
    result.rejection = rejection;
    result.message = std::move(message);
    return result;
}

Verification judged(Verification result, const Contract& contract, Instant at) {
    result.contract = contract;
    const Qualification qualification = qualify(contract.report, contract.terms, std::max(at, contract.notBefore));
    for (const Failure& failure : qualification.failures) {
        if (failure.gate != Gate::Fresh) {
            return rejected(result, Rejection::Unqualified, "The evidence does not qualify. " + failure.message());
        }
    }
    if (at < contract.notBefore) {
        return rejected(result, Rejection::NotYetValid, "The contract starts at " + toText(contract.notBefore) + ".");
    }
    if (!qualification.qualified()) {
        return rejected(result, Rejection::Stale,
                        qualification.failures[0].finding + " Sign a new version on recent cases.");
    }
    if (at >= contract.expires) {
        return rejected(result, Rejection::Expired,
                        "The contract ended at " + toText(contract.expires) + ". Sign a new version.");
    }
    return result;
}

} // namespace

Verification verify(std::string_view envelopeText, const std::vector<PublicKey>& trusted, Instant at) {
    Verification result;
    try {
        const Envelope envelope = Envelope::parse(envelopeText);
        result.contractId = envelope.contractId();
        for (const PublicKey& key : trusted) {
            if (envelope.isSignedBy(key) && std::ranges::count(result.signers, key.fingerprint()) == 0) {
                result.signers.push_back(key.fingerprint());
            }
        }
        if (result.signers.empty()) {
            return rejected(result, Rejection::Untrusted,
                            "No trusted key signed this contract as it stands: another key did, or it was changed "
                            "afterwards. Ask the signer for their public key, or for a fresh copy.");
        }
        return judged(result, Contract::parse(envelope.payload()), at);
    } catch (const InputError& error) {
        return result.signers.empty() ? rejected(result, Rejection::Untrusted,
                                                 std::string("This is not a signed contract. ") + error.what())
                                      : rejected(result, Rejection::InvalidContract, error.what());
    }
}

} // namespace calibrant
