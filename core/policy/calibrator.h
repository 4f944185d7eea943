#pragma once

#include "base/json.h"
#include "base/names.h"
#include "base/numbers.h"

namespace calibrant {

enum class Method : std::uint8_t { Platt, Temperature, Beta, Isotonic };
inline constexpr Names<Method, 4> kMethodNames{{"platt", "temperature", "beta", "isotonic"}};

/// From a score to a probability. It never falls as the score rises.
struct CalibratorMap {
    Method method = Method::Platt;
    /// Whether the scores are raw, rather than probabilities.
    bool isRaw = false;

    /// Platt and temperature give expit(slope·x + intercept), where x is logit(score), or (score − centre) / spread
    /// for a raw score. Beta gives expit(slope·ln(score) − upperSlope·ln(1 − score) + intercept).
    double slope = 0;
    double upperSlope = 0;
    double intercept = 0;
    double centre = 0;
    double spread = 1;

    /// Isotonic is linear between these points, and level beyond the ends.
    std::vector<double> scores = {};
    std::vector<double> probabilities = {};
    /// The least and the most that it yields, so that it is never certain. A contract of version 1 has none.
    Interval bounds = {0, 1};

    [[nodiscard]] double apply(double score) const;
    /// What the slope multiplies, for Platt and temperature.
    [[nodiscard]] double input(double score) const;
    [[nodiscard]] std::string id() const;
};

/// A fitted map, and what it was fitted on.
struct Calibrator {
    CalibratorMap map;
    /// A share of the evaluated cohort's file, or else, where that is 0, a second cohort.
    double fitShare = 0;
    std::string fitName = {};
    std::string fitEvidenceId = {};
    double fitRows = 0;
    double fitEvents = 0;
    /// The evaluated rows that the fit had seen, by id, by entity or as the very rows.
    double sharedRows = 0;
    /// The scores that the evidence saw. A raw score outside them is held.
    Interval seen = {};
};

Json calibratorJson(const Calibrator& calibrator);
/// Throws InputError for a map that could fall, or leave [0, 1].
Calibrator readCalibrator(const JsonField& field);

} // namespace calibrant
