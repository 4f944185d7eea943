#pragma once

#include "study/recalibration.h"

namespace calibrant {

/// Which candidate to start with, and why, in words that follow from the candidates' verdicts.
struct CalibratorChoice {
    std::size_t candidate = 0;
    std::string reason;
};

/// The candidates are not searched for slices. So where the study has one that fails, a candidate's verdict must not be
/// read as a cure, and has this added.
std::string caveatOnCandidate(const Analysis& candidate, const Analysis& current);

/// `analyses` are the candidates' own, and `current` is the study's, which `hasCalibrator` or not.
CalibratorChoice chooseCalibrator(const std::vector<Candidate>& candidates, const std::vector<Analysis>& analyses,
                                  const Analysis& current, bool hasCalibrator);

} // namespace calibrant
