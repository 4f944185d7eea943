#pragma once

#include "contract/contract.h"
#include "document/study_document.h"

#include <QFrame>

class QLabel;

namespace calibrant {

class TextTable;

/// What differs from the previous version, who answers for each difference, and what it does to the open cohort.
class ChangesPanel : public QFrame {
public:
    explicit ChangesPanel(StudyDocument& document);
    void display(std::optional<Contract> before, std::optional<Contract> after);

private:
    void showEvent(QShowEvent* event) override;
    void refresh();

    StudyDocument& document_;
    std::optional<Contract> before_;
    std::optional<Contract> after_;
    Job job_;
    QLabel* effect_;
    TextTable* table_;
};

} // namespace calibrant
