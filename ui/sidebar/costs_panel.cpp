#include "sidebar/costs_panel.h"

#include "base/format.h"
#include "study/cost_edits.h"
#include "widgets/controls.h"
#include "widgets/value_slider.h"

namespace calibrant {
namespace {

/// From 1 to 10,000, or as much wider as shows both costs.
Axis scaleFor(const std::array<double, 2>& costs) {
    Axis scale{{}, 1, 1e4, true};
    for (const double cost : costs) {
        if (cost > 0) {
            scale.low = std::min(scale.low, std::pow(10, std::ceil(std::log10(cost)) - 1));
            scale.high = std::max(scale.high, std::pow(10, std::floor(std::log10(cost)) + 1));
        }
    }
    return scale;
}

} // namespace

CostsPanel::CostsPanel(StudyDocument& document)
    : DocumentView(document),
      sliders_{
          new ValueSlider("Cost of a false positive", "False positive",
                          "A needless action: what it costs to act on a case where the event would not have happened.",
                          Tone::Accent),
          new ValueSlider("Cost of a false negative", "False negative",
                          "A missed event: what it costs not to act on a case where the event happens.", Tone::Accent)},
      unit_(new ElidedLabel), hint_(paragraph({}, Tone::Muted)), equal_(link("Both errors cost the same", [this] {
          const double cost = std::fmax(undeclared_[0], undeclared_[1]);
          undeclared_.fill(std::isnan(cost) ? 1 : cost);
          choose(FalsePositive, undeclared_[0]);
      })) {
    unit_->setObjectName("costUnit");
    for (const Error error : {FalsePositive, FalseNegative}) {
        connect(sliders_.at(error), &ValueSlider::valueChosen, this,
                [this, error](double cost) { choose(error, cost); });
        connect(sliders_.at(error), &ValueSlider::refused, &document, &StudyDocument::refused);
        undoDragsWhole(sliders_.at(error));
    }
    connect(&document, &StudyDocument::opened, this, [this] {
        undeclared_.fill(kUndefined);
        order_.forget();
    });
    setLayout(
        column({row({heading("Costs"), Grow{unit_},
                     link("Full table…", [&document] { Q_EMIT document.destinationRequested(Destination::Costs); })},
                    6),
                sliders_[0], sliders_[1], hint_, equal_},
               3));
}

void CostsPanel::choose(Error error, double cost) {
    if (cost < 0) {
        Q_EMIT document().refused(
            "An error's cost cannot be below 0 here. Type what it loses, or enter gains in the full table.");
        return;
    }
    if (!document().terms().costs) {
        undeclared_.at(error) = cost;
        if (std::isnan(undeclared_[0]) || std::isnan(undeclared_[1])) {
            refresh();
            return;
        }
    }
    const CostTable declared = CostTable::ofErrors(undeclared_[FalsePositive], undeclared_[FalseNegative]);
    undeclared_.fill(kUndefined);
    document().edit("change a cost", [&](Terms& terms) {
        const std::vector<Action>& actions = terms.costs.emplace(CostTable(terms.costs.value_or(declared))).actions;
        order_.follow(actions);
        error == FalsePositive ? setCost(terms, order_.actionOn(actions.size() - 1), &Price::ifNoEvent, cost)
                               : setCost(terms, order_.actionOn(0), &Price::ifEvent, cost);
    });
}

void CostsPanel::refresh() {
    const CostTable* costs = policy() != nullptr ? &policy()->costs : nullptr;
    const bool hasCosts = costs != nullptr;
    std::array shown = undeclared_;
    std::array<QString, 2> captions{"False positive", "False negative"};
    if (hasCosts) {
        order_.follow(costs->actions);
        const Action& last = costs->actions[order_.actionOn(costs->actions.size() - 1)];
        const Action& first = costs->actions[order_.actionOn(0)];
        shown = {last.price.ifNoEvent, first.price.ifEvent};
        if (costs->actions.size() > 2) {
            captions = {qs(last.name) + ", no event", qs(first.name) + ", event"};
        }
    }
    for (std::size_t i = 0; i < sliders_.size(); ++i) {
        sliders_.at(i)->display(shown.at(i), qs(format::exact(shown.at(i))), scaleFor(shown));
        sliders_.at(i)->setCaption(captions.at(i));
    }
    unit_->setText(hasCosts ? qs(costs->unit) : "not declared");
    setTone(unit_, hasCosts ? Tone::Muted : Tone::Warning);
    const std::vector<std::string> useless = hasCosts ? costs->neverCheapest() : std::vector<std::string>();
    if (!useless.empty()) {
        hint_->setText(qs("At these costs " + quotedList(useless) + " is never the cheapest action."));
    } else {
        hint_->setText(std::isnan(shown[0]) == std::isnan(shown[1])
                           ? "Set what a needless action (false positive) and a missed event (false negative) cost."
                           : "Now set the other cost.");
    }
    hint_->setVisible(!hasCosts || !useless.empty());
    equal_->setVisible(!hasCosts);
}

} // namespace calibrant
