#pragma once

#include "document/study_document.h"

class QWidget;

namespace calibrant {

/// Every gate with its result, the remedies of those that fail, and the limits.
void showChecks(QWidget* parent, StudyDocument& document);

} // namespace calibrant
