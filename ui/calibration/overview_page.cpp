#include "calibration/overview_page.h"

#include "base/format.h"
#include "calibration/checks_dialog.h"
#include "calibration/hidden_bias_notice.h"
#include "calibration/outcome_panel.h"
#include "document/edits.h"
#include "plots/cost_plot.h"
#include "plots/reliability_plot.h"
#include "views/bin_table.h"
#include "views/failure_list.h"
#include "views/figure_cards.h"
#include "widgets/controls.h"
#include "widgets/plot_card.h"

#include <QStackedWidget>

namespace calibrant {
namespace {

QString whyNoCurve(const ResolvedTerms& terms) {
    if (terms.hasGroups()) {
        return "Each group has its own costs and threshold, so there is no one curve.\n\nSee them side by side under "
               "Costs, By group.";
    }
    return terms.policy() != nullptr
               ? "This curve shows once you have made your guess, at the end of the tour."
               : "Costs are not declared.\n\nThe best threshold depends on what a false positive (a needless "
                 "action) and a false negative (a missed event) cost you. Set both in the sidebar to see the "
                 "cost of every threshold.";
}

QString headlineMetrics(const Report& report) {
    const Metrics& metrics = report.metrics;
    using format::probability;
    return qs("Brier " + probability(metrics.brier.value) + " · largest gap " +
              format::fixed(report.largestOpenGap(), 3) + " · AUC " + format::fixed(metrics.auc.value, 3) +
              (metrics.auc.value < 0.5 ? ", score reversed?" : ""));
}

} // namespace

OverviewPage::OverviewPage(StudyDocument& document)
    : DocumentView(document), reliability_(new ReliabilityPlot(ReliabilityPlot::Drags::Thresholds)),
      metrics_(new ElidedLabel(Tone::Muted)), cost_(new CostPlot), costStack_(new QStackedWidget),
      unit_(new ElidedLabel(Tone::Muted)), bins_(new TextTable("Bins")), selection_(new ElidedLabel(Tone::Muted)),
      hold_(link("Hold this bin", [&document] {
          if (const auto bin = document.selectedBin()) {
              toggleHold(document, *bin);
          }
      })) {
    const auto move = [&document](std::size_t index, double value) { moveThreshold(document, index, value); };
    const auto select = [&document](std::size_t bin) { document.selectBin(bin); };
    connect(reliability_, &ReliabilityPlot::thresholdDragged, this, move);
    connect(cost_, &CostPlot::thresholdDragged, this, move);
    connect(reliability_, &ReliabilityPlot::binPicked, this, select);
    connect(bins_, &TextTable::rowPicked, this, select);
    undoDragsWhole(reliability_);
    undoDragsWhole(cost_);

    QWidget* outcomes = steady(new OutcomePanel(document));
    setLayout(column({column({new VerdictBanner(document, [this, &document] { showChecks(this, document); }),
                              new HiddenBiasNotice(document)},
                             0),
                      steady(new CostCards(document)), Grow{evenly({reliabilityCard(), costCard()}), 9},
                      Grow{evenly({binCard(), outcomes}), 4}},
                     10));
}

QWidget* OverviewPage::reliabilityCard() {
    metrics_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    reliability_->setMinimumHeight(176);
    QLabel* title = heading("Reliability and support");
    title->setToolTip(asTooltip("Points near the diagonal mean that the probabilities are right. The bars show how "
                                "many rows each point rests on.\n"
                                "Brier is the mean squared error of the probabilities: lower is better. AUC measures "
                                "only the ranking: 0.5 is chance and 1 is perfect."));
    QWidget* made = plotCard(title, reliability_, metrics_);
    made->setObjectName("reliabilityCard");
    return made;
}

QWidget* OverviewPage::costCard() {
    unit_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    noCurve_ = paragraph({}, Tone::Muted);
    noCurve_->setAlignment(Qt::AlignCenter);
    noCurve_->setContentsMargins(40, 0, 40, 0);
    costStack_->addWidget(noCurve_);
    costStack_->addWidget(cost_);
    QWidget* made = plotCard(heading("Total cost by threshold"), cost_, unit_, costStack_);
    made->setObjectName("costCard");
    return made;
}

QWidget* OverviewPage::binCard() {
    hold_->setToolTip(asTooltip("A held score gets no decision. Its case goes to a person, or to a fallback."));
    bins_->setMinimumHeight(bins_->heightFor(6) + 12);
    return card(column(
        {Grow{bins_}, row({Grow{selection_}, hold_,
                           link("Inspect…", [this] { Q_EMIT document().destinationRequested(Destination::Bins); })},
                          12)},
        2));
}

void OverviewPage::refresh() {
    const ResolvedTerms& terms = analysis().terms;
    const auto selected = document().selectedBin();
    reliability_->display(report(), analysis().terms, logFloor());
    reliability_->setSelectedBin(selected);
    metrics_->setText(headlineMetrics(report()));
    cost_->display(document().evidence(), analysis(), logFloor());
    costStack_->setCurrentIndex(policy() != nullptr && !terms.hasGroups() && !document().isCheapestHidden() ? 1 : 0);
    noCurve_->setText(whyNoCurve(terms));
    QStringList notes{policy() != nullptr ? qs(policy()->costs.unit) : QString(),
                      terms.hasCapacity() && !terms.hasGroups() ? "as far as the limit allows" : ""};
    notes.removeAll({});
    unit_->setText(notes.join(", "));

    displayBins(*bins_, report().bins);
    bins_->markRow(selected);
    selection_->setText(selected ? lookOf(report().bins[*selected].status).meaning
                                 : "Select a bin here or in the diagram.");
    hold_->setEnabled(selected.has_value());
    hold_->setText(selected && terms->heldBins.contains(*selected) ? "Release this bin" : "Hold this bin");
}

} // namespace calibrant
