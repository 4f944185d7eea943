#include "costs/sensitivity_panel.h"

#include "document/edits.h"
#include "insight/cost_questions.h"
#include "plots/charts.h"
#include "plots/cost_charts.h"
#include "study/cost_edits.h"
#include "widgets/controls.h"
#include "widgets/number_box.h"
#include "widgets/plot_card.h"

namespace calibrant {

SensitivityPanel::SensitivityPanel(StudyDocument& document)
    : DocumentView(document), findings_(paragraph()),
      useMinimax_(
          button("Use that threshold", [this, &document] { moveThreshold(document, 0, std::min(1.0, minimax_)); })),
      clear_(link("Clear the ranges",
                  [&document] {
                      document.edit("clear the ranges", [](Terms& terms) {
                          std::ranges::for_each(costsToEdit(terms).actions, [](Action& action) {
                              action.eventRange = action.noEventRange = std::nullopt;
                          });
                      });
                  })),
      map_(new ChartPlot("Avoidable cost, were the costs different")), benefit_(new ChartPlot("Decision curve")),
      rate_(new ChartPlot("If the event rate changed")) {
    findings_->setObjectName("sensitivity");
    useMinimax_->hide();
    editor_ = widgetOf(column({row({addRange("False positive", 1, false), 10, addRange("False negative", 0, true)}),
                               row({addRange("True positive", 1, true), 10, addRange("True negative", 0, false)})},
                              4));
    setLayout(column(
        {Grow{evenly(
                  {card(column({scrolling(column({row({heading("How far off could each cost be?"), Stretch{}, clear_}),
                                                  editor_, findings_, useMinimax_, Stretch{}},
                                                 8))})),
                   plotCard(map_, "The present threshold under other costs: what another threshold would save, as a "
                                  "share of the least that the errors could cost. The dashed box is your ranges.")}),
              6},
         Grow{evenly({plotCard(benefit_, "Events caught, less false positives weighed as each threshold implies, per "
                                         "case. The model is worth using where its line is above both others."),
                      plotCard(rate_, "The cost per case if events became more or less common, with the threshold "
                                      "kept, and with it moved to the best place.")}),
              5}},
        10));
}

QLayout* SensitivityPanel::addRange(const QString& name, std::size_t action, bool isEvent) {
    const RangeBoxes boxes{action, isEvent ? &Action::eventRange : &Action::noEventRange,
                           isEvent ? &Price::ifEvent : &Price::ifNoEvent, new NumberBox(name + " from", 4),
                           new NumberBox(name + " to", 4)};
    for (const auto& [box, end] : {std::pair(boxes.low, &Interval::low), {boxes.high, &Interval::high}}) {
        connect(box, &NumberBox::refused, &document(), &StudyDocument::refused);
        connect(box, &NumberBox::entered, this,
                [this, boxes, which = end](double value) { setEnd(boxes, which, value); });
    }
    ranges_.push_back(boxes);
    return row({label(name), Stretch{}, boxes.low, label("to", Tone::Muted), boxes.high}, 4);
}

void SensitivityPanel::setEnd(const RangeBoxes& boxes, double Interval::* end, double value) {
    document().edit("change a cost's range", [&](Terms& terms) {
        Action& action = costsToEdit(terms).actions.at(boxes.action);
        const double cost = action.price.*boxes.cost;
        Interval range = (action.*boxes.range).value_or(Interval{cost, cost});
        range.*end = value;
        action.*boxes.range = range == Interval{cost, cost} ? std::nullopt : std::optional(range);
    });
}

void SensitivityPanel::refresh() {
    const ResolvedTerms& terms = analysis().terms;
    const bool applies = policy() != nullptr && policy()->costs.actions.size() == 2 && !terms.hasGroups();
    editor_->setVisible(applies);
    clear_->setVisible(policy() != nullptr && !policy()->costs.corners().empty());
    for (const RangeBoxes& boxes : applies ? ranges_ : std::vector<RangeBoxes>()) {
        const Action& action = policy()->costs.actions[boxes.action];
        const Interval range =
            (action.*boxes.range).value_or(Interval{action.price.*boxes.cost, action.price.*boxes.cost});
        boxes.low->display(range.low);
        boxes.high->display(range.high);
    }
    benefit_->setMarks(charts::thresholdGuides(report().cutoffs));
    // Each frame of a drag starts this again, and whichever finishes is shown.
    if ((document().isInGesture() && job_.isRunning()) ||
        !measured_.renew(document().evidenceRevision(), terms, logFloor(), document().isInGesture())) {
        return;
    }
    const auto work = [evidence = document().evidence(), priced = analysis()](Progress& /*progress*/) {
        const auto sensitivity =
            priced.policy() != nullptr ? sensitivityOf(*evidence, *priced.policy(), priced.report) : std::nullopt;
        return std::tuple(priced, sensitivity,
                          sensitivity ? eventRateCurve(*evidence, *priced.policy(), priced.report)
                                      : std::vector<RateShift>());
    };
    job_.start(
        work, [this](const auto& result) { showResult(std::get<0>(result), std::get<1>(result), std::get<2>(result)); },
        [this](const QString& message) { findings_->setText(message); });
}

void SensitivityPanel::showResult(const Analysis& priced, const std::optional<Sensitivity>& sensitivity,
                                  const std::vector<RateShift>& rates) {
    minimax_ = sensitivity ? sensitivity->minimaxThreshold : kUndefined;
    useMinimax_->setVisible(!std::isnan(minimax_));
    const QString lack = priced.policy() != nullptr
                             ? "This needs a table of two actions for all groups, each action the cheaper for one "
                               "outcome. To try it on a larger table, pin that as a scenario, and remove an action."
                             : "Set the costs first.";
    findings_->setText(sensitivity ? qs(join(describe(*sensitivity, *priced.policy(), priced.report), "\n\n")) : lack);
    if (document().isInGesture() || !document().isOpen()) {
        return;
    }
    const Picture none =
        charts::blank(priced.policy() != nullptr ? "This needs two actions, and one table for all groups."
                                                 : "Set the costs in the sidebar.");
    map_->display(sensitivity ? charts::avoidableMap(*sensitivity) : none);
    rate_->display(sensitivity ? charts::eventRate(rates) : none);
    rate_->setMarks({{priced.report.all.eventRate(), "This cohort", Tone::Muted, Qt::DashLine}});
    benefit_->display(document().evidence()->isRankingOnly()
                          ? charts::blank("This needs a calibrator.")
                          : charts::decisionCurve(document().evidence()->whole.tally, logFloor()));
}

} // namespace calibrant
