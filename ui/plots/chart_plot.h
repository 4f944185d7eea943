#pragma once

#include "plots/plot_view.h"

namespace calibrant {

/// A point, with a vertical interval or a note if it has one.
struct Dot {
    QPointF at;
    Marker marker = Marker::Disc;
    Tone tone = Tone::Accent;
    double low = kUndefined;
    double high = kUndefined;
    QString note = {};
};

struct Dots {
    QString name;
    std::vector<Dot> dots;
};

struct Band {
    QString name;
    QList<QPointF> below;
    QList<QPointF> above;
    Tone tone = Tone::Muted;
};

/// Part of a map, in a shade of its own.
struct Region {
    QString name;
    Tone tone = Tone::Muted;
    double opacity = 0.2;
    std::vector<QRectF> cells = {};
};

/// All that a plain plot shows. charts.h has a function that makes one for each such plot.
struct Picture {
    Chart chart;
    std::vector<Band> bands = {};
    std::vector<Dots> dots = {};
    std::vector<Region> regions = {};
};

class ChartPlot : public PlotView {
public:
    using PlotView::PlotView;

    void display(Picture picture);
    /// These are cheap to move.
    void setMarks(std::vector<Guide> guides, std::vector<Dot> dots = {});

    [[nodiscard]] const Picture& picture() const { return picture_; }
    [[nodiscard]] const std::vector<Dot>& marks() const { return marks_; }
    [[nodiscard]] QString describe(QPointF pixel) const override;
    [[nodiscard]] PlotNumbers numbers() const override;

private:
    void paintUnderlay(Canvas& canvas) const override;
    void paintMarks(Canvas& canvas) const override;
    [[nodiscard]] std::vector<LegendEntry> legend() const override;
    void paintDot(Canvas& canvas, const Dot& dot) const;

    Picture picture_;
    std::vector<Guide> guides_;
    std::vector<Dot> marks_;
};

} // namespace calibrant
