#pragma once

#include "study/recalibration.h"

namespace calibrant {

/// Which candidate to start with, and why, in words that follow from the candidates' verdicts.
struct CalibratorChoice {
    std::size_t candidate = 0;
    std::string reason;
};

/// `analyses` are the candidates' own, and `current` is the study's, which `hasCalibrator` or not.
CalibratorChoice chooseCalibrator(const std::vector<Candidate>& candidates, const std::vector<Analysis>& analyses,
                                  const Analysis& current, bool hasCalibrator);

} // namespace calibrant
