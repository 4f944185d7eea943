#include "calibration/bins_page.h"

#include "calibration/bin_remedies.h"
#include "calibration/checks_dialog.h"
#include "calibration/row_inspector.h"
#include "document/edits.h"
#include "plots/reliability_plot.h"
#include "views/bin_table.h"
#include "views/failure_list.h"
#include "widgets/controls.h"
#include "widgets/plot_card.h"

namespace calibrant {

BinsPage::BinsPage(StudyDocument& document)
    : DocumentView(document), plot_(new ReliabilityPlot(ReliabilityPlot::Drags::Edges)), table_(new TextTable("Bins")) {
    const auto select = [&document](std::size_t bin) {
        document.selectBin(bin);
        document.listRows(RowSet::InBin);
    };
    connect(plot_, &ReliabilityPlot::binPicked, this, select);
    connect(table_, &TextTable::rowPicked, this, select);
    connect(plot_, &ReliabilityPlot::edgeDragged, this,
            [&document](std::size_t edge, double value) { moveEdge(document, edge, value); });
    undoDragsWhole(plot_);
    auto* hint = new ElidedLabel(Tone::Muted);
    hint->setText("Drag an edge to move it");
    hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    giveFocusFirst(table_);
    setLayout(
        column({new VerdictBanner(document, [this, &document] { showChecks(this, document); }),
                Grow{evenly({widgetOf(column({Grow{plotCard(heading("Reliability and support"), plot_, hint), 3},
                                              Grow{card(column({table_})), 2}},
                                             10)),
                             widgetOf(column({new BinRemedies(document), Grow{new RowInspector(document)}}, 10))})}},
               10));
}

void BinsPage::refresh() {
    const std::vector<Bin>& bins = report().bins;
    if (!document().selectedBin() && !bins.empty()) {
        // Start with the first bin that wants attention.
        const auto wanting = std::ranges::find_if(bins, [](const Bin& bin) {
            return bin.status != BinStatus::Ok && bin.status != BinStatus::Weak && bin.status != BinStatus::Held;
        });
        document().selectBin(wanting == bins.end() ? 0 : wanting - bins.begin());
    }
    plot_->display(report(), analysis().terms, logFloor());
    plot_->setSelectedBin(document().selectedBin());
    displayBins(*table_, bins);
    table_->markRow(document().selectedBin());
}

} // namespace calibrant
