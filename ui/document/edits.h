#pragma once

#include "document/study_document.h"

namespace calibrant {

/// Where thresholds start from when someone takes them in hand. A capacity goes on narrowing them as it did.
std::vector<double> thresholdsToEdit(const Analysis& analysis);

/// Sets one threshold by hand, no further than its neighbours. Any capacity stays.
void moveThreshold(StudyDocument& document, std::size_t index, double value);

void followCostModel(StudyDocument& document);
void followCohortMinimum(StudyDocument& document);

void moveEdge(StudyDocument& document, std::size_t edge, double value);
void toggleHold(StudyDocument& document, std::size_t bin);

} // namespace calibrant
