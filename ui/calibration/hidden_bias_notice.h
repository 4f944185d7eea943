#pragma once

#include "views/document_view.h"

class QLabel;

namespace calibrant {

/// Points out a group or a month that is wrong while the whole cohort is not.
class HiddenBiasNotice : public DocumentView {
public:
    explicit HiddenBiasNotice(StudyDocument& document);

private:
    void refresh() override;

    Job job_;
    Stamp<int, int, ResolvedTerms, Verdict> checked_;
    QString breakdown_;
    std::string group_;
    QLabel* text_;
    QFrame* card_;
};

} // namespace calibrant
