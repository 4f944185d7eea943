#pragma once

#include "insight/sensitivity.h"
#include "views/document_view.h"

class QLabel;
class QPushButton;

namespace calibrant {

class ChartPlot;
class NumberBox;

/// "What if my costs are wrong?"
class SensitivityPanel : public DocumentView {
public:
    explicit SensitivityPanel(StudyDocument& document);

private:
    void refresh() override;
    struct RangeBoxes {
        std::size_t action;
        std::optional<Interval> Action::* range;
        double Price::* cost;
        NumberBox* low;
        NumberBox* high;
    };

    QLayout* addRange(const QString& name, std::size_t action, bool isEvent);
    void setEnd(const RangeBoxes& boxes, double Interval::* end, double value);
    void showResult(const Analysis& priced, const std::optional<Sensitivity>& sensitivity,
                    const std::vector<RateShift>& rates);

    Job job_;
    Stamp<int, ResolvedTerms, double, bool> measured_;
    std::vector<RangeBoxes> ranges_;
    double minimax_ = kUndefined;
    QWidget* editor_;
    QLabel* findings_;
    QPushButton* useMinimax_;
    QPushButton* clear_;
    ChartPlot* map_;
    ChartPlot* benefit_;
    ChartPlot* rate_;
};

} // namespace calibrant
