#pragma once

#include "views/document_view.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace calibrant {

class ActionGrid;
class TextTable;

/// A cost table, a threshold and a verdict for each group.
class GroupCostsPanel : public DocumentView {
public:
    explicit GroupCostsPanel(StudyDocument& document);

private:
    void refresh() override;
    void toggleGroups();
    void toggleMember();
    void showTable();
    void showSelected();

    Stamp<int, ResolvedTerms> shown_;
    std::vector<std::string> names_;
    std::size_t selected_ = 0;
    QComboBox* column_;
    QPushButton* toggle_;
    QLabel* status_;
    TextTable* table_;
    QLabel* title_;
    QPushButton* member_;
    ActionGrid* grid_;
    QWidget* editor_;
};

} // namespace calibrant
