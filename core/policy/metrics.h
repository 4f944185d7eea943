#pragma once

#include "base/numbers.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace calibrant {

/// A number, or the reason why there is none.
struct Figure {
    double value = kUndefined;
    std::string whyUndefined;
    /// 95%, for the few figures that have one.
    Interval interval;

    Figure() = default;
    Figure(double defined) : value(defined) {}
    static Figure undefined(std::string reason) {
        Figure figure;
        figure.whyUndefined = std::move(reason);
        return figure;
    }
};

/// Taken over all rows, held or not.
struct Metrics {
    Figure brier;
    Figure logLoss;
    Figure auc;
    Figure ece;
    Figure maxGap;
    Figure mcb;
    Figure dsc;
    Figure unc;
    Figure slope;
    Figure intercept;
    Figure calibrationInTheLarge;
    Figure spiegelhalterZ;
    Figure spiegelhalterP;
    /// Rows at exactly 0 or 1, which have no logit.
    Figure rowsLeftOutOfFit;
};

struct MetricField {
    /// Ranking stands apart, so that a good AUC is not read as good probabilities.
    enum class Kind : std::uint8_t { Calibration, Ranking, Both };

    std::string_view key;
    std::string_view label;
    Figure Metrics::* figure;
    Kind kind;
    std::string_view explanation;
};

inline constexpr std::array<MetricField, 14> kMetricFields{{
    {"ece", "Mean gap (ECE)", &Metrics::ece, MetricField::Kind::Calibration, "How far the bins are off, on average."},
    {"max_gap", "Largest gap", &Metrics::maxGap, MetricField::Kind::Calibration,
     "How far off the worst bin is, held or not."},
    {"mcb", "Miscalibration (MCB)", &Metrics::mcb, MetricField::Kind::Calibration,
     "Brier score that recalibrating saves."},
    {"slope", "Slope", &Metrics::slope, MetricField::Kind::Calibration, "Under 1: too sure. Over 1: too timid."},
    {"intercept", "Intercept", &Metrics::intercept, MetricField::Kind::Calibration,
     "The log-odds error at 0.5. Ideally 0."},
    {"calibration_in_the_large", "Calibration in the large", &Metrics::calibrationInTheLarge,
     MetricField::Kind::Calibration, "Over 0: risks are understated overall."},
    {"spiegelhalter_z", "Spiegelhalter z", &Metrics::spiegelhalterZ, MetricField::Kind::Calibration,
     "Beyond ±2, some error exists, however small."},
    {"spiegelhalter_p", "Spiegelhalter p", &Metrics::spiegelhalterP, MetricField::Kind::Calibration,
     "The chance of such a z if calibrated."},
    {"rows_left_out_of_fit", "Rows at 0 or 1", &Metrics::rowsLeftOutOfFit, MetricField::Kind::Calibration,
     "Left out of slope and intercept."},
    {"auc", "AUC", &Metrics::auc, MetricField::Kind::Ranking, "How often events outrank non-events."},
    {"dsc", "Discrimination (DSC)", &Metrics::dsc, MetricField::Kind::Ranking,
     "The Brier score that the ranking saves."},
    {"brier", "Brier score", &Metrics::brier, MetricField::Kind::Both, "Mean squared error. Lower is better."},
    {"log_loss", "Log loss", &Metrics::logLoss, MetricField::Kind::Both, "Like Brier, but harsher on sure mistakes."},
    {"unc", "Uncertainty (UNC)", &Metrics::unc, MetricField::Kind::Both, "The Brier score of the base rate alone."},
}};

/// Each kind's name, and the question that it answers.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kMetricKinds{
    {{"Calibration", "are the probabilities right?"},
     {"Ranking", "are cases in the right order?"},
     {"Both together", ""}}};

/// As tables show it: "0.1833", with the interval if there is one.
std::string describeFigure(const Metrics& metrics, const MetricField& field);
/// The field's explanation, or why the figure is undefined or suspect. A test that finds some error must not seem to
/// contradict a verdict that finds none over the limits, so it takes `isShownWrong` from the verdict.
std::string explainFigure(const Metrics& metrics, const MetricField& field, bool isShownWrong);

} // namespace calibrant
