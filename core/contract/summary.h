#pragma once

#include "contract/contract.h"

namespace calibrant {

struct SummaryLine {
    std::string heading;
    std::string text;
    bool operator==(const SummaryLine&) const = default;
};

/// What a contract commits its signers to, in plain words. The texts are users' own, and are not escaped.
std::vector<SummaryLine> summarize(const Contract& contract);

/// Which scores get which action, in a sentence.
std::string describeRule(const Terms& resolved);

/// "the cost model", "the cohort minimum" and so on.
std::string describeSource(Source source);

std::string describeCalibrator(const Calibrator& calibrator);

} // namespace calibrant
