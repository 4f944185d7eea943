#pragma once

#include "base/clock.h"
#include "base/names.h"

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

inline constexpr std::int64_t kContractVersion = 2;

struct Gates {
    double minSupport = 30;
    double minEvents = 100;
    double maxGap = 0.05;
    double maxOddsRatio = 1.5;
    double maxBrier = 0.25;
    double maxHeldShare = 0.1;
    double maxAgeDays = 365;
    /// Infinite where it is waived.
    double maxRegret = 0.05;
    /// Of the contract format whose rules apply. Only a stored contract has an earlier one.
    std::int64_t version = kContractVersion;

    [[nodiscard]] Gates defaults() const {
        return {.maxOddsRatio = version == 1 ? 1.25 : Gates{}.maxOddsRatio, .version = version};
    }
    bool operator==(const Gates&) const = default;
};

struct GateLimit {
    enum class Range : std::uint8_t { Whole, Share, ShareOrNone, AboveOne };

    std::string_view key;
    std::string_view label;
    double Gates::* value;
    Range range;

    [[nodiscard]] bool isLooserThanDefault(const Gates& gates) const {
        return key.starts_with("min") ? gates.*value < gates.defaults().*value : gates.*value > gates.defaults().*value;
    }
};

inline constexpr std::array<GateLimit, 8> kGateLimits{{
    {"min_support", "Rows needed in a bin", &Gates::minSupport, GateLimit::Range::Whole},
    {"min_events", "Events needed", &Gates::minEvents, GateLimit::Range::Whole},
    {"max_gap", "Largest gap allowed", &Gates::maxGap, GateLimit::Range::Share},
    {"max_odds_ratio", "Largest odds ratio allowed", &Gates::maxOddsRatio, GateLimit::Range::AboveOne},
    {"max_brier", "Largest Brier score allowed", &Gates::maxBrier, GateLimit::Range::Share},
    {"max_held_share", "Largest share held", &Gates::maxHeldShare, GateLimit::Range::Share},
    {"max_age_days", "Oldest evidence, in days", &Gates::maxAgeDays, GateLimit::Range::Whole},
    {"max_regret", "Largest share of extra cost", &Gates::maxRegret, GateLimit::Range::ShareOrNone},
}};

/// What people have said of the slices that a search finds.
struct SliceAnswers {
    /// Columns that are known only after the outcome, and so are left out of the search.
    std::set<std::string, std::less<>> afterOutcome;
    /// The reason for each slice that is accepted as it is, by its description.
    FieldTexts accepted;
    bool operator==(const SliceAnswers&) const = default;
};

enum class BelowResolution : std::uint8_t { Hold, Zero };
inline constexpr Names<BelowResolution, 2> kBelowResolutionNames{{"hold", "zero"}};

struct Numeric {
    double resolution = 1e-12;
    double tieTolerance = 1e-12;
    BelowResolution belowResolution = BelowResolution::Hold;
    bool operator==(const Numeric&) const = default;
};

/// What people declare about a policy that does not depend on the cohort, and so is the same in the terms as edited
/// and as resolved.
struct Declarations {
    std::string policyName;
    Scope scope;
    FieldTexts owners;
    std::set<std::string, std::less<>> attest;
    std::string notes;
    Gates gates;
    SliceAnswers slices;
    /// The share of decisions whose outcome must be collected whatever the action.
    double auditShare = 0;
    Numeric numeric;

    bool operator==(const Declarations&) const = default;
};

} // namespace calibrant
