#pragma once

#include "plots/plot_view.h"

#include <functional>

class QCustomPlot;
class QCPAxisRect;

namespace calibrant {

/// The QCustomPlot behind a PlotView. Its header is large, so this is the only file that compiles it.
class PlotSurface {
public:
    using Paint = std::function<void(Canvas&)>;

    PlotSurface(QWidget* parent, const Paint& underlay, const Paint& marks);

    void show(const Chart& chart, bool hasLegend);
    void redrawMarks();
    void resize(QSize size);

    [[nodiscard]] QByteArray picture(PlotFormat format, const QString& title) const;
    [[nodiscard]] Pane mainPane() const;
    [[nodiscard]] Pane lowerPane() const;

private:
    void addLowerPane();
    void showSeries(const std::vector<Series>& series);

    QCustomPlot* plot_;
    QCPAxisRect* lower_ = nullptr;
    bool redrawPending_ = false;
};

} // namespace calibrant
