#pragma once

#include "base/clock.h"
#include "base/names.h"
#include "policy/bins.h"
#include "policy/costs.h"

#include <array>
#include <map>
#include <optional>
#include <set>

namespace calibrant {

/// A term that people fill in, with the words in which the window and messages ask for it.
struct TermField {
    std::string_view key;
    std::string_view label;
    std::string_view example;
    bool required = true;
};

inline constexpr std::array<TermField, 8> kScopeFields{{
    {"event", "Event predicted", "chargeback"},
    {"population", "Population", "card-payments"},
    {"cohort", "Part of it covered", "all"},
    {"model", "Model version", "risk-7"},
    {"calibrator", "Calibrator version", "none"},
    {"data", "Input data version", "features-12"},
    {"labels", "Outcome data version", "disputes-3"},
    {"evaluation", "Evaluation name", "2026-q3"},
}};

inline constexpr std::array<TermField, 8> kOwnerFields{{
    {"model", "Model", "risk-ml"},
    {"calibration", "Calibration", "measurement"},
    {"labels", "Outcome data", "disputes"},
    {"costs", "Costs", "finance"},
    {"threshold", "Threshold", "operations"},
    {"event", "Event definition", "risk-policy", false},
    {"capacity", "Capacity", "review-team", false},
    {"appeals", "Appeals", "customer-care", false},
}};

/// What a signer vouches for because no gate can measure it. Those not always required are required when the gate
/// of the same name is unchecked.
inline constexpr std::array<TermField, 4> kAttestations{{
    {"held-out", "No row of this cohort was used to train the model", ""},
    {"representative", "Events are as common here as in live use, or weights make up for it", ""},
    {"unique", "No case, and no person or account, is in the cohort twice", "", false},
    {"window", "Every row comes from the evaluation window", "", false},
}};

inline constexpr std::size_t kMaxMembers = 200;
inline constexpr std::int64_t kMaxDays = 1'000'000;

struct DateRange {
    Day from;
    Day to;
    bool operator==(const DateRange&) const = default;
};

/// Texts by the keys of their fields. One that is not filled in is absent.
using FieldTexts = std::map<std::string, std::string, std::less<>>;

struct Scope {
    FieldTexts names;
    std::optional<std::int64_t> horizonDays;
    std::optional<DateRange> window;
    bool operator==(const Scope&) const = default;
};

struct Gates {
    double minSupport = 30;
    double minEvents = 100;
    double maxGap = 0.05;
    double maxOddsRatio = 1.25;
    double maxBrier = 0.25;
    double maxHeldShare = 0.1;
    double maxAgeDays = 365;
    bool operator==(const Gates&) const = default;
};

struct GateLimit {
    enum class Range : std::uint8_t { Whole, Share, AboveOne };

    std::string_view key;
    std::string_view label;
    double Gates::* value;
    Range range;

    [[nodiscard]] bool isLooserThanDefault(const Gates& gates) const {
        return key.starts_with("min") ? gates.*value < Gates{}.*value : gates.*value > Gates{}.*value;
    }
};

inline constexpr std::array<GateLimit, 7> kGateLimits{{
    {"min_support", "Rows needed in a bin", &Gates::minSupport, GateLimit::Range::Whole},
    {"min_events", "Events needed", &Gates::minEvents, GateLimit::Range::Whole},
    {"max_gap", "Largest gap allowed", &Gates::maxGap, GateLimit::Range::Share},
    {"max_odds_ratio", "Largest odds ratio allowed", &Gates::maxOddsRatio, GateLimit::Range::AboveOne},
    {"max_brier", "Largest Brier score allowed", &Gates::maxBrier, GateLimit::Range::Share},
    {"max_held_share", "Largest share held", &Gates::maxHeldShare, GateLimit::Range::Share},
    {"max_age_days", "Oldest evidence, in days", &Gates::maxAgeDays, GateLimit::Range::Whole},
}};

enum class Source : std::uint8_t { CostModel, Empirical, Regulatory, Experiment, Override, Capacity };
inline constexpr Names<Source, 6> kSourceNames{
    {"cost-model", "empirical", "regulatory", "experiment", "override", "capacity"}};

enum class Tie : std::uint8_t { Upper, Lower };
inline constexpr Names<Tie, 2> kTieNames{{"upper", "lower"}};

struct Rule {
    Source source = Source::CostModel;
    Tie tie = Tie::Upper;
    std::vector<double> thresholds;
    std::string reason;

    /// Whether people chose the thresholds, rather than the costs or the cohort.
    [[nodiscard]] bool isChosen() const {
        return source == Source::Regulatory || source == Source::Experiment || source == Source::Override;
    }
    [[nodiscard]] bool followsCosts() const { return source == Source::CostModel || source == Source::Capacity; }
    bool operator==(const Rule&) const = default;
};

enum class BelowResolution : std::uint8_t { Hold, Zero };
inline constexpr Names<BelowResolution, 2> kBelowResolutionNames{{"hold", "zero"}};

struct Numeric {
    double resolution = 1e-12;
    double tieTolerance = 1e-12;
    BelowResolution belowResolution = BelowResolution::Hold;
    bool operator==(const Numeric&) const = default;
};

/// At most `limit` cases of a batch get `action`. The batch's usual size scales that to a cohort.
struct Capacity {
    std::string action;
    double limit = 0;
    double batchSize = 1;
    /// For a cohort of this total weight.
    [[nodiscard]] double slotsFor(double weight) const { return limit * weight / batchSize; }
    bool operator==(const Capacity&) const = default;
};

/// What a group has of its own. It takes the rest from the terms.
struct Member {
    std::optional<std::vector<Action>> actions = {};
    std::optional<std::set<std::size_t>> heldBins = {};
    std::optional<std::vector<double>> thresholds = {};
    bool operator==(const Member&) const = default;
};

/// Groups that are not members are held.
struct PolicyGroups {
    std::string column;
    std::map<std::string, Member> members;
    bool operator==(const PolicyGroups&) const = default;
};

/// Everything that people decide about a policy. Terms are *resolved* once their bins are a list of edges and their
/// rule carries its thresholds, whatever their source; a report and a contract hold resolved terms.
struct Terms {
    std::string policy;
    Scope scope;
    FieldTexts owners;
    std::set<std::string, std::less<>> attest;
    std::string notes;
    BinScheme bins;
    std::set<std::size_t> heldBins;
    Gates gates;
    std::optional<CostTable> costs;
    Rule rule;
    std::optional<Capacity> capacity;
    std::optional<PolicyGroups> groups;
    /// The share of decisions whose outcome must be collected whatever the action.
    double auditShare = 0;
    Numeric numeric;

    /// Drops the groups' own thresholds, and keeps any capacity. The cost model under a capacity has the source of that
    /// name, and these two keep it so.
    void setRule(Rule next);
    void setCapacity(std::optional<Capacity> next);

    /// Throws InputError for a term out of range. Terms may be incomplete and still pass.
    void check() const;
    bool operator==(const Terms&) const = default;
};

/// One member's terms, without groups.
Terms memberTerms(const Terms& terms, const std::string& name);
/// Its place among the members, and so among a report's.
std::size_t memberIndex(const Terms& terms, const std::string& name);
/// Each member's name and terms or, without groups, the terms themselves under no name.
std::vector<std::pair<std::string, Terms>> partsOf(const Terms& terms);
/// The index of the action that the terms' capacity limits.
std::size_t limitedActionOf(const Terms& terms);

/// Without groups and without a capacity.
Terms withoutGroupsOrCapacity(Terms terms);

} // namespace calibrant
