#include "contract/trust.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

constexpr const char* kFormat = "calibrant/trust/1";

std::set<std::string> setAt(const JsonField& json, const char* key) {
    const std::vector<std::string> texts = json.find(key) ? json.at(key).texts() : std::vector<std::string>();
    return {texts.begin(), texts.end()};
}

Trust::Policy readTrustedPolicy(const JsonField& json) {
    json.allowOnly({"min_version", "roles"});
    Trust::Policy policy{json.find("min_version") ? json.at("min_version").whole() : 1, {}};
    for (const auto& [name, role] : json.at("roles").members()) {
        role.allowOnly({"signers", "count"});
        policy.roles[name] = {setAt(role, "signers"), role.find("count") ? role.at("count").whole() : 1};
        require(policy.roles[name].signers.size() == role.at("signers").items().size(),
                role.path() + " lists a signer twice.");
    }
    return policy;
}

void checkPolicy(const std::string& name, const Trust::Policy& policy, const Trust& trust) {
    const std::string of = " of the policy " + inQuotes(name);
    require(policy.minVersion >= 1, "The minimum version" + of + " must be at least 1.");
    require(!policy.roles.empty(), "There must be at least one role" + of + ".");
    std::set<std::string> placed;
    for (const auto& [title, role] : policy.roles) {
        require(role.count >= 1 && role.count <= std::ssize(role.signers),
                "The role " + inQuotes(title) + of +
                    " must need at least 1 signature, and no more than it has signers.");
        for (const std::string& signer : role.signers) {
            require(trust.signers.contains(signer), "The role " + inQuotes(title) + of + " names " + inQuotes(signer) +
                                                        ", who is not among the signers.");
            require(placed.insert(signer).second,
                    inQuotes(signer) + " is in two roles" + of + ", and one person must not approve for both.");
        }
    }
}

} // namespace

Trust Trust::ofKey(const PublicKey& key) {
    Trust trust;
    trust.signers.emplace(key.fingerprint(), key);
    trust.isOneKey = true;
    return trust;
}

Trust Trust::parse(std::string_view text) {
    if (!trimmed(text).starts_with('{')) {
        return ofKey(PublicKey::fromPem(text));
    }
    const Json json = parseJson(text);
    const JsonField root(json, "");
    require(root.textAt("format") == kFormat,
            std::string("This is not a trust file that this program knows: its format must be ") + kFormat + ".");
    root.allowOnly({"format", "signers", "policies", "revoked_keys", "revoked_contracts"});
    Trust trust;
    for (const auto& [name, key] : root.at("signers").members()) {
        try {
            trust.signers.emplace(name, PublicKey::fromPem(key.text()));
        } catch (const InputError& error) {
            throw InputError("The signer " + inQuotes(name) + ": " + error.what());
        }
    }
    for (const auto& [name, policy] : root.at("policies").members()) {
        trust.policies[name] = readTrustedPolicy(policy);
    }
    trust.revokedKeys = setAt(root, "revoked_keys");
    trust.revokedContracts = setAt(root, "revoked_contracts");
    trust.check();
    return trust;
}

void Trust::check() const {
    std::set<std::string> fingerprints;
    for (const auto& [name, key] : signers) {
        require(fingerprints.insert(key.fingerprint()).second,
                "The key of " + inQuotes(name) + " is listed twice, and would count as two people.");
    }
    for (const auto& [name, policy] : policies) {
        checkPolicy(name, policy, *this);
    }
    // A mistyped entry would revoke nothing, without a word.
    for (const std::string& key : revokedKeys) {
        require(key.starts_with("SHA256:") && key.size() == 50,
                "The revoked key " + inQuotes(key) + " is not a fingerprint: SHA256: and 43 characters.");
    }
    for (const std::string& id : revokedContracts) {
        require(isId(id),
                "The revoked contract " + inQuotes(id) + " is not an id: sha256: and 64 hex digits in lower case.");
    }
}

std::string Trust::text() const {
    Json json{{"format", kFormat},
              {"signers", Json::object()},
              {"policies", Json::object()},
              {"revoked_keys", revokedKeys},
              {"revoked_contracts", revokedContracts}};
    for (const auto& [name, key] : signers) {
        json["signers"][name] = key.pem();
    }
    for (const auto& [name, policy] : policies) {
        json["policies"][name]["min_version"] = policy.minVersion;
        for (const auto& [title, role] : policy.roles) {
            json["policies"][name]["roles"][title] = {{"signers", role.signers}, {"count", role.count}};
        }
    }
    return prettyJson(json);
}

std::string Trust::addSigner(const std::string& name, const PublicKey& key) {
    for (const auto& [known, knownKey] : signers) {
        if (knownKey == key) {
            return known;
        }
    }
    std::string free = name;
    for (int number = 2; !signers.emplace(free, key).second; ++number) {
        free = name + '-' + std::to_string(number);
    }
    return free;
}

Trust Trust::forPolicy(const std::string& policy) const {
    Trust part = *this;
    std::erase_if(part.policies, [&](const auto& entry) { return entry.first != policy; });
    std::erase_if(part.signers, [&](const auto& signer) {
        return part.policies.empty() || std::ranges::none_of(part.policies.at(policy).roles, [&](const auto& role) {
                   return role.second.signers.contains(signer.first);
               });
    });
    return part;
}

} // namespace calibrant
