#pragma once

#include "stats/curves.h"
#include "views/document_view.h"

class QLabel;
class QPushButton;

namespace calibrant {

class ChartPlot;
class TextTable;

/// Calibration without bins, ranking, every metric, and what to do about them.
class CalibrationPage : public DocumentView {
public:
    explicit CalibrationPage(StudyDocument& document);

private:
    void refresh() override;
    void drawCurves();
    void markThresholds();
    void showMetrics();

    Job resampling_;
    Stamp<int> resampled_;
    std::vector<BandPoint> band_;
    Stamp<int, double, std::vector<Bin>, std::size_t, Verdict> drawn_;
    QLabel* advice_;
    QPushButton* follow_;
    ChartPlot* corp_;
    ChartPlot* roc_;
    ChartPlot* precision_;
    ChartPlot* scores_;
    TextTable* metrics_;
};

} // namespace calibrant
