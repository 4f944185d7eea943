#pragma once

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
    HeldOut
};
inline constexpr Names<Gate, 12> kGateNames{{"support", "coverage", "events", "gap", "bias", "brier", "unique",
                                             "resolution", "window", "mature", "fresh", "held-out"}};

/// What each gate demands, in plain words.
inline constexpr std::array<std::string_view, 12> kGateTitles{"Every bin and action has enough rows",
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
                                                              "The calibrator was fitted on other rows"};

struct Failure {
    /// What is wrong, where a gate can fail in more than one way.
    enum class Cause : std::uint8_t { Other, EmptyBins, ThinBins, ThinAction, MiscalibratedBins, InconclusiveBins };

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
    /// For a bias, how many rows show it.
    double rows = 0;

    [[nodiscard]] std::string message() const { return finding + ' ' + remedy; }
};

struct Qualification {
    std::vector<Failure> failures;
    /// Gates whose input is missing, or that had too few rows to judge. They are never counted as passed.
    std::vector<Gate> unchecked;

    [[nodiscard]] bool qualified() const { return failures.empty(); }
    [[nodiscard]] bool hasFailed(Gate gate) const { return std::ranges::count(failures, gate, &Failure::gate) > 0; }
    [[nodiscard]] bool isUnchecked(Gate gate) const { return std::ranges::find(unchecked, gate) != unchecked.end(); }
};

Qualification qualify(const Report& report, const ResolvedTerms& resolved, Instant now);

/// The last moment at which the evidence is fresh, if the terms have a window.
std::optional<Instant> freshUntil(const Declarations& terms);

} // namespace calibrant
