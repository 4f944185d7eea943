#pragma once

#include "views/document_view.h"

class QLabel;

namespace calibrant {

/// Which cohort is open, and the controls that every page shares.
class Sidebar : public DocumentView {
public:
    Sidebar(StudyDocument& document, std::function<void()> chooseColumns);

private:
    void refresh() override;

    QLabel* file_;
    QLabel* source_;
    QLabel* counts_;
    QWidget* policy_;
};

} // namespace calibrant
