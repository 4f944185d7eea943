#pragma once

#include "views/document_view.h"

class QLineEdit;
class QPushButton;

namespace calibrant {

class ChartPlot;
class TextTable;

/// Cost tables and thresholds that are pinned in the study, to compare and come back to.
class ScenariosPanel : public DocumentView {
public:
    explicit ScenariosPanel(StudyDocument& document);

private:
    void refresh() override;
    void pin();
    void editSelected(const QString& name, const std::function<void(Study&, std::size_t)>& change);

    Stamp<int, Terms, std::vector<Scenario>, double, SliceSearchPtr> shown_;
    QLineEdit* name_;
    QPushButton* pin_;
    QPushButton* use_;
    QPushButton* remove_;
    TextTable* table_;
    ChartPlot* plot_;
};

} // namespace calibrant
