#pragma once

#include "insight/comparison.h"
#include "views/document_view.h"

class QComboBox;
class QLabel;

namespace calibrant {

class ChartPlot;
class TextTable;

/// Another column of scores, or another cohort, laid over this one.
class ComparePage : public DocumentView {
public:
    explicit ComparePage(StudyDocument& document);

private:
    void refresh() override;
    void listColumns(const std::vector<std::string>& names);
    void chooseColumn(int index);
    void chooseCohort();
    void setOther(const QString& name, const std::function<CohortPtr(Progress&)>& read);
    void showComparison(const std::optional<ModelComparison>& comparison);

    Job listing_;
    Job loading_;
    Job comparing_;
    EvidencePtr other_;
    QString otherName_;
    Stamp<int> listed_;
    Stamp<int, EvidencePtr, ResolvedTerms, double> compared_;
    QComboBox* column_;
    QLabel* status_;
    TextTable* table_;
    ChartPlot* diagram_;
    ChartPlot* cost_;
};

} // namespace calibrant
