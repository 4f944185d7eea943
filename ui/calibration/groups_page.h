#pragma once

#include "document/breakdowns.h"
#include "insight/group_findings.h"
#include "views/document_view.h"

class QComboBox;
class QLabel;

namespace calibrant {

class ChartPlot;
class TextTable;

/// Each group or period under the same policy: a sortable table, and small diagrams of the rows in view.
class GroupsPage : public DocumentView {
public:
    explicit GroupsPage(StudyDocument& document);

private:
    void refresh() override;
    void showEvent(QShowEvent* event) override;
    void showTable();
    void selectPointedOut();
    void showDiagrams();

    struct SmallDiagram {
        QLabel* title;
        ChartPlot* plot;
        QWidget* card;
    };

    Job pricing_;
    Stamp<int> listed_;
    Stamp<GroupsPtr, ResolvedTerms, double> priced_;
    std::vector<GroupFinding> groups_;
    QComboBox* by_;
    QLabel* status_;
    TextTable* table_;
    std::vector<SmallDiagram> diagrams_;
};

} // namespace calibrant
