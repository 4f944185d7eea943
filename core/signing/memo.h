#pragma once

#include "insight/report_model.h"
#include "insight/sampling_noise.h"
#include "insight/sensitivity.h"
#include "signing/contract_files.h"

namespace calibrant {

/// What a decision memo is about: a contract, or a draft of one.
struct MemoSubject {
    Contract contract;
    /// Null for a contract whose cohort is not open. What takes the rows is then left out.
    EvidencePtr evidence;
    /// A contract of exactly these terms and this evidence.
    std::optional<ContractFile> signedAs;
    std::optional<SamplingNoise> noise = {};
    std::optional<Sensitivity> sensitivity = {};
    /// Since the version before.
    std::string changes = {};

    /// `open` is used if it is the contract's evidence.
    static MemoSubject ofContract(const ContractFile& file, const EvidencePtr& open);
    /// Nothing without costs.
    static std::optional<MemoSubject> ofDraft(const EvidencePtr& evidence, const Analysis& analysis);

    /// Works out what takes time, and looks among `known` for the signed form and the version before.
    void complete(const std::vector<ContractFile>& known, Progress& progress);
};

/// What the trust file of whoever saves the memo says of a signed contract.
struct MemoTrust {
    /// Such as "trusted and valid".
    std::string standing;
    bool isConfirmed = false;
    std::string signers;
};

std::string memoTitle(const MemoSubject& subject);
ReportSections memoSections(const MemoSubject& subject, const MemoTrust& trust, Instant now);

} // namespace calibrant
