#pragma once

#include "plots/canvas.h"
#include "views/document_view.h"

class QCheckBox;
class QComboBox;
class QLabel;

namespace calibrant {

class ChartPlot;
class FigureCard;
class NumberBox;
class ValueSlider;

/// "What if we can handle only so many?"
class CapacityPanel : public DocumentView {
public:
    explicit CapacityPanel(StudyDocument& document);

private:
    void refresh() override;
    /// The present capacity, or else one that would just fit.
    [[nodiscard]] Capacity capacityOf(const ResolvedPolicy& priced) const;
    void edit(const std::function<void(Capacity&)>& change);
    void drawCurve(const Capacity& capacity, const Axis& limits);

    Job drawing_;
    Stamp<int, Terms> drawn_;
    QCheckBox* limits_;
    QComboBox* action_;
    NumberBox* batch_;
    ValueSlider* limit_;
    std::array<FigureCard*, 4> cards_;
    QLabel* rule_;
    ChartPlot* plot_;
};

} // namespace calibrant
