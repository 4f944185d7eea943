#pragma once

#include "document/study_document.h"

class QWidget;

namespace calibrant {

/// Asks where, and writes the decision memo of the open study as a PDF.
void saveMemo(QWidget* parent, StudyDocument& document);

} // namespace calibrant
