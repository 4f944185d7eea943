#pragma once

#include "views/document_view.h"

class QLabel;

namespace calibrant {

class NumberBox;

/// The draft's audit share, and the share that a wanted precision needs.
class AuditPanel : public DocumentView {
public:
    explicit AuditPanel(StudyDocument& document);

private:
    void refresh() override;
    void setShare(double share);
    [[nodiscard]] double neededShare() const;

    double cases_ = 100'000;
    double precision_ = 0.05;
    NumberBox* share_;
    NumberBox* casesBox_;
    NumberBox* precisionBox_;
    QLabel* advice_;
    QWidget* use_;
};

} // namespace calibrant
