#pragma once

#include "base/numbers.h"

#include <array>
#include <string>
#include <string_view>

namespace calibrant {

/// A number, or the reason why there is none.
struct Figure {
    double value = kUndefined;
    std::string whyUndefined;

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
    std::string_view key;
    std::string_view label;
    Figure Metrics::* figure;
};

inline constexpr std::array<MetricField, 14> kMetricFields{{
    {"brier", "Brier score", &Metrics::brier},
    {"log_loss", "Log loss", &Metrics::logLoss},
    {"auc", "AUC", &Metrics::auc},
    {"ece", "Mean gap (ECE)", &Metrics::ece},
    {"max_gap", "Largest gap", &Metrics::maxGap},
    {"mcb", "Miscalibration (MCB)", &Metrics::mcb},
    {"dsc", "Discrimination (DSC)", &Metrics::dsc},
    {"unc", "Uncertainty (UNC)", &Metrics::unc},
    {"slope", "Calibration slope", &Metrics::slope},
    {"intercept", "Calibration intercept", &Metrics::intercept},
    {"calibration_in_the_large", "Calibration in the large", &Metrics::calibrationInTheLarge},
    {"spiegelhalter_z", "Spiegelhalter z", &Metrics::spiegelhalterZ},
    {"spiegelhalter_p", "Spiegelhalter p", &Metrics::spiegelhalterP},
    {"rows_left_out_of_fit", "Rows at 0 or 1, not in the fit", &Metrics::rowsLeftOutOfFit},
}};

} // namespace calibrant
