#include "calibration/calibration_page.h"

#include "document/edits.h"
#include "insight/advice.h"
#include "plots/charts.h"
#include "policy/cutoffs.h"
#include "policy/decision.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/plot_card.h"
#include "widgets/text_table.h"

namespace calibrant {

CalibrationPage::CalibrationPage(StudyDocument& document)
    : DocumentView(document), advice_(paragraph()),
      follow_(button({},
                     [this, &document] {
                         const Advice::Kind kind = adviceOn(analysis()).kind;
                         if (kind == Advice::Kind::MoveThreshold) {
                             followCostModel(document);
                         } else {
                             Q_EMIT document.destinationRequested(
                                 kind == Advice::Kind::Recalibrate ? Destination::Recalibration : Destination::Bins);
                         }
                     })),
      corp_(new ChartPlot("Calibration curve")), roc_(new ChartPlot("Ranking: ROC")),
      precision_(new ChartPlot("Ranking: precision and recall")), scores_(new ChartPlot("Scores by outcome")),
      metrics_(new TextTable("Metrics")) {
    advice_->setObjectName("advice");
    // As high with the button as without, so that nothing shifts during a drag.
    advice_->setMinimumHeight(follow_->sizeHint().height() + 6);
    metrics_->setSelectionMode(QAbstractItemView::NoSelection);
    QFrame* curve = plotCard(
        corp_, "The best rising fit of outcomes to scores, which needs no bins (CORP). Where it leaves "
               "the band for a stretch, there is some error. The verdict says whether it is large enough to matter.");
    curve->layout()->addWidget(new ProgressStrip(resampling_));
    curve->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setLayout(column(
        {card(row({heading("Advice"), Grow{advice_}, follow_}, 12)),
         Grow{row({Grow{curve, 3}, Grow{card(column({metrics_})), 5}}, 10), 17},
         Grow{evenly(
                  {plotCard(roc_, "Each threshold's share of events caught, against its share of non-events acted on. "
                                  "It says nothing of whether the probabilities are right."),
                   plotCard(
                       precision_,
                       "How many of the cases acted on are events, as the threshold falls and more events are caught."),
                   plotCard(scores_, "Where the scores of events and of non-events lie. The less they overlap, the "
                                     "better the ranking.")}),
              9}},
        10));
}

void CalibrationPage::showMetrics() {
    TableRows rows;
    for (std::size_t kind = 0; kind < kMetricKinds.size(); ++kind) {
        const auto& [name, question] = kMetricKinds.at(kind);
        rows.push_back({{qs(name), Tone::Plain, true}, {}, {capitalized(qs(question)), Tone::Plain, true}});
        for (const MetricField& field : kMetricFields) {
            if (static_cast<std::size_t>(field.kind) == kind) {
                const Figure& figure = report().metrics.*field.figure;
                Cell value = describeFigure(report().metrics, field);
                value.brief = std::isnan(figure.interval.low) ? QString() : qs(format::metric(figure.value));
                rows.push_back(
                    {qs(field.label),
                     value,
                     {qs(explainFigure(report().metrics, field, analysis().qualification.verdict() == Verdict::Wrong)),
                      Tone::Muted}});
            }
        }
    }
    metrics_->display({{"Metric", false}, {"Value (95%)"}, {"Meaning", false, {}, true}}, std::move(rows));
}

void CalibrationPage::drawCurves() {
    const Evidence& evidence = *document().evidence();
    const Tally& tally = evidence.whole.tally;
    const std::vector<Cut> cuts = rankingCuts(tally, 300);
    const Axis scores = evidence.isRankingOnly()
                            ? axisOver("Raw score", {tally.score(0), tally.score(tally.size() - 1)})
                            : probabilityAxis("Probability", logFloor());
    Picture curve = charts::corp(evidence.whole, band_, report().bins, logFloor());
    if (evidence.isRankingOnly()) {
        curve = {{scores, curve.chart.y, std::nullopt, {curve.chart.series.back()}}};
    }
    corp_->display(std::move(curve));
    roc_->display(charts::roc(cuts, tally.total()));
    precision_->display(charts::precisionRecall(cuts, tally.total()));
    scores_->display(charts::scoresByOutcome(tally, tally.whole(), scores, true));
    showMetrics();
}

void CalibrationPage::markThresholds() {
    const Tally& tally = document().evidence()->whole.tally;
    const Sums& all = tally.total();
    const Decider decider = pricedDecider(*analysis().terms, report());
    std::vector<Dot> onRoc;
    std::vector<Dot> onPrecision;
    const std::vector<Guide> guides = charts::thresholdGuides(report().cutoffs);
    for (std::size_t i = 0; i < guides.size(); ++i) {
        const Sums above =
            tally.sum({tally.firstWhere([&](double score) { return decider.actionFor(score) > i; }), tally.size()});
        const double recall = above.eventWeight / all.eventWeight;
        onRoc.push_back({{above.nonEventWeight / all.nonEventWeight, recall},
                         Marker::Disc,
                         Tone::Warning,
                         kUndefined,
                         kUndefined,
                         guides[i].note});
        onPrecision.push_back(
            {{recall, above.eventRate()}, Marker::Disc, Tone::Warning, kUndefined, kUndefined, guides[i].note});
    }
    corp_->setMarks(guides);
    scores_->setMarks(guides);
    roc_->setMarks({}, onRoc);
    precision_->setMarks({}, onPrecision);
}

void CalibrationPage::refresh() {
    const EvidencePtr& evidence = document().evidence();
    if (resampled_.renew(document().evidenceRevision())) {
        band_.clear();
        resampling_.start(
            [evidence](Progress& progress) {
                return evidence->isRankingOnly() ? std::vector<BandPoint>()
                                                 : consistencyBand(evidence->whole, progress);
            },
            [this, revision = document().evidenceRevision()](std::vector<BandPoint> band) {
                band_ = revision == document().evidenceRevision() ? std::move(band) : band_;
                refreshIfShown();
            },
            [this](const QString& message) { Q_EMIT document().refused(message); });
    }
    if (drawn_.renew(document().evidenceRevision(), logFloor(), report().bins, band_.size(),
                     analysis().qualification.verdict())) {
        drawCurves();
    }
    markThresholds();
    const Advice advice = adviceOn(analysis());
    constexpr std::array buttons{"", "Recalibrate…", "Inspect the bins", "Use the cost model's threshold", "", ""};
    advice_->setText(qs(advice.sentence));
    follow_->setText(buttons.at(static_cast<std::size_t>(advice.kind)));
    follow_->setVisible(!follow_->text().isEmpty());
}

} // namespace calibrant
