#pragma once

#include "policy/report.h"

namespace calibrant {

/// A probability, and the risk that the calibration line gives it.
struct LineError {
    double predicted = 0;
    double fitted = 0;
};

/// Finds an error that is spread too thinly for any one band to show it. It fits a straight line in the log-odds
/// through the fixed bands, which a verifier has too. The line must differ from the diagonal beyond chance, and be a
/// standard error past the allowed odds at the 10th or the 90th percentile of the scores.
std::optional<LineError> errorOfLine(const Report& report, const Gates& gates);

} // namespace calibrant
