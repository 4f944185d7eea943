#pragma once

#include "views/document_view.h"

class QCheckBox;
class QLabel;

namespace calibrant {

class TermFields;

/// All of the draft's terms that the sidebar does not have, editable in one place.
class DraftTermsPanel : public DocumentView {
public:
    explicit DraftTermsPanel(StudyDocument& document);

private:
    void refresh() override;
    void commit();

    TermFields* fields_;
    std::vector<QCheckBox*> attestations_;
    QLabel* missing_;
};

} // namespace calibrant
