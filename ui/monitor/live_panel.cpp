#include "monitor/live_panel.h"

#include "document/edits.h"
#include "document/log_scale.h"
#include "document/study_document.h"
#include "plots/charts.h"
#include "plots/live_charts.h"
#include "widgets/controls.h"
#include "widgets/plot_card.h"
#include "widgets/sub_tabs.h"
#include "widgets/summary_view.h"
#include "widgets/text_table.h"

namespace calibrant {
namespace {

void fill(TextTable* table, const QString& title, const std::vector<LiveSlice>& slices) {
    const std::vector<SliceColumn> shown = columnsFor(slices);
    std::vector<TableColumn> columns{{title, false}};
    for (const SliceColumn& each : shown) {
        columns.push_back({qs(each.title), true, qs(each.explanation)});
    }
    TableRows rows;
    for (const LiveSlice& slice : slices) {
        std::vector<Cell>& cells = rows.emplace_back(1, slice.name);
        for (const SliceColumn& each : shown) {
            cells.push_back(figureCell(each.figure(slice), each.spell));
            cells.back().tip = each.detail != nullptr ? qs(each.detail(slice)) : QString();
        }
    }
    table->display(std::move(columns), std::move(rows));
}

} // namespace

LivePanel::LivePanel(QWidget* beside)
    : verdict_(heading({})), alerts_(paragraph()), summary_(new SummaryView("Live figures")),
      diagram_(new ChartPlot("Live against signed")), cost_(new ChartPlot("Cost over time")),
      rate_(new ChartPlot("Event rate over time")), drift_(new ChartPlot("Where the scores lie")),
      tables_{new TextTable("Live periods"), new TextTable("Live groups"), new TextTable("Live actions"),
              new TextTable("Live bins")} {
    verdict_->setObjectName("liveVerdict");
    banner_ = card(row({verdict_, Grow{alerts_}}, 12));
    QWidget* overview =
        widgetOf(evenly({card(column({summary_})),
                         plotCard(diagram_, "The signed evidence, and the mature, fairly sampled outcomes since."),
                         plotCard(drift_, "Drift of the scores. It needs no outcomes.")}));
    QWidget* trends = widgetOf(
        evenly({plotCard(cost_, "Of the policy's own actions, with 95% intervals. Recent periods are not final yet."),
                plotCard(rate_, "What happened against what the model predicted, with 95% intervals.")}));
    setLayout(column({banner_, Grow{new SubTabs("Views of the live policy",
                                                {{"Now", overview},
                                                 {"Over time", trends},
                                                 {"By period", card(column({tables_[0]}))},
                                                 {"By group", card(column({tables_[1]}))},
                                                 {"By action", card(column({tables_[2]}))},
                                                 {"By bin", card(column({tables_[3]}))}},
                                                beside)}},
                     8));
}

void LivePanel::display(const LiveLog& log, const Monitoring& result, const std::optional<Shadow>& shadow) {
    const bool isRevoked = log.rejection == Reason::Revoked;
    const bool isJudged = result.basis != Basis::None;
    const Tone tone = !result.alerts.empty() ? Tone::Bad : (isJudged && !isRevoked ? Tone::Good : Tone::Warning);
    setTone(banner_, tone);
    setTone(verdict_, tone);
    const QString quiet = isRevoked ? "Revoked" : (isJudged ? "✓ No alerts" : "No alerts yet");
    verdict_->setText(result.alerts.empty() ? quiet : "✗ Needs attention");
    std::vector<SummaryLine> lines = summarize(log, result, shadow);
    QStringList alerts;
    if (isRevoked) {
        alerts.append("The trust file revokes this contract. These are the decisions that were logged under it.");
    }
    std::set<Alert::Kind> kinds;
    for (const Alert& alert : result.alerts) {
        // One of each kind, so that the banner leaves room for the plots.
        kinds.insert(alert.kind).second ? alerts.append(qs(alert.message))
                                        : lines.push_back({"Further alert", alert.message});
    }
    alerts_->setText(!alerts.isEmpty()
                         ? alerts.join('\n')
                         : (isJudged ? "No bias or drift shows, few cases are held, and there is room and time."
                                     : "No outcome is final yet, so calibration and cost are not known."));
    summary_->display(std::move(lines));
    diagram_->display(
        charts::liveDiagram(log.contract, result, usualLogFloor(log.contract.report, log.contract.terms)));
    diagram_->setMarks(charts::thresholdGuides(log.contract.report.cutoffs));
    cost_->display(charts::costTrend(result));
    rate_->display(charts::rateTrend(result));
    drift_->display(charts::scoreDrift(result));
    fill(tables_[0], "Period", result.periods);
    fill(tables_[1], "Group", result.groups.empty() ? std::vector{result.whole} : result.groups);
    fill(tables_[2], "Action", result.actions);
    fill(tables_[3], "Bin", result.bins);
}

} // namespace calibrant
