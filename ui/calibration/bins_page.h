#pragma once

#include "views/document_view.h"

namespace calibrant {

class ReliabilityPlot;
class TextTable;

/// The bin inspector: what is in a bin, what it lacks, and how to mend it.
class BinsPage : public DocumentView {
public:
    explicit BinsPage(StudyDocument& document);

private:
    void refresh() override;

    ReliabilityPlot* plot_;
    TextTable* table_;
};

} // namespace calibrant
