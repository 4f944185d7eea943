#pragma once

#include "contract/keys.h"

#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace calibrant {

/// Whose signatures count, and for which policies. It never comes from a contract.
struct Trust {
    struct Role {
        std::set<std::string> signers;
        std::int64_t count = 1;
    };
    struct Policy {
        std::int64_t minVersion = 1;
        std::map<std::string, Role> roles;
    };

    std::map<std::string, PublicKey> signers;
    std::map<std::string, Policy> policies;
    /// Fingerprints, and contract ids.
    std::set<std::string> revokedKeys;
    std::set<std::string> revokedContracts;
    /// Set for a bare public key, which must have signed whatever the policy.
    bool isOneKey = false;

    static Trust ofKey(const PublicKey& key);
    /// A public key's PEM, or a trust file. Throws InputError.
    static Trust parse(std::string_view text);

    /// Throws InputError for what would make a role empty words.
    void check() const;
    [[nodiscard]] std::string text() const;

    /// Adds the key unless it is listed, under `name` or a free name like it, and returns the name that it has.
    std::string addSigner(const std::string& name, const PublicKey& key);
    /// Only what a service of this one policy needs.
    [[nodiscard]] Trust forPolicy(const std::string& policy) const;
};

} // namespace calibrant
