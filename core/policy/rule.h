#pragma once

#include "base/names.h"

#include <variant>
#include <vector>

namespace calibrant {

/// The side that a probability takes when it is just at a threshold.
enum class Tie : std::uint8_t { Upper, Lower };
inline constexpr Names<Tie, 2> kTieNames{{"upper", "lower"}};

/// Each case gets the action with the least expected cost.
struct CostModelRule {
    bool operator==(const CostModelRule&) const = default;
};

/// The thresholds that would have cost least on the cohort.
struct CohortMinimumRule {
    bool operator==(const CohortMinimumRule&) const = default;
};

/// Thresholds that people chose.
struct ChosenRule {
    enum class By : std::uint8_t { Regulation, Experiment, Hand };

    std::vector<double> thresholds;
    By by = By::Hand;
    bool operator==(const ChosenRule&) const = default;
};

using RuleSource = std::variant<CostModelRule, CohortMinimumRule, ChosenRule>;

/// Where the thresholds are to come from.
struct Rule {
    RuleSource source;
    Tie tie = Tie::Upper;
    std::string reason = {};

    /// Null unless people chose the thresholds.
    [[nodiscard]] const ChosenRule* chosen() const { return std::get_if<ChosenRule>(&source); }
    bool operator==(const Rule&) const = default;
};

/// A rule's source as files name it. The cost model under a capacity has a name of its own.
enum class Source : std::uint8_t { CostModel, Empirical, Regulatory, Experiment, Override, Capacity };
inline constexpr Names<Source, 6> kSourceNames{
    {"cost-model", "empirical", "regulatory", "experiment", "override", "capacity"}};

Source sourceNameOf(const RuleSource& source, bool hasCapacity);
/// The thresholds are kept only where the source is one that people choose them for.
RuleSource ruleSourceOf(Source name, std::vector<double> thresholds);

/// A rule with its thresholds worked out, whatever their source.
struct ResolvedRule {
    Source source = Source::CostModel;
    Tie tie = Tie::Upper;
    std::vector<double> thresholds;
    std::string reason;

    [[nodiscard]] bool followsCosts() const { return source == Source::CostModel || source == Source::Capacity; }
    [[nodiscard]] bool isChosen() const { return !followsCosts() && source != Source::Empirical; }
    bool operator==(const ResolvedRule&) const = default;
};

} // namespace calibrant
