#pragma once

#include "insight/calibrator_choice.h"
#include "study/recalibration.h"
#include "views/document_view.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace calibrant {

class ChartPlot;
class NumberBox;
class TextTable;

/// Tries every calibrator on rows set aside, and lets one be chosen.
class RecalibrationPage : public DocumentView {
public:
    explicit RecalibrationPage(StudyDocument& document);

private:
    void refresh() override;
    void chooseRows(int choice);
    void tryAll();
    void showCandidates();

    [[nodiscard]] CalibratorChoice choice() const;
    void showPictures();
    void use();
    [[nodiscard]] bool isInUse(const Candidate& candidate) const;

    Job job_;
    /// Its rows are those on which the candidates are fitted; it need not be the study's.
    CalibratorPlan plan_;
    Stamp<std::optional<CalibratorPlan>> followed_;
    Stamp<CohortPtr, std::optional<CohortSource>, double> tried_;
    Stamp<Terms, double, std::optional<CalibratorPlan>, Verdict> shown_;
    std::vector<Candidate> candidates_;
    std::vector<Analysis> analyses_;
    std::size_t selected_ = 0;

    QComboBox* rows_;
    NumberBox* share_;
    QLabel* status_;
    QLabel* advice_;
    QPushButton* retry_;
    QPushButton* use_;
    TextTable* table_;
    ChartPlot* map_;
    ChartPlot* before_;
    ChartPlot* after_;
};

} // namespace calibrant
