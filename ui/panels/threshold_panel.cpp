#include "panels/threshold_panel.h"

#include "base/format.h"
#include "contract/summary.h"
#include "document/edits.h"
#include "panels/value_slider.h"
#include "panels/widgets.h"
#include "study/cost_questions.h"

namespace calibrant {
namespace {

QString listed(const std::vector<double>& thresholds) {
    return thresholds.size() == 1 ? ", " + qs(describeThresholds(thresholds)) : QString();
}

/// A threshold that someone typed shows with all its digits, and one that is derived with a few.
QString thresholdText(double threshold, bool isChosen) {
    const QString brief = qs(format::probability(std::max(0.0, threshold)));
    if (threshold > 1) {
        return "never";
    }
    return isChosen && brief.toDouble() != threshold ? qs(format::exact(threshold)) : brief;
}

} // namespace

ThresholdPanel::ThresholdPanel(StudyDocument& document)
    : DocumentView(document), sliderLayout_(column({})), source_(paragraph({}, Tone::Muted)),
      costModel_(link({}, [&document] { followSource(document, Source::CostModel); })),
      minimum_(link({}, [&document] { followSource(document, Source::Empirical); })) {
    costModel_->setToolTip(asTooltip("Where acting and not acting are expected to cost the same. It is the best "
                                     "threshold if the probabilities are right, and it follows the costs."));
    minimum_->setToolTip(asTooltip("The threshold that would have cost least on these very rows."));
    source_->setObjectName("thresholdSource");
    addSlider();
    setLayout(column({heading("Threshold"), sliderLayout_, source_, costModel_, minimum_}, 3));
}

void ThresholdPanel::addSlider() {
    const std::size_t index = sliders_.size();
    auto* slider = new ValueSlider(index == 0 ? "Threshold" : QString("Threshold %1").arg(index + 1), {},
                                   "Cases whose probability reaches this get the action.", Tone::Warning);
    connect(slider, &ValueSlider::valueChosen, this,
            [this, index](double value) { moveThreshold(document(), index, value); });
    connect(slider, &ValueSlider::refused, &document(), &StudyDocument::refused);
    undoDragsWhole(slider);
    sliderLayout_->addWidget(slider);
    sliders_.push_back(slider);
}

void ThresholdPanel::refreshSliders() {
    const Terms terms = shownTerms(analysis());
    const std::vector<double>& thresholds = terms.rule.thresholds;
    while (sliders_.size() < thresholds.size()) {
        addSlider();
    }
    const Axis scale = probabilityAxis({}, logFloor());
    for (std::size_t i = 0; i < sliders_.size(); ++i) {
        const double value = i < thresholds.size() ? thresholds[i] : kUndefined;
        const bool isUpper = terms.rule.tie == Tie::Upper;
        sliders_[i]->setVisible((i == 0 && !analysis().terms.groups) || i < thresholds.size());
        sliders_[i]->display(value, thresholdText(value, terms.rule.isChosen()), scale);
        if (terms.costs && thresholds.size() > 1 && i < thresholds.size()) {
            sliders_[i]->setCaption(qs(terms.costs->actions[i + 1].name) + (isUpper ? " from" : " above"));
        } else {
            sliders_[i]->setCaption(isUpper ? "Act when score is at least" : "Act when score is above");
        }
    }
}

void ThresholdPanel::refresh() {
    refreshSliders();
    const Terms& terms = analysis().terms;
    const Source source = terms.rule.source;
    const QString origin = source == Source::Override
                               ? "Set by hand."
                               : (terms.rule.isChosen() ? "Set by " : "Follows ") + qs(describeSource(source)) + '.';
    const bool offersOthers = terms.costs && !document().isCheapestHidden();
    if (terms.costs) {
        source_->setText((terms.groups ? "Each group has its own. " : "") + origin +
                         (terms.rule.isChosen() && offersOthers ? " Use instead:" : ""));
        costModel_->setText((source == Source::CostModel ? "✓ Cost model" : "Cost model") +
                            (terms.groups ? "" : listed(terms.costs->thresholds())));
        minimum_->setText((source == Source::Empirical ? "✓ Cohort minimum" : "Cohort minimum") +
                          (terms.groups ? "" : listed(report().minimum.thresholds)));
    } else {
        source_->setText(terms.rule.isChosen() ? origin + " Declare costs to see what it costs."
                                               : "It will follow the costs once they are declared.");
    }
    costModel_->setVisible(offersOthers);
    minimum_->setVisible(offersOthers);
}

} // namespace calibrant
