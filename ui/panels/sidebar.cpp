#include "panels/sidebar.h"

#include "base/format.h"
#include "panels/costs_panel.h"
#include "panels/evidence_panel.h"
#include "panels/threshold_panel.h"
#include "panels/widgets.h"

namespace calibrant {

Sidebar::Sidebar(StudyDocument& document, std::function<void()> chooseColumns)
    : DocumentView(document), file_(new ElidedLabel), counts_(paragraph({}, Tone::Muted)),
      policy_(widgetOf(column({new ThresholdPanel(document), new CostsPanel(document)}, 14))) {
    setObjectName("sidebar");
    counts_->setObjectName("cohortCounts");
    setFixedWidth(QFontInfo(font()).pixelSize() * 280 / 13);
    QLayout* cohort =
        column({heading("Cohort"), file_, counts_, link("Columns and filters…", std::move(chooseColumns))}, 2);
    setLayout(
        column({scrolling(padded(column({cohort, policy_, new EvidencePanel(document), Stretch{}}, 14), 14, 12))}));
}

void Sidebar::refresh() {
    const Sums& all = report().all;
    const Cohort& cohort = *document().evidence()->cohort;
    std::string counts = format::counted(all.rows, "row") + " · " + format::counted(all.events, "event") + " (" +
                         format::percent(all.eventRate()) +
                         (cohort.source.reading.weight.empty() ? ")" : " by weight)");
    if (const double skipped = document().evidence()->skipped(); skipped > 0) {
        counts += '\n' + format::counted(skipped, "bad row") + " skipped";
    }
    if (cohort.reduction) {
        counts += "\nScores cut to " + std::to_string(cohort.source.reading.scoreDigits) + " digits by a query";
    }
    if (cohort.findings.filteredOut > 0) {
        counts += '\n' + format::counted(static_cast<double>(cohort.findings.filteredOut), "row") + " filtered out";
    }
    if (const auto& calibrator = document().evidence()->calibrator; calibrator && calibrator->fitShare > 0) {
        counts += '\n' + format::counted(calibrator->fitRows, "row") + " set aside to calibrate";
    }
    // Raw scores cannot be priced.
    policy_->setDisabled(document().evidence()->isRankingOnly());
    const std::string& score = cohort.source.reading.score;
    file_->setText(qs(fileNameOf(cohort.source.path) + (columnKey(score) == "score" ? "" : " · " + score)));
    counts_->setText(qs(counts));
}

} // namespace calibrant
