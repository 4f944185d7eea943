#pragma once

#include "document/study_document.h"
#include "signing/contract_files.h"

class QWidget;

namespace calibrant {

/// Asks where, and writes the decision memo as a PDF: of `contract`, or else of the open study.
void saveMemo(QWidget* parent, StudyDocument& document, const std::optional<ContractFile>& contract);

} // namespace calibrant
