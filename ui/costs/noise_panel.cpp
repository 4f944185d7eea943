#include "costs/noise_panel.h"

#include "base/format.h"
#include "document/edits.h"
#include "insight/cost_questions.h"
#include "plots/charts.h"
#include "plots/cost_charts.h"
#include "views/figure_cards.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/plot_card.h"

namespace calibrant {

NoisePanel::NoisePanel(StudyDocument& document)
    : DocumentView(document),
      cards_{
          new FigureCard("Cost at your threshold",
                         "Its total cost, and where that of another cohort of this size would lie "
                         "19 times in 20 (a seeded bootstrap)."),
          new FigureCard("Cost with the cost model",
                         "The total cost at the threshold that the costs imply. It was not picked on these rows."),
          new FigureCard(
              "Minimum cost, fairly judged",
              "Picked on four fifths of the rows and priced on the other fifth, many times over (cross-validation)."),
          new FigureCard("Due to miscalibration", "What the cost model costs over the fairly judged minimum.")},
      findings_(paragraph()), plot_(new ChartPlot("Where the cheapest threshold falls by chance")) {
    findings_->setObjectName("noise");
    setLayout(column(
        {evenly({cards_[0], cards_[1], cards_[2], cards_[3]}), card(column({findings_, new ProgressStrip(job_)})),
         Grow{plotCard(plot_, "The cohort is redrawn 400 times, and each time its cheapest threshold is found.")}},
        10));
}

void NoisePanel::refresh() {
    plot_->setMarks(charts::thresholdGuides(report().cutoffs));
    if (document().isInGesture() || !measured_.renew(document().evidenceRevision(), analysis().terms, logFloor())) {
        return;
    }
    if (policy() == nullptr) {
        job_.cancel();
        std::ranges::for_each(cards_, [](FigureCard* card) { card->display("–", "Costs not declared", Tone::Muted); });
        findings_->setText("Set the costs, to see how sure their total and the best threshold are.");
        plot_->display(charts::blank("This needs costs."));
        return;
    }
    job_.start([evidence = document().evidence(), priced = *policy(),
                figures = report()](Progress& progress) { return noiseOf(*evidence, priced, figures, progress); },
               [this, priced = *policy(), figures = report()](const SamplingNoise& noise) {
                   showResult(priced, figures, noise);
               },
               [this](const QString& message) { findings_->setText(message); });
}

void NoisePanel::showResult(const ResolvedPolicy& priced, const Report& figures, const SamplingNoise& noise) {
    using format::amount;
    const Bill bill = figures.bill(priced);
    cards_[0]->display(amount(bill.total()), "95%: " + format::interval(noise.totalCost, amount));
    cards_[1]->display(amount(bill.costModelTotal),
                       priced.capacity ? "Follows from the costs and the limit" : "Follows from the costs alone");
    cards_[2]->display(amount(noise.crossValidatedCost), "With hindsight " + amount(bill.minimumTotal));
    cards_[3]->display(amount(noise.miscalibrationCost),
                       noise.miscalibrationCost > 0
                           ? format::percent(noise.miscalibrationCost / std::abs(bill.costModelTotal)) +
                                 " of the cost model's cost"
                           : "None that shows");
    findings_->setText(qs(join(describe(noise, priced, figures), " ")));
    plot_->display(charts::bestThresholds(noise, logFloor()));
}

} // namespace calibrant
