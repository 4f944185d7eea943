#include "sidebar/sidebar.h"

#include "base/format.h"
#include "contract/summary.h"
#include "sidebar/costs_panel.h"
#include "sidebar/evidence_panel.h"
#include "sidebar/threshold_panel.h"
#include "widgets/controls.h"

namespace calibrant {

namespace {

/// What is usual goes without saying here. The tooltip has all of it.
std::string brieflyRead(const ImportSettings& settings) {
    const auto brief = [](const std::string& text) { return qs(printable(text)).left(28).toStdString(); };
    std::string text = brief(settings.score) + " (" + (settings.reverse ? "reversed " : "") +
                       kScaleNames(settings.scale) + ") for " +
                       (settings.count.empty() ? brief(settings.label) + " = " + brief(settings.positive)
                                               : brief(settings.events) + " of " + brief(settings.count));
    text += settings.weight.empty() ? "" : "\nWeighted by " + brief(settings.weight);
    for (const std::vector<std::string>& filters : {settings.queryWhere, settings.where}) {
        for (std::size_t i = 0; i < std::min<std::size_t>(filters.size(), 3); ++i) {
            text += "\nOnly " + brief(filters[i]);
        }
        text += filters.size() > 3 ? "\nand " + format::counted(static_cast<double>(filters.size() - 3), "more filter")
                                   : "";
    }
    return text;
}

} // namespace

Sidebar::Sidebar(StudyDocument& document, std::function<void()> chooseColumns)
    : DocumentView(document), file_(new ElidedLabel), source_(paragraph({}, Tone::Muted)),
      counts_(paragraph({}, Tone::Muted)),
      policy_(widgetOf(column({new ThresholdPanel(document), new CostsPanel(document)}, 14))) {
    setObjectName("sidebar");
    source_->setObjectName("cohortSource");
    counts_->setObjectName("cohortCounts");
    setFixedWidth(QFontInfo(font()).pixelSize() * 280 / 13);
    QLayout* cohort = column({row({heading("Cohort"), Grow{file_}}), source_, counts_,
                              link("Columns and filters…", std::move(chooseColumns))},
                             2);
    setLayout(
        column({scrolling(padded(column({cohort, policy_, new EvidencePanel(document), Stretch{}}, 14), 14, 12))}));
}

void Sidebar::refresh() {
    const Sums& all = report().all;
    const Cohort& cohort = *document().evidence()->cohort;
    std::string counts = format::counted(all.rows, "row") + " · " + format::counted(all.events, "event") + " (" +
                         format::percent(all.eventRate()) +
                         (cohort.source.settings.weight.empty() ? ")" : " by weight)");
    if (const double skipped = document().evidence()->skipped(); skipped > 0) {
        counts += '\n' + format::counted(skipped, "bad row") + " skipped";
    }
    if (cohort.queryResult) {
        counts += "\nScores cut to " + std::to_string(cohort.source.settings.scoreDigits) + " digits by a query";
    }
    if (cohort.findings.filteredOut > 0) {
        counts += '\n' + format::counted(static_cast<double>(cohort.findings.filteredOut), "row") + " filtered out";
    }
    if (const auto& calibrator = document().evidence()->calibrator; calibrator && calibrator->fitShare > 0) {
        counts += '\n' + format::counted(calibrator->fitRows, "row") + " set aside to calibrate";
    }
    // Raw scores cannot be priced.
    policy_->setDisabled(document().evidence()->isRankingOnly());
    const ImportSettings settings = statedSettingsOf(cohort);
    file_->setText(qs(fileNameOf(cohort.source.path)));
    source_->setText(qs(brieflyRead(settings)));
    source_->setToolTip(asTooltip(qs(describeImport(fileNameOf(cohort.source.path), settings))));
    counts_->setText(qs(counts));
}

} // namespace calibrant
