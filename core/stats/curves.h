#pragma once

#include "stats/population.h"

namespace calibrant {

struct CurvePoint {
    double x = 0;
    double y = 0;
};

/// The CORP curve: each block's rate from its lowest score to its highest.
std::vector<CurvePoint> corpCurve(const Population& population);

struct BandPoint {
    double score = 0;
    double low = 0;
    double high = 0;
};

/// Where the CORP curve of a calibrated model with these scores lies 9 times in 10, at each score by itself
/// (Dimitriadis, Gneiting and Jordan, 2021). Outcomes are redrawn from the scores with a fixed seed. A large cohort
/// is first cut into a few thousand cells, far finer than the curve's steps, so the work does not grow with it.
std::vector<BandPoint> consistencyBand(const Population& population, Progress& progress);

/// The rows at or above a score.
struct Cut {
    double score = 0;
    Sums above;
};

/// From the highest score down, at most about `count` cuts; they are closest at the top, where a rare event's ROC and
/// precision–recall curves turn.
std::vector<Cut> rankingCuts(const Tally& tally, std::size_t count);

/// The rows of `span` between each two of `edges`. The outer two take in all that lies beyond them.
std::vector<Sums> histogram(const Tally& tally, Span span, const std::vector<double>& edges);

/// Cuts the tally into about `count` spans of whole scores, each with few enough rows.
std::vector<Span> cellsOf(const Tally& tally, std::size_t count);

} // namespace calibrant
