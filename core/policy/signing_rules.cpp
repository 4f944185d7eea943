#include "policy/signing_rules.h"

#include "base/format.h"

#include <span>

namespace calibrant {

std::int64_t maxValidDays(Source source) {
    if (source == Source::Override) {
        return 30;
    }
    return source == Source::Experiment ? 90 : kMaxValidDays;
}

bool needsAttestation(const TermField& attestation, const Qualification& qualification) {
    return attestation.required || qualification.isUnchecked(kGateNames.parse(attestation.key, "A gate"));
}

std::vector<std::string> faultsOfRule(const ResolvedTerms& resolved) {
    const ResolvedPolicy* policy = resolved.policy();
    if (policy == nullptr) {
        return {"No costs are declared. Set what each kind of error costs."};
    }
    std::vector<std::string> faults;
    for (const ResolvedPolicy& member : policy->members) {
        for (const std::string& fault : faultsOfRule(member)) {
            faults.push_back("Group " + inQuotes(member.group) + ": " + fault);
        }
    }
    for (const std::string& name : policy->costs.neverCheapest()) {
        faults.push_back("The action " + inQuotes(name) + " is never the cheapest. Change its costs, or remove it.");
    }
    const double resolution = resolved->numeric.resolution;
    for (const double threshold : resolved->rule.thresholds) {
        if (faults.empty() && !(exceeds(threshold, resolution) && exceeds(1 - threshold, resolution))) {
            faults.push_back("A threshold of " + format::exact(threshold) +
                             " gives every case the same action. It must be further than " + format::exact(resolution) +
                             " from 0 and from 1: change the costs or the threshold.");
        }
    }
    return faults;
}

std::vector<std::string> missingForSigning(const ResolvedTerms& resolved, const Qualification& qualification) {
    std::vector<std::string> unset;
    const auto need = [&](bool isSet, const std::string& key) {
        if (!isSet) {
            unset.push_back(key);
        }
    };
    const auto needAll = [&](const FieldTexts& texts, std::span<const TermField> fields, const std::string& prefix) {
        for (const TermField& field : fields) {
            need(!field.required || texts.contains(field.key), prefix + std::string(field.key));
        }
    };
    need(!trimmed(resolved->policyName).empty(), "policy");
    needAll(resolved->scope.names, kScopeFields, "scope.");
    need(resolved->scope.horizonDays.has_value(), "scope.horizon_days");
    need(resolved->scope.window.has_value(), "scope.window");
    needAll(resolved->owners, kOwnerFields, "owners.");
    need(resolved.policy() == nullptr || !trimmed(resolved.policy()->costs.version).empty(), "costs.version");
    need(!resolved->rule.isChosen() || !trimmed(resolved->rule.reason).empty(), "rule.reason");

    std::vector<std::string> missing = faultsOfRule(resolved);
    if (!unset.empty()) {
        missing.push_back("Fill in these terms: " + join(unset) + ".");
    }
    for (const TermField& attestation : kAttestations) {
        if (needsAttestation(attestation, qualification) && !resolved->attest.contains(attestation.key)) {
            missing.push_back("Add " + inQuotes(attestation.key) +
                              " to attest, if this is true: " + std::string(attestation.label) + ".");
        }
    }
    return missing;
}

} // namespace calibrant
