#include "signing/versions.h"

#include "files/small_files.h"
#include "signing/diff.h"

namespace calibrant {

EarlierContract loadSignedContract(const std::string& path, const Trust& trust) {
    EarlierContract earlier{{path, readSmallFile(path), {}}};
    const UntrustedContract& claims = earlier.file.claims = UntrustedContract::read(path, earlier.file.text);
    const std::string name = printable(fileNameOf(path));
    if (claims.keyIds.empty()) {
        throw Refusal(name + " has no signature, so anyone could have written it. Use the file as it was signed.");
    }
    const Envelope envelope = Envelope::parse(earlier.file.text);
    bool isClaimed = false;
    for (const auto& signer : trust.signers) {
        const std::string fingerprint = signer.second.fingerprint();
        if (!trust.revokedKeys.contains(fingerprint)) {
            isClaimed = isClaimed || std::ranges::count(claims.keyIds, fingerprint) > 0;
            earlier.isConfirmed = earlier.isConfirmed || envelope.isSignedBy(signer.second);
        }
    }
    if (isClaimed && !earlier.isConfirmed) {
        throw Refusal(
            name + " was changed after it was signed: its signature does not fit it. Use the file as it was signed.");
    }
    return earlier;
}

std::vector<const ContractFile*> versionsBefore(const Contract& contract, const std::vector<ContractFile>& known) {
    std::vector<const ContractFile*> earlier;
    for (const ContractFile& file : known) {
        const Contract& other = file.claims.contract;
        if (other.terms.policyName == contract.terms.policyName && other.version < contract.version) {
            earlier.push_back(&file);
        }
    }
    std::ranges::stable_sort(earlier, std::greater(),
                             [](const ContractFile* file) { return file->claims.contract.version; });
    return earlier;
}

const ContractFile* lastApprovedBy(const PublicKey& key, const Contract& contract,
                                   const std::vector<ContractFile>& known) {
    const std::vector<const ContractFile*> earlier = versionsBefore(contract, known);
    const auto last = std::ranges::find_if(
        earlier, [&](const ContractFile* file) { return Envelope::parse(file->text).isSignedBy(key); });
    return last == earlier.end() ? nullptr : *last;
}

std::vector<SummaryLine> changesFor(const std::optional<PublicKey>& key, const Contract& contract,
                                    const std::vector<ContractFile>& known) {
    if (contract.version == 1) {
        return {};
    }
    const auto since = [&](const ContractFile& file, const char* which) {
        return "Since version " + std::to_string(file.claims.contract.version) + which +
               describeChanges(file.claims.contract, contract);
    };
    std::vector<SummaryLine> lines;
    const ContractFile* approved = key ? lastApprovedBy(*key, contract, known) : nullptr;
    if (approved != nullptr) {
        lines.push_back({"What changes", since(*approved, ", the last that you signed: ")});
    } else if (key) {
        lines.push_back({"Take note", "You signed none of the earlier versions found here, so treat every term as new. "
                                      "If you did sign one, put it in the same folder."});
    }
    const auto previous =
        std::ranges::find(known, contract.supersedes, [](const ContractFile& file) { return file.claims.id; });
    if (previous == known.end() && approved == nullptr) {
        lines.push_back({"What changes", "To see that, ask for the version before, and keep it in the same folder."});
    } else if (previous != known.end() && &*previous != approved) {
        lines.push_back({approved != nullptr ? "Latest step" : "What changes",
                         since(*previous, key ? ", which you did not sign: " : ": ")});
    }
    return lines;
}

} // namespace calibrant
