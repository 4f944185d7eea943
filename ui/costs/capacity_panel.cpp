#include "costs/capacity_panel.h"

#include "base/format.h"
#include "contract/summary.h"
#include "document/edits.h"
#include "insight/capacity_questions.h"
#include "insight/cost_questions.h"
#include "plots/chart_plot.h"
#include "plots/charts.h"
#include "views/figure_cards.h"
#include "widgets/controls.h"
#include "widgets/number_box.h"
#include "widgets/plot_card.h"
#include "widgets/value_slider.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>

namespace calibrant {

CapacityPanel::CapacityPanel(StudyDocument& document)
    : DocumentView(document), limits_(new QCheckBox("Limit the action")),
      action_(comboBox("Limited action", {},
                       [this](int /*index*/) {
                           edit([this](Capacity& capacity) { capacity.action = action_->currentText().toStdString(); });
                       })),
      batch_(new NumberBox("Cases in a batch", 9)),
      limit_(new ValueSlider("Limit", "The most that can be handled",
                             "The slots go to the cases that are expected to save most.", Tone::Warning)),
      cards_{new FigureCard("Cut-offs under the limit",
                            "Where the action changes on this cohort, once the slots are filled."),
             new FigureCard("Turned away", "Cases that would get the action, but find no slot."),
             new FigureCard("The limit costs", "The total cost, less that of the same thresholds with no limit."),
             new FigureCard("One more slot is worth", "The expected saving of the first case that is turned away.")},
      rule_(paragraph({}, Tone::Muted)), plot_(new ChartPlot("Total cost by capacity")) {
    rule_->setObjectName("limitRule");
    rule_->setMinimumHeight(3 * rule_->fontMetrics().lineSpacing());
    rule_->setAlignment(Qt::AlignTop);
    action_->setMinimumContentsLength(14);
    batch_->setToolTip(
        asTooltip("How many cases arrive in a batch, such as a day. It scales the limit to this cohort."));
    connect(limits_, &QCheckBox::clicked, this, [this, &document](bool limited) {
        limited ? edit([](Capacity& /*capacity*/) {})
                : void(document.edit("lift the limit", [](Terms& terms) { terms.capacity.reset(); }));
    });
    connect(batch_, &NumberBox::entered, this,
            [this](double size) { edit([size](Capacity& capacity) { capacity.batchSize = size; }); });
    connect(limit_, &ValueSlider::valueChosen, this,
            [this](double limit) { edit([limit](Capacity& capacity) { capacity.limit = std::round(limit); }); });
    connect(batch_, &NumberBox::refused, &document, &StudyDocument::refused);
    connect(limit_, &ValueSlider::refused, &document, &StudyDocument::refused);
    undoDragsWhole(limit_);
    setLayout(column(
        {card(column(
             {row({limits_, action_, label("in every"), batch_, label("cases (a batch)"), 16, Grow{limit_}}), rule_})),
         evenly({cards_[0], cards_[1], cards_[2], cards_[3]}),
         Grow{plotCard(plot_, "What this cohort would have cost under each limit.")}},
        10));
}

Capacity CapacityPanel::capacityOf(const ResolvedPolicy& priced) const {
    Capacity fitting{priced.costs.actions[1].name, 0, std::max(1.0, std::round(report().all.weight()))};
    fitting.limit = demandOf(priced, report(), fitting);
    return priced.capacity.value_or(fitting);
}

void CapacityPanel::edit(const std::function<void(Capacity&)>& change) {
    if (policy() != nullptr) {
        document().edit("change the capacity",
                        [&](Terms& terms) { change(terms.capacity.emplace(capacityOf(*policy()))); });
    }
}

void CapacityPanel::drawCurve(const Capacity& capacity, const Axis& limits) {
    Terms whateverTheLimit = document().terms();
    whateverTheLimit.capacity = {capacity.action, 0, capacity.batchSize};
    if (document().isInGesture() || !drawn_.renew(document().evidenceRevision(), whateverTheLimit)) {
        return;
    }
    const auto work = [capacity, limits, evidence = document().evidence(), priced = *policy(),
                       figures = report()](Progress& progress) {
        Series line{{}, {}};
        for (const CurvePoint& point : costByLimit(*evidence, priced, figures, capacity, progress)) {
            line.points.append({point.x, point.y});
        }
        return Picture{{limits, axisFor("Total cost", {line}), std::nullopt, {line}}};
    };
    drawing_.start(
        work, [this](Picture picture) { plot_->display(std::move(picture)); },
        [this](const QString& message) { Q_EMIT document().refused(message); });
}

void CapacityPanel::refresh() {
    using format::amount;
    const bool hasCosts = policy() != nullptr;
    setEnabled(hasCosts);
    const auto& allocation = report().allocation;
    limits_->setChecked(allocation.has_value());
    rule_->setText(
        allocation
            ? qs(describeLimit(*policy(), report()))
            : "With a limit, the slots go to the cases that save most, and the others get the next cheapest action.");
    if (!allocation) {
        std::ranges::for_each(cards_, [&](FigureCard* card) {
            card->display("–", hasCosts ? "No limit is set" : "Costs not declared", Tone::Muted);
        });
    }
    if (!hasCosts) {
        drawn_ = {};
        plot_->display(charts::blank("Set the costs in the sidebar, to see what a limit would cost."));
        return;
    }
    const Capacity shown = capacityOf(*policy());
    const Axis limits{"The most that can be handled in a batch", 0, highestLimitOf(*policy(), report(), shown)};
    QStringList names;
    std::ranges::transform(policy()->costs.actions, std::back_inserter(names),
                           [](const Action& action) { return qs(action.name); });
    setItems(action_, names);
    action_->setCurrentText(qs(shown.action));
    batch_->display(shown.batchSize);
    limit_->display(allocation ? shown.limit : kUndefined, qs(format::exact(shown.limit)), limits);
    drawCurve(shown, limits);
    plot_->setMarks({}, allocation ? std::vector<Dot>{{{shown.limit, analysis().totalCost()},
                                                       Marker::Disc,
                                                       Tone::Warning,
                                                       kUndefined,
                                                       kUndefined,
                                                       "Limit " + qs(amount(shown.limit))}}
                                   : std::vector<Dot>());
    if (allocation) {
        const double cost = report().bill(*policy()).limitCost();
        cards_[0]->display(analysis().terms.hasGroups() ? "by group" : describeThresholds(report().cutoffs),
                           allocation->marginalShare > 0
                               ? format::percent(allocation->marginalShare) + " at the edge get a slot"
                               : "As in the sidebar");
        cards_[1]->display(amount(allocation->turnedAway), "of this cohort's rows");
        cards_[2]->display(amount(cost),
                           shown.batchSize == report().all.weight()
                               ? "over having no limit"
                               : amount(limitCostPerBatch(*policy(), report(), shown)) + " a batch",
                           cost > 0 ? Tone::Bad : Tone::Good);
        cards_[3]->display(amount(allocation->slotValue),
                           allocation->binds() ? policy()->costs.unit + " a batch" : "There is room for all");
    }
}

} // namespace calibrant
