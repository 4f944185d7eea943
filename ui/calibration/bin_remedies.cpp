#include "calibration/bin_remedies.h"

#include "base/format.h"
#include "document/edits.h"
#include "insight/advice.h"
#include "policy/verdict.h"
#include "stats/binning.h"
#include "stats/partition.h"
#include "study/bin_edits.h"
#include "widgets/controls.h"
#include "widgets/number_box.h"

namespace calibrant {

BinRemedies::BinRemedies(StudyDocument& document)
    : DocumentView(document), title_(elidedHeading({})), text_(paragraph()),
      mergeDown_(remedy("Merge down", [this](const Terms& terms, std::size_t bin) { return merged(terms, bin - 1); })),
      mergeUp_(remedy("Merge up", [this](const Terms& terms, std::size_t bin) { return merged(terms, bin); })),
      split_(remedy("Split",
                    [this](const Terms& terms, std::size_t bin) {
                        return withEdgeAdded(terms, analysis().terms, cutOf(bin).value_or(0));
                    })),
      hold_(button("Hold", [&document] { toggleHold(document, document.selectedBin().value_or(0)); })),
      automatic_(button("Automatic bins",
                        [&document] {
                            document.edit("use automatic bins",
                                          [](Terms& terms) { terms = withScheme(terms, BinScheme::parse("auto")); });
                        })),
      lower_(new NumberBox("Lower edge", 9)), upper_(new NumberBox("Upper edge", 9)) {
    text_->setObjectName("binAdvice");
    mergeDown_->setToolTip(asTooltip("Join this bin with the one below it."));
    mergeUp_->setToolTip(asTooltip("Join this bin with the one above it."));
    hold_->setToolTip(asTooltip("A held score gets no decision. Its case goes to a person, or to a fallback."));
    split_->setToolTip(asTooltip("Cut this bin into two with about as many rows each."));
    for (const std::size_t side : {0, 1}) {
        NumberBox* box = side == 0 ? lower_ : upper_;
        connect(box, &NumberBox::refused, &document, &StudyDocument::refused);
        connect(box, &NumberBox::entered, this, [this, &document, side](double value) {
            const std::size_t edge = document.selectedBin().value_or(0) + side;
            moveEdge(document, edge, value);
            if (const std::vector<double>& edges = analysis().terms->edges; edges[edge] != value) {
                Q_EMIT document.refused(qs(
                    "This edge must lie between " + format::edge(edge > 0 ? edges[edge - 1] : 0) + " and " +
                    format::edge(edge + 1 < edges.size() ? edges[edge + 1] : 1) + ". To remove one, merge the bins."));
            }
        });
    }
    styleAsCard(this,
                column({row({Grow{title_}, label("from", Tone::Muted), lower_, label("to", Tone::Muted), upper_}, 6),
                        row({mergeDown_, mergeUp_, split_, hold_, automatic_, Stretch{}}, 6), text_}));
}

QPushButton* BinRemedies::remedy(const QString& text, const std::function<Terms(const Terms&, std::size_t)>& edit) {
    return button(text, [this, text, edit] {
        if (const auto bin = document().selectedBin()) {
            document().edit(text.toLower(), [&](Terms& terms) { terms = edit(terms, *bin); });
        }
    });
}

Terms BinRemedies::merged(const Terms& terms, std::size_t lowerBin) const {
    Terms result = withBinsMerged(terms, analysis().terms, lowerBin, document().evidence()->whole.tally);
    if (result.bins.count >= report().bins.size()) {
        Q_EMIT document().finished("A range with no rows cannot join a bin that gets decisions, since nothing supports "
                                   "one there. It stays apart, and is held.");
    }
    return result;
}

std::optional<double> BinRemedies::cutOf(std::size_t bin) const {
    const Population& whole = document().evidence()->whole;
    return medianCut(whole.tally, Partition(whole, *analysis().terms).spanOf(bin));
}

void BinRemedies::refresh() {
    const auto selected = document().selectedBin();
    mergeDown_->setEnabled(selected && *selected > 0);
    mergeUp_->setEnabled(selected && *selected + 1 < report().bins.size());
    split_->setEnabled(selected && cutOf(*selected));
    automatic_->setEnabled(!report().bins.empty() && document().terms().bins.kind != BinScheme::Kind::Auto);
    hold_->setText(selected && analysis().terms->heldBins.contains(*selected) ? "Release" : "Hold");
    for (QWidget* control : std::initializer_list<QWidget*>{hold_, lower_, upper_}) {
        control->setEnabled(selected.has_value());
    }
    lower_->display(selected ? report().bins[*selected].lower : kUndefined);
    upper_->display(selected ? report().bins[*selected].upper : kUndefined);
    if (!selected) {
        title_->setText("No bin is selected");
        setTone(title_, Tone::Plain);
        text_->setText(report().bins.empty() ? "Raw scores have no bins until a calibrator is fitted."
                                             : "Select one in the diagram or the table.");
        return;
    }
    const Bin& bin = report().bins[*selected];
    const StatusLook look = lookOf(bin.status);
    const auto needs = needsOf(bin, analysis());
    title_->setText(look.sign + ' ' + look.name + ": " + qs(format::counted(bin.sums.rows, "row")));
    setTone(title_, look.tone);
    text_->setText(look.meaning + (needs ? ' ' + qs(describe(*needs, bin)) : "") +
                   (bin.status == BinStatus::Miscalibrated
                        ? qs(" Here " + describeError(bin.sums, analysis().terms->gates) +
                             " Try Recalibrate, or hold these scores.")
                        : ""));
}

} // namespace calibrant
