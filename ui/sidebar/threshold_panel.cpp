#include "sidebar/threshold_panel.h"

#include "base/format.h"
#include "contract/summary.h"
#include "document/edits.h"
#include "insight/cost_questions.h"
#include "policy/cutoffs.h"
#include "widgets/controls.h"
#include "widgets/value_slider.h"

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

/// The Capacity page has the whole story. This must fit a sidebar.
QString noteOnLimit(const ResolvedPolicy& terms, const Report& report) {
    const Capacity& capacity = terms.capacity.value();
    std::string text = "At most " + format::amount(capacity.limit) + " in " + format::amount(capacity.batchSize) +
                       " get " + capacity.action + ". With no slot: " + describeFallback(terms) + '.';
    if (terms.rule.isChosen() && !terms.hasGroups() && terms.rule.thresholds != report.cutoffs) {
        text += " The limit narrows your " + describeThresholds(terms.rule.thresholds) + '.';
    }
    return qs(text);
}

} // namespace

ThresholdPanel::ThresholdPanel(StudyDocument& document)
    : DocumentView(document), sliderLayout_(column({})), limit_(paragraph({}, Tone::Muted)),
      source_(paragraph({}, Tone::Muted)), costModel_(link({}, [&document] { followCostModel(document); })),
      minimum_(link({}, [&document] { followCohortMinimum(document); })) {
    costModel_->setToolTip(asTooltip("Where acting and not acting are expected to cost the same. It is the best "
                                     "threshold if the probabilities are right, and it follows the costs."));
    minimum_->setToolTip(asTooltip("The threshold that would have cost least on these very rows."));
    source_->setObjectName("thresholdSource");
    limit_->setObjectName("thresholdLimit");
    addSlider();
    setLayout(column({heading("Threshold"), sliderLayout_, limit_, source_, costModel_, minimum_}, 3));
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
    const ResolvedRule& rule = analysis().terms->rule;
    const std::vector<double>& thresholds = report().cutoffs;
    while (sliders_.size() < thresholds.size()) {
        addSlider();
    }
    const Axis scale = probabilityAxis({}, logFloor());
    for (std::size_t i = 0; i < sliders_.size(); ++i) {
        const double value = i < thresholds.size() ? thresholds[i] : kUndefined;
        const bool isTyped = rule.isChosen() && i < thresholds.size() && value == rule.thresholds[i];
        const bool isUpper = !startsAbove(analysis().terms, report(), i);
        sliders_[i]->setVisible((i == 0 && !analysis().terms.hasGroups()) || i < thresholds.size());
        sliders_[i]->display(value, thresholdText(value, isTyped), scale);
        if (policy() != nullptr && thresholds.size() > 1 && i < thresholds.size()) {
            sliders_[i]->setCaption(qs(policy()->costs.actions[i + 1].name) + (isUpper ? " from" : " above"));
        } else {
            sliders_[i]->setCaption(isUpper ? "Act when score is at least" : "Act when score is above");
        }
    }
}

void ThresholdPanel::refresh() {
    refreshSliders();
    const ResolvedRule& rule = analysis().terms->rule;
    const QString origin = rule.source == Source::Override
                               ? "Set by hand."
                               : (rule.isChosen() ? "Set by " : "Follows ") + qs(describeSource(rule.source)) + '.';
    limit_->setVisible(analysis().terms.hasCapacity());
    if (analysis().terms.hasCapacity()) {
        limit_->setText(noteOnLimit(*policy(), report()));
        limit_->setToolTip(asTooltip(qs(describeLimit(*policy(), report()))));
    }
    const bool offersOthers = policy() != nullptr && !document().isCheapestHidden();
    if (policy() != nullptr) {
        source_->setText((policy()->hasGroups() ? "Each group has its own. " : "") + origin +
                         (rule.isChosen() && offersOthers ? " Use instead:" : ""));
        costModel_->setText((rule.followsCosts() ? "✓ Cost model" : "Cost model") +
                            listed(costModelCutoffs(*policy(), report())));
        minimum_->setText((rule.source == Source::Empirical ? "✓ Cohort minimum" : "Cohort minimum") +
                          (policy()->hasGroups() ? "" : listed(report().minimum.thresholds)));
    } else {
        source_->setText(rule.isChosen() ? origin + " Declare costs to see what it costs."
                                         : "It will follow the costs once they are declared.");
    }
    costModel_->setVisible(offersOthers);
    minimum_->setVisible(offersOthers);
}

} // namespace calibrant
