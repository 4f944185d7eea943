#pragma once

#include "views/document_view.h"

class QLabel;
class QPushButton;

namespace calibrant {

/// How the search for hidden slices is going, with Cancel, and the way to start it again. Once the search is done it
/// shows nothing.
class SliceSearchStatus : public DocumentView {
public:
    explicit SliceSearchStatus(StudyDocument& document);

private:
    void refresh() override;

    QLabel* text_;
    QPushButton* retry_;
};

} // namespace calibrant
