#pragma once

#include "document/study_document.h"

class QWidget;

namespace calibrant {

/// The slices that the search confirmed, the question of which columns are known only after the outcome, and the ways
/// to hold or accept a slice.
void showSlices(QWidget* parent, StudyDocument& document);

} // namespace calibrant
