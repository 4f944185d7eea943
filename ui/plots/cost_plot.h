#pragma once

#include "plots/plot_view.h"
#include "stats/partition.h"
#include "study/analysis.h"

namespace calibrant {

/// The total cost as one threshold moves and any others stay, as far as a capacity lets it move.
class CostPlot : public PlotView {
    Q_OBJECT

public:
    CostPlot();

    void display(const std::shared_ptr<const Evidence>& evidence, const Analysis& analysis, double logFloor);
    [[nodiscard]] QString describe(QPointF pixel) const override;

Q_SIGNALS:
    void thresholdDragged(std::size_t index, double value);

private:
    void paintMarks(Canvas& canvas) const override;
    [[nodiscard]] std::optional<int> handleAt(QPointF pixel) const override;
    void dragTo(int handle, QPointF pixel) override;
    void step(int direction) override;

    void paintMinimum(Canvas& canvas, const Bill& bill) const;
    /// Null where there is no one curve.
    [[nodiscard]] const ResolvedPolicy* curvedPolicy() const {
        return analysis_.terms.hasGroups() ? nullptr : analysis_.policy();
    }

    Analysis analysis_;
    /// The steps do not depend on costs or thresholds, and are kept until one of these changes.
    std::weak_ptr<const Evidence> evidence_;
    Axis axis_;
    std::vector<CurveStep> steps_;
};

} // namespace calibrant
