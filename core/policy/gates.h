#pragma once

#include "policy/regret.h"
#include "policy/report.h"

namespace calibrant {

enum class Gate : std::uint8_t {
    Support,
    Coverage,
    Events,
    Gap,
    Bias,
    Brier,
    Unique,
    Resolution,
    Window,
    Mature,
    Fresh,
    HeldOut,
    Regret,
    Slices
};
inline constexpr std::size_t kGateCount = 14;
inline constexpr Names<Gate, kGateCount> kGateNames{{"support", "coverage", "events", "gap", "bias", "brier", "unique",
                                                     "resolution", "window", "mature", "fresh", "held-out", "regret",
                                                     "slices"}};

/// What each gate demands, in plain words.
inline constexpr std::array<std::string_view, kGateCount> kGateTitles{
    "Every bin and action has enough rows",
    "Few rows and events are held",
    "There are enough events and non-events",
    "Each bin's forecast is near its event rate",
    "No range of scores is biased",
    "The model beats the base rate",
    "No case or entity counts twice",
    "No probability is too small to compute with",
    "All rows are inside the evaluation window",
    "All outcomes are final",
    "The evidence is recent",
    "The calibrator was fitted on other rows",
    "Its mistakes cost little more than the best threshold's",
    "No costly slice of cases is wrong"};

enum class Verdict : std::uint8_t { Qualified, Unproven, Wrong };
inline constexpr Names<Verdict, 3> kVerdictNames{{"qualified", "unproven", "wrong"}};

struct Failure {
    /// What is wrong, where a gate can fail in more than one way.
    enum class Cause : std::uint8_t {
        Other,
        EmptyBins,
        ThinBins,
        ThinAction,
        MiscalibratedBins,
        InconclusiveBins,
        BeyondChance
    };

    Gate gate = Gate::Support;
    /// What was measured, against which limit.
    std::string finding;
    std::string remedy;
    Cause cause = Cause::Other;
    /// The bins at fault, or else the action whose range is.
    std::vector<std::size_t> bins = {};
    std::optional<std::size_t> action = {};
    /// The member at fault, where the terms have groups.
    std::optional<std::string> group = {};
    /// The place of the slice at fault among the report's.
    std::optional<std::size_t> slice = {};

    /// Whether it shows that the probabilities would mislead, rather than that too little is known.
    [[nodiscard]] bool showsError() const { return cause == Cause::MiscalibratedBins || cause == Cause::BeyondChance; }

    [[nodiscard]] std::string message() const { return finding + ' ' + remedy; }
};

struct Qualification {
    /// Those that show an error come first.
    std::vector<Failure> failures;
    /// Gates whose input is missing, or that had too few rows to judge. They are never counted as passed.
    std::vector<Gate> unchecked;
    std::optional<Regret> regret = {};
    /// Confirmed slices that fail no gate, since they are accepted, cost little, or cannot be priced.
    std::size_t toleratedSlices = 0;

    [[nodiscard]] Verdict verdict() const {
        return std::ranges::any_of(failures, &Failure::showsError)
                   ? Verdict::Wrong
                   : (qualified() ? Verdict::Qualified : Verdict::Unproven);
    }

    [[nodiscard]] bool qualified() const { return failures.empty(); }
    [[nodiscard]] bool hasFailed(Gate gate) const { return std::ranges::count(failures, gate, &Failure::gate) > 0; }
    [[nodiscard]] bool isUnchecked(Gate gate) const { return std::ranges::find(unchecked, gate) != unchecked.end(); }
};

Qualification qualify(const Report& report, const ResolvedTerms& resolved, Instant now);

/// For a group or a period that has no policy of its own, and so need not pass the gates alone. It is wrong only if an
/// error shows beyond chance, and unproven if its rows could not have shown a gross one.
Qualification qualifyGroup(const Report& report, const ResolvedTerms& resolved);

/// What the whole's verdict says of one member of its policy.
Qualification qualificationOfMember(const Qualification& whole, const std::string& name);

/// The last moment at which the evidence is fresh, if the terms have a window.
std::optional<Instant> freshUntil(const Declarations& terms);

} // namespace calibrant
