#include "contract/contract_check.h"

#include "document/own_trust.h"
#include "document/preferences.h"
#include "document/qt_text.h"
#include "files/small_files.h"
#include "signing/versions.h"

namespace calibrant {
namespace {

TableRows signerRows(const Envelope& envelope, const Trust& trust, const std::string& policy) {
    TableRows rows;
    std::set<std::string> inRoles;
    for (const RoleStatus& role : rolesOf(envelope, trust, policy)) {
        inRoles.insert(role.signedBy.begin(), role.signedBy.end());
        const std::string missing = "✗ Needs " + std::to_string(role.needed - std::ssize(role.signedBy)) +
                                    " more of: " + (role.yetToSign.empty() ? "no one is left" : join(role.yetToSign));
        rows.push_back({role.role,
                        {qs(role.isMet() ? "✓ Signed by " + join(role.signedBy) : missing),
                         role.isMet() ? Tone::Good : Tone::Bad}});
    }
    std::set<std::string> known;
    for (const auto& [name, key] : trust.signers) {
        if (envelope.isSignedBy(key) && known.insert(key.fingerprint()).second && !inRoles.contains(name)) {
            rows.push_back({"none",
                            {qs(name) + (trust.revokedKeys.contains(key.fingerprint())
                                             ? " signed with a revoked key"
                                             : " signed, and has no role in your trust file"),
                             Tone::Warning}});
        }
    }
    for (const Envelope::Signature& signature : envelope.signatures()) {
        if (known.insert(signature.keyId).second) {
            rows.push_back({"none", {"Not confirmed: " + qs(signature.keyId), Tone::Warning}});
        }
    }
    return rows;
}

QStringList signersOf(const Envelope& envelope, const Trust& trust, const std::string& policy) {
    const std::vector<RoleStatus> roles = rolesOf(envelope, trust, policy);
    const auto roleOf = [&](const std::string& name) {
        const auto role = std::ranges::find_if(
            roles, [&](const RoleStatus& each) { return std::ranges::count(each.signedBy, name) > 0; });
        return role != roles.end() ? role->role : "no role, so not counted";
    };
    QStringList names;
    for (const auto& [name, key] : trust.signers) {
        if (!trust.revokedKeys.contains(key.fingerprint()) && envelope.isSignedBy(key)) {
            names.append(qs(name + " (" + roleOf(name) + ')'));
        }
    }
    if (const qsizetype others = std::ssize(envelope.signatures()) - names.size(); others > 0) {
        names.append(QString("%1 unconfirmed").arg(others));
    }
    return names;
}

std::optional<Contract> baselineOf(const Contract& shown, const std::vector<ContractFile>& found) {
    const std::optional<PublicKey> key = preferences::ownKey();
    if (const ContractFile* approved = key ? lastApprovedBy(*key, shown, found) : nullptr) {
        return approved->claims.contract;
    }
    const auto file =
        std::ranges::find(found, shown.supersedes, [](const ContractFile& each) { return each.claims.id; });
    return file != found.end() ? std::optional(file->claims.contract) : std::nullopt;
}

} // namespace

CheckedContract checkContract(const std::string& path, const std::string& text, const Trust& trust) {
    CheckedContract checked{path, text};
    try {
        checked.claims = UntrustedContract::parse(text);
    } catch (const InputError& error) {
        checked.fault = error.what();
    }
    const Envelope envelope = Envelope::parse(text);
    const Verification verification = verify(text, trust, now());
    checked.isValid = verification.valid();
    checked.hasTrustedSigner = !verification.signers().empty();
    checked.standing = standingOf(verification, checked.claims ? &checked.claims->contract : nullptr, trust);
    checked.signers = signersOf(envelope, trust, checked.policyName());
    checked.signerRows = signerRows(envelope, trust, checked.policyName());
    return checked;
}

CheckedVersions checkVersions(const std::string& path, const std::string& text, const std::string& draftPolicy,
                              Progress& progress) {
    constexpr std::size_t mostVersions = 40;
    CheckedVersions result;
    try {
        result.trust = own_trust::load();
    } catch (const InputError& error) {
        result.trustFault = QString("Your trust file cannot be read, so nothing is trusted. ") + error.what();
    }
    result.found = findContracts(preferences::recentPaths(), progress);
    if (!path.empty()) {
        try {
            result.shown = checkContract(path, readSmallFile(path), result.trust);
        } catch (const InputError& error) {
            result.readFault = QString("This is the contract as it was last read. ") + error.what();
            result.shown = checkContract(path, text, result.trust);
        }
        if (const auto& claims = result.shown->claims) {
            result.baseline = baselineOf(claims->contract, result.found);
        }
        if (std::ranges::count(result.found, path, &ContractFile::path) == 0) {
            result.versions.push_back(*result.shown);
        }
    }
    const std::string policy = result.shown ? result.shown->policyName() : draftPolicy;
    for (const ContractFile& file : result.found) {
        progress.throwIfCancelled();
        if (result.shown && file.path == path) {
            result.versions.push_back(*result.shown);
        } else if (file.claims.contract.terms.policyName == policy && result.versions.size() < mostVersions) {
            result.versions.push_back(checkContract(file.path, file.text, result.trust));
        }
    }
    return result;
}

} // namespace calibrant
