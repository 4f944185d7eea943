#pragma once

#include "views/document_view.h"

class QComboBox;
class QLabel;
class QLineEdit;

namespace calibrant {

/// The policy owner's questions, under the one that is always shown: where the threshold came from.
class CostsPage : public DocumentView {
public:
    explicit CostsPage(StudyDocument& document);

private:
    void refresh() override;
    void chooseSource(Source source);

    QComboBox* source_;
    QLineEdit* reason_;
    QLabel* price_;
};

} // namespace calibrant
