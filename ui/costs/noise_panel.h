#pragma once

#include "insight/sampling_noise.h"
#include "views/document_view.h"

class QLabel;

namespace calibrant {

class ChartPlot;
class FigureCard;

/// How much of the cost figures is the luck of this cohort.
class NoisePanel : public DocumentView {
public:
    explicit NoisePanel(StudyDocument& document);

private:
    void refresh() override;
    void showResult(const ResolvedPolicy& priced, const Report& figures, const SamplingNoise& noise);

    Job job_;
    Stamp<int, ResolvedTerms, double> measured_;
    std::array<FigureCard*, 4> cards_;
    QLabel* findings_;
    ChartPlot* plot_;
};

} // namespace calibrant
