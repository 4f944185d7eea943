#include "contract/verification.h"

#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

bool counts(const PublicKey& key, const Envelope& envelope, const Trust& trust) {
    return !trust.revokedKeys.contains(key.fingerprint()) && envelope.isSignedBy(key);
}

/// The one thing read from a payload before its roles are known to have signed, since it says which roles those are.
std::string policyNamedIn(const std::string& payload) {
    const Json json = parseJson(payload);
    return JsonField(json, "").at("predicate").at("terms").at("policy").text();
}

} // namespace

std::vector<RoleStatus> rolesOf(const Envelope& envelope, const Trust& trust, const std::string& policy) {
    std::vector<RoleStatus> roles;
    if (const auto listed = trust.policies.find(policy); listed != trust.policies.end()) {
        for (const auto& [title, role] : listed->second.roles) {
            RoleStatus& status = roles.emplace_back(RoleStatus{title, role.count, {}, {}});
            for (const std::string& name : role.signers) {
                const PublicKey& key = trust.signers.at(name);
                if (!trust.revokedKeys.contains(key.fingerprint())) {
                    (envelope.isSignedBy(key) ? status.signedBy : status.yetToSign).push_back(name);
                }
            }
        }
    }
    return roles;
}

void Verification::reject(Reason reason, std::string message) {
    if (!rejection_ || reason < *rejection_) {
        rejection_ = reason;
        message_ = std::move(message);
    }
}

void Verification::checkSignatures(const Envelope& envelope, const Trust& trust) {
    for (const auto& [name, key] : trust.signers) {
        if (counts(key, envelope, trust)) {
            signers_.push_back(name);
        }
    }
    if (signers_.empty()) {
        reject(Reason::Untrusted,
               "No trusted key signed this contract as it stands: another key did, the key is revoked, or the contract "
               "was changed afterwards. Ask the signer for their public key, or for a fresh copy.");
    } else if (!trust.isOneKey) {
        const std::string policy = policyNamedIn(envelope.payload());
        roles_ = rolesOf(envelope, trust, policy);
        std::vector<std::string> missing;
        for (const RoleStatus& role : roles_) {
            if (!role.isMet()) {
                missing.push_back(inQuotes(role.role) + " has " + std::to_string(role.signedBy.size()) + " of " +
                                  std::to_string(role.needed));
            }
        }
        if (roles_.empty()) {
            reject(Reason::Untrusted, "The trust file does not list the policy " + inQuotes(policy) +
                                          ". Add it, with the roles that must sign.");
        } else if (!missing.empty()) {
            reject(Reason::Untrusted,
                   "Signatures are missing: the role " + join(missing) + ". Ask them to approve it.");
        }
    }
}

std::optional<std::pair<Reason, std::string>> faultAt(const Contract& contract, Instant at) {
    const Qualification qualification = qualify(contract.report, contract.terms, std::max(at, contract.notBefore));
    for (const Failure& failure : qualification.failures) {
        if (failure.gate != Gate::Fresh) {
            return std::pair(Reason::Unqualified, "The evidence does not qualify. " + failure.message());
        }
    }
    if (at < contract.notBefore) {
        return std::pair(Reason::NotYetValid, "The contract starts at " + toText(contract.notBefore) + ".");
    }
    if (!qualification.qualified()) {
        return std::pair(Reason::Stale, qualification.failures[0].finding + " Sign a new version on recent cases.");
    }
    if (at >= contract.expires) {
        return std::pair(Reason::Expired,
                         "The contract ended at " + toText(contract.expires) + ". Sign a new version.");
    }
    return std::nullopt;
}

Verification verify(std::string_view envelopeText, const Trust& trust, Instant at) {
    trust.check();
    Verification result;
    bool isTrusted = false;
    try {
        const Envelope envelope = Envelope::parse(envelopeText);
        result.contractId_ = envelope.contractId();
        result.checkSignatures(envelope, trust);
        isTrusted = result.valid();
        if (!isTrusted) {
            return result;
        }
        if (trust.revokedContracts.contains(result.contractId_)) {
            result.reject(Reason::Revoked, "The trust file revokes this contract. Use another version.");
        }
        const Contract& contract = result.contract_.emplace(Contract::parse(envelope.payload()));
        if (const auto policy = trust.policies.find(contract.terms.policyName);
            policy != trust.policies.end() && contract.version < policy->second.minVersion) {
            result.reject(Reason::Superseded, "This is version " + std::to_string(contract.version) +
                                                  ", and the trust file asks for version " +
                                                  std::to_string(policy->second.minVersion) + " or later.");
        }
        if (const auto fault = faultAt(contract, at)) {
            result.reject(fault->first, fault->second);
        }
    } catch (const InputError& error) {
        result.reject(isTrusted ? Reason::InvalidContract : Reason::Untrusted,
                      (isTrusted ? "" : "This is not a signed contract. ") + std::string(error.what()));
    }
    return result;
}

} // namespace calibrant
