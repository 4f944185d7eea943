#pragma once

#include "document/study_document.h"

namespace calibrant {

/// The terms with the cut-offs that plots and sliders show, which are those that were priced.
Terms shownTerms(const Analysis& analysis);

/// Where thresholds start from when someone takes them in hand. A capacity goes on narrowing them as it did.
std::vector<double> thresholdsToEdit(const Analysis& analysis);

/// Sets one threshold by hand, no further than its neighbours. Any capacity stays.
void moveThreshold(StudyDocument& document, std::size_t index, double value);

/// `source` is the cost model or the cohort minimum.
void followSource(StudyDocument& document, Source source);

void moveEdge(StudyDocument& document, std::size_t edge, double value);
void toggleHold(StudyDocument& document, std::size_t bin);

/// The lowest probability that logarithmic scales show: under nearly all scores and under the thresholds.
double logarithmicFloor(const StudyDocument& document);
/// The same where only a contract's bins are known, and 0 unless the event is rare.
double logarithmicFloor(const Report& report, const Terms& resolved);

} // namespace calibrant
