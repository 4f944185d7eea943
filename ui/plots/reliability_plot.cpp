#include "plots/reliability_plot.h"

#include "base/format.h"
#include "document/qt_text.h"
#include "policy/bin_status.h"

namespace calibrant {
namespace {

QColor colorOf(BinStatus status) {
    return status == BinStatus::Ok ? theme().accent : colorOf(lookOf(status).tone);
}

QRectF fullColumn(const Canvas& canvas, double from, double to) {
    return canvas.main.column(from, to) | canvas.lower.column(from, to);
}

QString shortCount(double count) {
    if (count < 10'000) {
        return qs(format::amount(count));
    }
    return count < 999'500 ? qs(format::exact(format::significant(count / 1e3, 3))) + 'k'
                           : qs(format::exact(format::significant(count / 1e6, 3))) + 'M';
}

QString describeBin(const Bin& bin) {
    using format::probability;
    const StatusLook look = lookOf(bin.status);
    std::string figures = format::counted(bin.sums.rows, "row") + ", " + format::counted(bin.sums.events, "event");
    if (bin.sums.rows > 0) {
        figures += "\nPredicted " + probability(bin.sums.meanScore()) + ", observed " +
                   probability(bin.sums.eventRate()) + "\n95% interval " + probability(bin.interval.low) + " to " +
                   probability(bin.interval.high) + ", gap " + probability(bin.sums.gap());
    }
    return "Scores in " + qs(bin.label()) + '\n' + qs(figures) + '\n' + look.name + ". " + look.meaning;
}

} // namespace

ReliabilityPlot::ReliabilityPlot(Drags drags) : PlotView("Reliability diagram"), drags_(drags) {
    setAccessibleDescription(
        "Observed event rate against predicted probability. The left and right keys select a bin.");
}

void ReliabilityPlot::display(const Report& report, const ResolvedTerms& resolved, double logFloor) {
    std::vector<Bin> bands = report.bands;
    std::erase_if(bands, [&](const Bin& band) { return band.sums.rows < resolved->gates.minSupport; });
    const bool sameBins = bins_ == report.bins && bands_ == bands && gates_ == resolved->gates;
    bands_ = std::move(bands);
    bins_ = report.bins;
    gates_ = resolved->gates;
    edges_ = resolved->edges;
    thresholds_ = report.cutoffs;
    actions_.clear();
    for (const Action& action :
         (resolved.policy() != nullptr ? resolved.policy()->costs : CostTable::ofErrors(0, 0)).actions) {
        actions_.append(qs(action.name));
    }
    double most = gates_.minSupport;
    for (const Bin& bin : bins_) {
        most = std::max(most, bin.sums.rows);
    }
    const bool logarithmic = logFloor > 0;
    Axis rate = probabilityAxis("", logFloor);
    rate.label = "Observed rate";
    const Axis rows = logarithmic ? Axis{"Rows", 0.5, std::pow(most + 1, 1.45), true} : Axis{"Rows", 0, most * 1.45};
    setChart({probabilityAxis("Predicted probability", logFloor),
              rate,
              rows,
              {{"Perfect calibration", {{logFloor, logFloor}, {1, 1}}, Tone::Muted, Qt::DashLine, 1}}},
             !sameBins);
}

void ReliabilityPlot::setSelectedBin(std::optional<std::size_t> bin) {
    selected_ = bin;
    redrawMarks();
}

std::vector<LegendEntry> ReliabilityPlot::legend() const {
    std::vector<LegendEntry> entries;
    for (const BinStatus status : {BinStatus::Ok, BinStatus::Weak, BinStatus::Empty, BinStatus::Thin,
                                   BinStatus::Inconclusive, BinStatus::Miscalibrated, BinStatus::Held}) {
        if (const StatusLook look = lookOf(status); std::ranges::count(bins_, status, &Bin::status) > 0) {
            entries.push_back(
                {look.name, colorOf(status), look.marker, look.marker == Marker::None ? look.hatching : Qt::NoBrush});
        }
    }
    entries.push_back({"Fixed bands", theme().text, Marker::None, Qt::NoBrush, Qt::SolidLine});
    entries.push_back({"Allowed", translucent(theme().muted, 0.25), Marker::None, Qt::SolidPattern});
    entries.push_back({"Events", theme().accent, Marker::None, Qt::SolidPattern});
    entries.push_back({qs("Min. " + format::counted(gates_.minSupport, "row")), theme().text, Marker::None, Qt::NoBrush,
                       Qt::DotLine});
    return entries;
}

void ReliabilityPlot::paintAllowedGap(Canvas& canvas) const {
    QList<QPointF> below;
    QList<QPointF> above;
    for (const double p : canvas.main.xAxis.grid(120)) {
        const Interval allowed =
            ratesNear(std::min(p, 1.0), gates_.version == 1 ? 1e9 : gates_.maxOddsRatio, gates_.maxGap);
        below.append({p, allowed.low});
        above.append({p, allowed.high});
    }
    canvas.band(below, above, translucent(theme().muted, 0.16));
}

void ReliabilityPlot::paintBands(Canvas& canvas) const {
    const auto at = [&](const Bin& band) {
        return pixelOf(canvas.main, {band.sums.meanScore(), band.sums.eventRate()});
    };
    for (std::size_t i = 1; i < bands_.size(); ++i) {
        canvas.line(at(bands_[i - 1]), at(bands_[i]), translucent(theme().text, 0.7), 1);
    }
    for (const Bin& band : bands_) {
        canvas.fill({at(band) - QPointF(1.5, 1.5), QSizeF(3, 3)}, theme().text);
        if (band.status == BinStatus::Miscalibrated && gates_.version > 1) {
            canvas.line(at(band) - QPointF(3, 3), at(band) + QPointF(3, 3), theme().bad, 1.5);
            canvas.line(at(band) - QPointF(3, -3), at(band) + QPointF(3, -3), theme().bad, 1.5);
        }
    }
}

void ReliabilityPlot::paintPoint(Canvas& canvas, const Bin& bin) const {
    const auto at = [&](double rate) { return pixelOf(canvas.main, {bin.sums.meanScore(), rate}); };
    canvas.line(at(bin.interval.low), at(bin.interval.high), colorOf(bin.status), 1.5);
    canvas.marker(at(bin.sums.eventRate()), lookOf(bin.status).marker, colorOf(bin.status));
}

PlotNumbers ReliabilityPlot::numbers() const {
    PlotNumbers table{{"status", "lower", "upper", "rows", "events", "predicted", "observed", "low", "high"}, {}};
    for (const auto& [prefix, list] : {std::pair("", &bins_), {"fixed band: ", &bands_}}) {
        for (const Bin& bin : *list) {
            table.rows.push_back({qs(prefix + kBinStatusNames(bin.status)),
                                  {bin.lower, bin.upper, bin.sums.rows, bin.sums.events, bin.sums.meanScore(),
                                   bin.sums.eventRate(), bin.interval.low, bin.interval.high}});
        }
    }
    return table;
}

void ReliabilityPlot::paintSupport(Canvas& canvas) const {
    const Pane& pane = canvas.lower;
    for (const Bin& bin : bins_) {
        const QRectF column = pane.column(bin.lower, bin.upper);
        const double inset = column.width() > 6 ? 1 : 0;
        const auto bar = [&](double count) {
            return QRectF(QPointF(column.left() + inset, pane.y(count)),
                          QPointF(column.right() - inset, column.bottom()));
        };
        if (column.isEmpty()) {
            continue;
        }
        canvas.fill(bar(bin.sums.rows), translucent(colorOf(bin.status), 0.32));
        canvas.fill(bar(bin.sums.events), colorOf(bin.status));
        const bool showsStatus = bin.sums.rows == 0;
        const QString label = showsStatus ? lookOf(bin.status).name.toLower() : shortCount(bin.sums.rows);
        if (canvas.widthOf(label, showsStatus) <= column.width() - (showsStatus ? 1 : 5)) {
            const double top = std::min(pane.y(bin.sums.rows), pane.y(gates_.minSupport));
            canvas.text({column.center().x(), top - 1}, Qt::AlignHCenter | Qt::AlignBottom, label,
                        bin.status == BinStatus::Ok ? theme().muted : colorOf(bin.status), showsStatus);
        }
    }
    // Kept clear of the axis, which would hide it where bins are large.
    const double minimum = std::min(pane.y(gates_.minSupport), pane.rect.bottom() - 2);
    canvas.line({pane.rect.left(), minimum}, {pane.rect.right(), minimum}, theme().text, 1, Qt::DotLine);
}

void ReliabilityPlot::paintUnderlay(Canvas& canvas) const {
    if (bins_.empty()) {
        canvas.text(canvas.main.rect.center(), Qt::AlignCenter,
                    "Raw scores have no diagram until a calibrator is fitted.", theme().text);
        return;
    }
    const auto hatch = [&](double from, double to, BinStatus status) {
        canvas.fill(fullColumn(canvas, from, to), translucent(colorOf(status), status == BinStatus::Held ? 0.22 : 0.4),
                    lookOf(status).hatching);
    };
    for (const Bin& bin : bins_) {
        hatch(bin.lower, bin.upper, bin.status);
    }
    if (bins_.front().lower > canvas.main.xAxis.low) {
        hatch(0, bins_.front().lower, BinStatus::Held);
    }
    if (bins_.back().upper < 1) {
        hatch(bins_.back().upper, 1, BinStatus::Held);
    }
    for (std::size_t i = 0; drags_ == Drags::Edges && i < edges_.size(); ++i) {
        const double x = canvas.main.x(edges_[i]);
        canvas.line({x, canvas.main.rect.top()}, {x, canvas.lower.rect.bottom()}, theme().control);
    }
    paintAllowedGap(canvas);
    paintSupport(canvas);
    paintBands(canvas);
    for (const Bin& bin : bins_) {
        if (bin.sums.rows > 0) {
            paintPoint(canvas, bin);
        }
    }
}

void ReliabilityPlot::paintMarks(Canvas& canvas) const {
    if (selected_ && *selected_ < bins_.size()) {
        const QRectF column = fullColumn(canvas, bins_[*selected_].lower, bins_[*selected_].upper);
        canvas.fill(column, translucent(theme().accent, 0.13));
        canvas.line(column.topLeft(), column.bottomLeft(), theme().accent);
        canvas.line(column.topRight(), column.bottomRight(), theme().accent);
    }
    const QRectF& area = canvas.main.rect;
    for (std::size_t i = 0; i < thresholds_.size(); ++i) {
        const double x = pixelOf(canvas.main, {thresholds_[i], 0}).x();
        canvas.fill(QRectF(QPointF(std::min(x, area.right()), area.top()), area.bottomRight()) & area,
                    translucent(theme().threshold, 0.05));
        canvas.line({x, area.top()}, {x, canvas.lower.rect.bottom()}, theme().threshold, 2);
    }
    for (std::size_t i = 0; i < thresholds_.size(); ++i) {
        const double x = pixelOf(canvas.main, {thresholds_[i], 0}).x();
        canvas.note({x, area.top()}, true, actions_.value(static_cast<qsizetype>(i) + 1) + " →", theme().warning, true);
        if (const QString lower = "← " + actions_.value(0); i == 0 && x - area.left() > canvas.widthOf(lower) + 12) {
            canvas.note({x, area.top()}, false, lower, theme().muted);
        }
    }
}

std::optional<std::size_t> ReliabilityPlot::binAt(QPointF pixel) const {
    const Pane pane = mainPane();
    const double score = pane.xValueAt(pixel.x());
    const auto found = std::ranges::find_if(bins_, [&](const Bin& bin) { return within(score, bin.lower, bin.upper); });
    return found != bins_.end() && within(pixel.x(), pane.rect.left(), pane.rect.right())
               ? std::optional<std::size_t>(found - bins_.begin())
               : std::nullopt;
}

QString ReliabilityPlot::describe(QPointF pixel) const {
    const auto bin = binAt(pixel);
    return bin ? describeBin(bins_[*bin]) : QString();
}

std::optional<int> ReliabilityPlot::handleAt(QPointF pixel) const {
    return drags_ == Drags::Nothing
               ? std::nullopt
               : (drags_ == Drags::Edges ? nearest(edges_, pixel, 3) : nearest(thresholds_, pixel));
}

void ReliabilityPlot::dragTo(int handle, QPointF pixel) {
    Q_EMIT(drags_ == Drags::Edges ? edgeDragged(handle, probabilityAt(pixel))
                                  : thresholdDragged(handle, probabilityAt(pixel)));
}

void ReliabilityPlot::clickAt(QPointF pixel) {
    if (const auto bin = binAt(pixel)) {
        Q_EMIT binPicked(*bin);
    }
}

void ReliabilityPlot::step(int direction) {
    if (!bins_.empty()) {
        Q_EMIT binPicked(selected_ ? std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(*selected_) + direction, 0,
                                                                std::ssize(bins_) - 1)
                                   : 0);
    }
}

} // namespace calibrant
