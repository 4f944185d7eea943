#pragma once

#include "contract/contract.h"

namespace calibrant {

struct SummaryLine {
    /// For the lines that some views leave out.
    enum class Topic : std::uint8_t { Other, VersionAndDates, Capacity, Verdict };

    std::string heading;
    std::string text;
    Topic topic = Topic::Other;
    bool operator==(const SummaryLine&) const = default;
};

/// What a contract commits its signers to, in plain words. The texts are users' own, and are not escaped.
std::vector<SummaryLine> summarize(const Contract& contract);

/// Which probabilities get which action, in a sentence: by the report's cut-offs, and so as the policy was priced.
std::string describeRule(const ResolvedPolicy& policy, const Report& report);

/// What a case gets that wins no slot, such as "block from 0.290, and otherwise allow". The policy must have a
/// capacity.
std::string describeFallback(const ResolvedPolicy& policy);

/// What a capacity does: who gets the slots, what the others get, and what that came to on the cohort. The policy must
/// have one.
std::string describeLimit(const ResolvedPolicy& policy, const Report& report);

/// Which file, columns, labels, scale and filters the figures come from.
std::string describeImport(const std::string& fileName, const ImportSettings& settings);

/// "the cost model", "the cohort minimum" and so on.
std::string describeSource(Source source);

std::string describeCalibrator(const Calibrator& calibrator);

} // namespace calibrant
