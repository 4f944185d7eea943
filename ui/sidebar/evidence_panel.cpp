#include "sidebar/evidence_panel.h"

#include "study/bin_edits.h"
#include "widgets/controls.h"
#include "widgets/number_box.h"

#include <QCheckBox>
#include <QComboBox>

namespace calibrant {

LimitBox::LimitBox(StudyDocument& document, const GateLimit& limit)
    : DocumentView(document), limit_(limit), box_(new NumberBox(qs(limit.label), 5)) {
    setToolTip(asTooltip(
        qs(limit.key) +
        QString(". The default is %1. Approvers are shown any limit that is looser.").arg(Gates{}.*limit.value)));
    setLayout(row({label(qs(limit.label)), Stretch{}, box_}, 4));
    connect(box_, &NumberBox::refused, &document, &StudyDocument::refused);
    connect(box_, &NumberBox::entered, this, [&document, &limit](double value) {
        document.edit("change a limit", [&](Terms& terms) { terms.gates.*limit.value = value; });
    });
}

void LimitBox::refresh() {
    const double value = document().terms().gates.*limit_.value;
    std::isinf(value) ? box_->display("none") : box_->display(value);
}

EvidencePanel::EvidencePanel(StudyDocument& document)
    : DocumentView(document), scheme_(comboBox("Bins", {"Equal width", "Equal count", "Automatic ", "Fixed edges"},
                                               [this](int kind) {
                                                   chooseBins(static_cast<BinScheme::Kind>(kind),
                                                              static_cast<double>(analysis().terms->binCount()));
                                               })),
      count_(new NumberBox("Number of bins", 3)),
      calibrator_(comboBox("Calibrator", {"None", "Platt", "Temperature", "Beta", "Isotonic"},
                           [this](int index) { chooseCalibrator(index); })),
      logarithmic_(new QCheckBox("Logarithmic scales")) {
    calibrator_->setToolTip(
        asTooltip("Mends the probabilities. It is fitted on rows set aside, half of them unless the Recalibrate page "
                  "says otherwise, and every figure then comes from the rest."));
    scheme_->setToolTip(
        asTooltip("Equal width cuts 0 to 1 evenly. Equal count puts as many rows in each bin (quantiles). Automatic "
                  "makes bins large enough to judge, and holds what it cannot support. Fixed edges stay as they are."));
    logarithmic_->setToolTip(asTooltip("Spreads out small probabilities and counts, for a rare event."));
    connect(count_, &NumberBox::refused, &document, &StudyDocument::refused);
    connect(count_, &NumberBox::entered, this,
            [this](double count) { chooseBins(this->document().terms().bins.kind, count); });
    connect(logarithmic_, &QCheckBox::clicked, &document, &StudyDocument::setLogarithmic);
    const auto limitBox = [&](double Gates::* value) {
        return new LimitBox(document, *std::ranges::find(kGateLimits, value, &GateLimit::value));
    };
    setLayout(column({heading("Evidence"), row({label("Bins"), Grow{scheme_}, count_}, 6), limitBox(&Gates::minSupport),
                      limitBox(&Gates::maxGap), row({label("Calibrator"), Grow{calibrator_}}), logarithmic_},
                     5));
}

void EvidencePanel::chooseBins(BinScheme::Kind kind, double count) {
    document().edit("change the bins", [&](Terms& terms) {
        if (!within(count, 1, kMaxBins) || count != std::trunc(count)) {
            throw InputError("The number of bins must be a whole number from 1 to " + std::to_string(kMaxBins) + ".");
        }
        if (kind == BinScheme::Kind::Edges) {
            terms = withEdgesFixed(terms, analysis().terms);
        } else {
            terms =
                withScheme(terms, kind == BinScheme::Kind::Auto ? BinScheme::parse("auto")
                                                                : BinScheme{kind, static_cast<std::size_t>(count), {}});
        }
    });
}

void EvidencePanel::chooseCalibrator(int index) {
    Study study = document().study();
    CalibratorPlan plan = study.calibrator.value_or(CalibratorPlan{});
    plan.method = static_cast<Method>(std::max(0, index - 1));
    study.calibrator = index == 0 ? std::nullopt : std::optional(plan);
    document().change("change the calibrator", study);
    // Until the fit is done, and if it fails, the box shows what the figures are of.
    refresh();
}

void EvidencePanel::refresh() {
    const auto& plan = document().study().calibrator;
    calibrator_->setCurrentIndex(plan ? static_cast<int>(plan->method) + 1 : 0);
    const BinScheme& scheme = document().terms().bins;
    const bool isCounted = scheme.kind == BinScheme::Kind::Uniform || scheme.kind == BinScheme::Kind::Quantile;
    scheme_->setCurrentIndex(static_cast<int>(scheme.kind));
    count_->display(static_cast<double>(isCounted ? scheme.count : report().bins.size()));
    count_->setEnabled(isCounted);
    logarithmic_->setChecked(document().isLogarithmic());
}

} // namespace calibrant
