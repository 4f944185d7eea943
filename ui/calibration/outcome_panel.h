#pragma once

#include "views/document_view.h"

class QLabel;

namespace calibrant {

class TextTable;

/// The confusion and cost table, and the answer to "is this the cheapest threshold?".
class OutcomePanel : public DocumentView {
public:
    explicit OutcomePanel(StudyDocument& document);

private:
    void refresh() override;

    TextTable* table_;
    QLabel* answer_;
};

} // namespace calibrant
