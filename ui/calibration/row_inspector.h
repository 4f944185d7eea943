#pragma once

#include "views/document_view.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace calibrant {

class ChartPlot;
class RowTable;
class TextTable;

/// The rows of the selected bin, or those that a gate objects to: which they are, their scores and their groups.
class RowInspector : public DocumentView {
public:
    explicit RowInspector(StudyDocument& document);

private:
    void refresh() override;
    void showSpread();
    void showList(const EvidencePtr& evidence, std::shared_ptr<const RowList> list);
    void saveRows();

    Job listing_;
    Job saving_;
    Stamp<int, RowSet, std::optional<std::size_t>, std::vector<Bin>, Scope> listed_;
    std::shared_ptr<const RowList> list_;
    QComboBox* set_;
    QLabel* count_;
    QPushButton* save_;
    RowTable* rows_;
    ChartPlot* spread_;
    TextTable* groups_;
    QLabel* noGroups_;
    QWidget* details_;
};

} // namespace calibrant
