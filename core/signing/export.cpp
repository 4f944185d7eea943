#include "signing/export.h"

#include "base/format.h"
#include "contract/verification.h"
#include "files/small_files.h"
#include "policy/private_filters.h"
#include "signing/sealed_filters.h"
#include "table/parts.h"

#include <cstdio>

namespace calibrant {
namespace {

void setLifetime(Draft& draft, std::optional<std::int64_t> validDays, Instant now) {
    const ResolvedPolicy& terms = draft.contract.terms;
    std::int64_t days = validDays.value_or(kDefaultValidDays);
    if (days < 1) {
        throw InputError("A contract must last at least 1 day.");
    }
    std::string why;
    if (const std::int64_t most = maxValidDays(terms.rule.source); days > most) {
        days = most;
        why = "a threshold whose source is " + kSourceNames(terms.rule.source) + " lasts at most " +
              format::counted(static_cast<double>(most), "day");
    }
    Instant expires = plusDays(now, days);
    if (const auto fresh = freshUntil(terms); fresh && *fresh < expires) {
        expires = *fresh;
        why = "its evidence is then no longer fresh";
    }
    draft.contract.notBefore = now;
    draft.contract.expires = expires;
    if (!why.empty()) {
        draft.notices.push_back({SigningNotice::Kind::Shortened, "The contract is shortened to end on " +
                                                                     toMinute(expires) + ", because " + why + "."});
    }
}

void requireRoomToApprove(const Contract& contract, std::size_t bytes) {
    constexpr std::size_t signatureBytes = 256;
    if (bytes + kMaxSignatures * signatureBytes <= kMaxJsonBytes) {
        return;
    }

    const bool hasLongNotes = contract.terms.notes.size() > bytes / 4;
    throw Refusal("The contract would take " + format::amount(std::ceil(static_cast<double>(bytes) / (1U << 20U))) +
                  " MiB, and a service reads at most " + std::to_string(kMaxJsonBytes >> 20U) + " MiB. " +
                  (contract.terms.hasGroups() && !hasLongNotes
                       ? "It holds " + format::counted(static_cast<double>(contract.terms.binCount()), "bin") +
                             " for each of " +
                             format::counted(static_cast<double>(contract.terms.members.size()), "group") +
                             ": use fewer bins, or fewer groups."
                       : "Shorten its notes and names, or use a calibrator other than isotonic."));
}

} // namespace

UntrustedContract UntrustedContract::parse(std::string_view text) {
    const Envelope envelope = Envelope::parse(text);
    UntrustedContract result{envelope.contractId(), Contract::parse(envelope.payload()), {}};
    for (const Envelope::Signature& signature : envelope.signatures()) {
        if (signature.bytes.size() == kSignatureBytes) {
            result.keyIds.push_back(signature.keyId);
        }
    }
    return result;
}

UntrustedContract UntrustedContract::load(const std::string& path) {
    return read(path, readSmallFile(path));
}

UntrustedContract UntrustedContract::read(const std::string& path, std::string_view text) {
    try {
        return parse(text);
    } catch (const InputError& error) {
        throw inFile(path, InputError(std::string("This is not a sound contract. ") + error.what()));
    }
}

ImportSettings signedSettingsOf(const Cohort& cohort) {
    ImportSettings settings = withoutPrivateValues(cohort.source.settings);
    if (!settings.positive.empty()) {
        // Monitoring must not take some third label, such as "pending", for the one that the cohort had.
        settings.negative = statedSettingsOf(cohort).negative;
    }
    return settings;
}

std::optional<Contract> contractOf(const Evidence& evidence, const Analysis& analysis) {
    if (analysis.policy() == nullptr) {
        return std::nullopt;
    }
    Contract contract;
    contract.terms = *analysis.policy();
    contract.cohortName = fileNameOf(evidence.cohort->source.path);
    contract.cohortSha256 = evidence.cohort->fileSha256;
    contract.settings = signedSettingsOf(*evidence.cohort);
    contract.calibrator = evidence.calibrator;
    contract.evidenceId = evidence.id;
    contract.skipped = evidence.skipped();
    contract.report = analysis.report;
    contract.report.checks.firstRepeatedId = contract.report.checks.firstRepeatedEntity = std::nullopt;
    return contract;
}

bool needsNewCostVersion(const CostTable& before, const CostTable& after) {
    return before.version == after.version && before != after;
}

Draft draftContract(const Evidence& evidence, const Terms& terms, const ExportOptions& options, Instant now) {
    Progress progress;
    const bool isSearched = options.slices && options.slices->afterOutcome == terms.slices.afterOutcome;
    const SliceSearchPtr search =
        isSearched ? options.slices : std::make_shared<SliceSearch>(searchSlices(evidence, terms.slices, progress));
    const Analysis analysis = price(evidence, terms, now, search.get());
    std::vector<std::string> obstacles;
    std::vector<SigningNotice> notices;
    for (const Failure& failure : analysis.qualification.failures) {
        obstacles.push_back("[" + kGateNames(failure.gate) + "] " + failure.message());
    }
    std::ranges::copy(missingForSigning(analysis.terms, analysis.qualification), std::back_inserter(obstacles));
    if (const auto named = terms.scope.names.find("calibrator");
        evidence.calibrator && named != terms.scope.names.end() && named->second == "none") {
        notices.push_back({SigningNotice::Kind::CalibratorUnnamed,
                           "The scope's calibrator is \"none\", yet the contract carries "
                           "one. A service sends it the model's own scores."});
    }
    if (options.previous && options.previous->contract.terms.policyName != terms.policyName) {
        obstacles.push_back("The earlier contract is of the policy " +
                            inQuotes(options.previous->contract.terms.policyName) + ", not " +
                            inQuotes(terms.policyName) + ". A version follows one of the same policy.");
    }
    const std::optional<Contract> unsignedContract = contractOf(evidence, analysis);
    if (!unsignedContract || !obstacles.empty()) {
        throw Refusal("This study cannot be signed yet.\n- " + join(obstacles, "\n- "));
    }

    Draft draft{*unsignedContract, notices};
    Contract& contract = draft.contract;
    setLifetime(draft, options.validDays, now);
    if (const auto& previous = options.previous) {
        contract.version = previous->contract.version + 1;
        contract.supersedes = previous->id;
        if (needsNewCostVersion(previous->contract.terms.costs, contract.terms.costs)) {
            draft.notices.push_back({SigningNotice::Kind::CostsUnversioned,
                                     "The costs have changed, and their table has the same version as before."});
        }
        draft.notices.push_back({SigningNotice::Kind::EarlierStillServes,
                                 "Version " + std::to_string(previous->contract.version) + " still serves until " +
                                     toMinute(previous->contract.expires) +
                                     ", unless the service's trust file revokes it or raises min_version."});
    }
    return draft;
}

void requireUnchangedCohort(const Evidence& evidence, Progress& progress) {
    const std::string& path = evidence.cohort->source.path;
    std::string change = "has changed on disk";
    try {
        if (sha256OfTable(path, progress) == evidence.cohort->fileSha256) {
            return;
        }
    } catch (const InputError&) {
        change = "has been moved or deleted";
    }
    throw Refusal(printable(fileNameOf(path)) + ' ' + change +
                  " since it was analysed. Load it again and check the figures before you sign.");
}

Contract withFiltersSealed(Contract contract, const Evidence& evidence, Progress& progress) {
    contract.settings.where = sealedFiltersOf(evidence.cohort->source, progress);
    return contract;
}

std::string writeContract(const Contract& contract, const PrivateKey& key, const std::string& path) {
    Envelope envelope(contract.payload());
    envelope.sign(key);
    const std::string text = envelope.text();
    requireRoomToApprove(contract, text.size());
    if (const Verification check = verify(text, Trust::ofKey(key.publicKey()), contract.notBefore); !check.valid()) {
        throw Refusal("The contract would not verify, so it was not written. " + check.message());
    }
    createFile(path, text, Content::Contract);
    return envelope.contractId();
}

PrivateKey writeNewKey(const std::string& name, const Secret& passphrase) {
    const std::string privatePath = name + ".key";
    const std::string publicPath = name + ".pub";
    requireAbsent(publicPath);
    PrivateKey key = PrivateKey::generate();
    createFile(privatePath, key.pem(passphrase).view(), Content::PrivateKey);
    try {
        createFile(publicPath, key.publicKey().pem());
    } catch (const InputError&) {
        std::ignore = std::remove(privatePath.c_str());
        throw;
    }
    return key;
}

PublicKey loadPublicKey(const std::string& path) {
    const std::string text = readSmallFile(path);
    try {
        return PublicKey::fromPem(text);
    } catch (const InputError& error) {
        throw inFile(path, error);
    }
}

} // namespace calibrant
