#pragma once

#include "plots/plot_view.h"
#include "policy/report.h"

namespace calibrant {

/// Each bin's event rate against its mean score, over the rows and events that support it.
class ReliabilityPlot : public PlotView {
    Q_OBJECT

public:
    enum class Drags : std::uint8_t { Nothing, Thresholds, Edges };
    explicit ReliabilityPlot(Drags drags);

    /// `logFloor` is 0 for linear scales.
    void display(const Report& report, const ResolvedTerms& resolved, double logFloor);
    void setSelectedBin(std::optional<std::size_t> bin);

    [[nodiscard]] const std::vector<Bin>& bins() const { return bins_; }
    [[nodiscard]] const std::vector<Bin>& bands() const { return bands_; }
    [[nodiscard]] std::optional<std::size_t> selectedBin() const { return selected_; }
    [[nodiscard]] QString describe(QPointF pixel) const override;

    [[nodiscard]] PlotNumbers numbers() const override;

Q_SIGNALS:
    void edgeDragged(std::size_t edge, double value);
    void binPicked(std::size_t bin);
    void thresholdDragged(std::size_t index, double value);

private:
    void paintUnderlay(Canvas& canvas) const override;
    void paintMarks(Canvas& canvas) const override;
    [[nodiscard]] std::vector<LegendEntry> legend() const override;
    [[nodiscard]] std::optional<int> handleAt(QPointF pixel) const override;
    void dragTo(int handle, QPointF pixel) override;
    void clickAt(QPointF pixel) override;
    void step(int direction) override;

    void paintAllowedGap(Canvas& canvas) const;
    void paintPoint(Canvas& canvas, const Bin& bin) const;
    void paintBands(Canvas& canvas) const;
    void paintSupport(Canvas& canvas) const;
    [[nodiscard]] std::optional<std::size_t> binAt(QPointF pixel) const;

    Drags drags_;
    std::vector<double> edges_;
    std::vector<Bin> bins_;
    /// Those with enough rows to judge.
    std::vector<Bin> bands_;
    Gates gates_;
    std::vector<double> thresholds_;
    QStringList actions_;
    std::optional<std::size_t> selected_;
};

} // namespace calibrant
