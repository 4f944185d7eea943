#include "pages/compare_page.h"

#include "base/format.h"
#include "dialogs/import_dialog.h"
#include "document/preferences.h"

#include "document/edits.h"
#include "panels/notices.h"
#include "panels/plot_card.h"
#include "panels/prompts.h"
#include "panels/text_table.h"
#include "panels/widgets.h"
#include "plots/charts.h"
#include "plots/cost_charts.h"

#include <QComboBox>

namespace calibrant {
namespace {

Cell readingOf(const Difference& difference) {
    const Interval& interval = difference.interval;
    if (std::isnan(interval.low)) {
        return {};
    }
    if (interval.low <= 0 && interval.high >= 0) {
        return {"= No clear difference", Tone::Muted};
    }
    return (interval.high < 0) == difference.lowerIsBetter ? Cell("✓ The other is better", Tone::Good)
                                                           : Cell("✗ The other is worse", Tone::Bad);
}

} // namespace

ComparePage::ComparePage(StudyDocument& document)
    : DocumentView(document), column_(comboBox("Other scores", {}, [this](int index) { chooseColumn(index); })),
      status_(new ElidedLabel(Tone::Muted)), table_(new TextTable("Differences")),
      diagram_(new ChartPlot("Reliability of both")), cost_(new ChartPlot("Cost of both")) {
    status_->setObjectName("compareStatus");
    column_->setMinimumContentsLength(18);
    table_->fixHeight(5);
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    connect(&document, &StudyDocument::opened, this, [this] {
        loading_.cancel();
        comparing_.cancel();
        other_.reset();
        compared_ = {};
    });
    setLayout(column({card(column({row({heading("Compare with"), column_,
                                        button("Another cohort…", [this] { chooseCohort(); }), Grow{status_}}),
                                   new ProgressStrip(loading_), new ProgressStrip(comparing_), table_})),
                      Grow{evenly({plotCard(diagram_, "Both sets of scores in the same bins."),
                                   plotCard(cost_, "The cost per case of each threshold, under the same costs.")})}},
                     10));
}

void ComparePage::setOther(const QString& name, const std::function<CohortPtr(Progress&)>& read) {
    loading_.start(
        [read](Progress& progress) { return std::make_shared<const Evidence>(measure(read(progress), progress)); },
        [this, name](const EvidencePtr& evidence) {
            other_ = evidence;
            otherName_ = name;
            refreshIfShown();
        },
        [this](const QString& message) {
            column_->setCurrentIndex(other_ ? std::max(0, column_->findText(otherName_)) : 0);
            Q_EMIT document().refused(message + " For other settings, open the same file with Another cohort.");
        });
}

void ComparePage::chooseColumn(int index) {
    if (index == 0) {
        other_.reset();
        refresh();
        return;
    }
    CohortSource source = document().study().cohort;
    source.reading.score = column_->itemText(index).toStdString();
    setOther(column_->itemText(index),
             [source](Progress& progress) { return std::make_shared<const Cohort>(readCohort(source, progress)); });
}

void ComparePage::chooseCohort() {
    chooseFile(
        this, "The cohort to compare with", kCohortFilter, preferences::lastFolder(), [this](const QString& path) {
            present(new ImportDialog(
                this, {path.toStdString(), readingOfAnotherFile(document().study().cohort.reading)},
                [this](const CohortPtr& cohort) {
                    column_->setCurrentIndex(0);
                    setOther(qs(fileNameOf(cohort->source.path)), [cohort](Progress& /*progress*/) { return cohort; });
                }));
        });
}

void ComparePage::refresh() {
    const EvidencePtr& evidence = document().evidence();
    if (listed_.renew(document().evidenceRevision())) {
        column_->clear();
        column_->addItem("Another column…");
        for (const std::string& name : evidence->cohort->columns) {
            // With a calibrator, the cohort's own column is worth comparing: it is the scores before.
            if (!name.empty() && name != document().study().cohort.reading.label &&
                (evidence->calibrator || name != document().study().cohort.reading.score)) {
                column_->addItem(qs(name));
            }
        }
        column_->setCurrentIndex(other_ ? std::max(0, column_->findText(otherName_)) : 0);
    }
    cost_->setMarks(charts::thresholdGuides(shownTerms(analysis())));
    if (document().isInGesture() ||
        !compared_.renew(document().evidenceRevision(), other_, analysis().terms, logFloor())) {
        return;
    }
    if (!other_) {
        comparing_.cancel();
        showComparison(std::nullopt);
        return;
    }
    comparing_.start([evidence, ours = analysis(),
                      other = other_](Progress& progress) { return compare(*evidence, ours, *other, now(), progress); },
                     [this](const Comparison& comparison) { showComparison(comparison); },
                     [this](const QString& message) {
                         showComparison(std::nullopt);
                         Q_EMIT document().refused(message);
                     });
}

void ComparePage::showComparison(const std::optional<Comparison>& comparison) {
    Picture diagram = charts::diagram(logFloor());
    diagram.dots.push_back(charts::binDots("This", report().bins, Marker::Disc, Tone::Accent));
    Picture cost{{probabilityAxis("Threshold", logFloor()), {}}};
    const auto& costs = analysis().terms.costs;
    if (costs) {
        cost.chart.series.push_back(charts::costCurve(charts::nthLine("This", 0), *document().evidence(), analysis(),
                                                      cost.chart.x, report().all.weight()));
    }
    TableRows rows;
    if (comparison && other_) {
        diagram.dots.push_back(charts::binDots(otherName_, comparison->other.report.bins, Marker::Diamond, Tone::Good));
        if (comparison->other.terms.costs) {
            cost.chart.series.push_back(charts::costCurve(charts::nthLine(otherName_, 1), *other_, comparison->other,
                                                          cost.chart.x, comparison->other.report.all.weight()));
        }
        for (const Difference& each : comparison->differences) {
            rows.push_back({qs(each.label), format::metric(each.current), format::metric(each.other),
                            format::metric(each.other - each.current), format::interval(each.interval, format::metric),
                            readingOf(each)});
        }
        status_->setText(otherName_ + qs(", " + format::counted(other_->cohort->rows, "row")) +
                         (comparison->isPaired ? ", compared row by row." : ", compared as a separate sample."));
    } else {
        status_->setText("Choose a second model's scores, or a later cohort, to see what differs.");
    }
    cost.chart.y = axisFor(costs ? "Cost per case" : "Costs are not declared", cost.chart.series);
    table_->display({{"Figure", false}, {"This"}, {"Other"}, {"Other less this"}, {"95% interval"}, {"Reading", false}},
                    std::move(rows));
    diagram_->display(std::move(diagram));
    cost_->display(std::move(cost));
}

} // namespace calibrant
