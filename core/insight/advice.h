#pragma once

#include "study/analysis.h"

namespace calibrant {

struct Advice {
    enum class Kind : std::uint8_t { ImproveModel, Recalibrate, CollectLabels, MoveThreshold, Keep, MendEvidence };
    Kind kind = Kind::Keep;
    std::string sentence;
};
inline constexpr Names<Advice::Kind, 6> kAdviceNames{
    {"improve-model", "recalibrate", "collect-labels", "move-threshold", "keep", "mend-evidence"}};

/// The one thing most worth doing next. It follows from the verdict.
Advice adviceOn(const Analysis& analysis);

/// What an empty, thin or inconclusive bin lacks.
struct BinNeeds {
    double moreRows = 0;
    /// About how large a cohort like this one would have them. For an empty bin it is the least that could.
    double cohortRows = 0;
    /// Whether a rate that the bin's interval allows would get another action than its scores do. Nothing without a
    /// threshold.
    std::optional<bool> couldChangeAction;
};
std::optional<BinNeeds> needsOf(const Bin& bin, const Analysis& analysis);
std::string describe(const BinNeeds& needs, const Bin& bin);

} // namespace calibrant
