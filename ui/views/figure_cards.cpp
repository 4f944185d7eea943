#include "views/figure_cards.h"

#include "base/format.h"
#include "insight/action_figures.h"
#include "insight/cost_questions.h"
#include "widgets/controls.h"

namespace calibrant {

using format::amount;

FigureCard::FigureCard(const QString& title, const QString& explanation)
    : figure_(new ElidedLabel), detail_(new ElidedLabel(Tone::Muted)) {
    QFont large = figure_->font();
    large.setWeight(QFont::DemiBold);
    large.setPixelSize(QFontInfo(large).pixelSize() * 22 / 13);
    figure_->setFont(large);
    figure_->setObjectName(title);
    setToolTip(asTooltip(explanation));
    setAccessibleName(title);
    styleAsCard(this, column({label(title, Tone::Muted), figure_, detail_}, 1));
}

void FigureCard::display(const std::string& figure, const std::string& detail, Tone tone) {
    figure_->setText(qs(figure));
    detail_->setText(qs(detail));
    setTone(figure_, tone);
}

CostCards::CostCards(StudyDocument& document)
    : DocumentView(document),
      actions_(new FigureCard("Actions triggered",
                              "The rows at or above the threshold, out of all rows. Held rows get no action.")),
      total_(new FigureCard("Total cost", "What this threshold would have cost on this cohort, held rows included.")),
      minimum_(new FigureCard("Minimum cost",
                              "The least that any threshold would have cost on this cohort, within any limit. It is "
                              "picked with hindsight, so new cases will cost a little more.")),
      avoidable_(new FigureCard("Avoidable cost", "The total cost less the minimum.")) {
    setLayout(row({Grow{actions_}, Grow{total_}, Grow{minimum_}, Grow{avoidable_}}, 10));
}

void CostCards::refreshActions() {
    const ActionRates rates = actionRatesOf(report());
    if (std::isnan(rates.actedRows)) {
        actions_->display("–", "No threshold yet", Tone::Muted);
        return;
    }
    const auto& costs = document().terms().costs;
    const bool isNamed = costs && costs->actions.size() == 2 && costs->actions[1].name != "act";
    actions_->display(amount(rates.actedRows) + " / " + amount(report().all.rows),
                      format::percent(rates.actedShare) +
                          (document().evidence()->whole.tally.isWeighted() ? " by weight" : "") +
                          (isNamed ? " go to " + costs->actions[1].name : " are acted on") +
                          (report().held.rows > 0 ? " · " + amount(report().held.rows) + " held" : ""));
}

void CostCards::refresh() {
    refreshActions();
    if (policy() == nullptr) {
        for (FigureCard* card : {total_, minimum_, avoidable_}) {
            card->display("–", "Costs not declared", Tone::Muted);
        }
        return;
    }
    const Bill bill = report().bill(*policy());
    const double avoidable = bill.avoidable();
    const std::string& unit = policy()->costs.unit;
    total_->display(amount(bill.total()), amount(bill.total() / report().all.weight()) +
                                              (unit.empty() ? "" : " " + unit) + " a case" +
                                              (document().evidence()->cohort != document().evidence()->source
                                                   ? ", on " + format::counted(report().all.rows, "row")
                                                   : ""));
    if (document().isCheapestHidden()) {
        for (FigureCard* card : {minimum_, avoidable_}) {
            card->display("?", "Yours to guess", Tone::Muted);
        }
        return;
    }
    const std::vector<double>& best = report().minimum.thresholds;
    const std::string where =
        best.size() == 1 && best[0] > 1 ? "by never acting" : "at threshold " + describeThresholds(best);
    minimum_->display(amount(bill.minimumTotal),
                      policy()->hasGroups()
                          ? "at each group's own"
                          : where + (avoidable == 0 && best != report().cutoffs ? ", and at yours" : ""));
    avoidable_->display(amount(avoidable),
                        report().allocation
                            ? (avoidable > 0 ? "Even within the limit" : "The cheapest within the limit")
                            : (avoidable > 0 ? "Another threshold costs less" : "This is the cheapest threshold"),
                        avoidable > 0 ? Tone::Bad : Tone::Good);
}

} // namespace calibrant
