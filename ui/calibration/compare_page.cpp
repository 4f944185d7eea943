#include "calibration/compare_page.h"

#include "base/format.h"
#include "document/preferences.h"
#include "import/import_dialog.h"

#include "cohort/preview.h"
#include "document/edits.h"
#include "plots/charts.h"
#include "plots/cost_charts.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/plot_card.h"
#include "widgets/prompts.h"
#include "widgets/text_table.h"

#include <QComboBox>

namespace calibrant {
namespace {

QString caveatsOf(const Analysis& priced, const Report& own) {
    const Report& other = priced.report;
    std::string text = priced.terms.hasCapacity() ? " Both keep to the limit." : "";
    if (std::abs(logit(other.all.eventRate()) - logit(own.all.eventRate())) > 0.25) {
        text += " Its event rate is " + format::percent(other.all.eventRate()) + " against " +
                format::percent(own.all.eventRate()) + ", which by itself moves every figure but the AUC.";
    }
    if (other.held.rows > 0) {
        text += ' ' + format::amount(other.held.rows) + " of its rows fall in held bins, and cost as held cases do.";
    }
    return qs(text);
}

Cell verdictOn(const Difference& difference) {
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
      status_(paragraph({}, Tone::Muted)), table_(new TextTable("Differences")),
      diagram_(new ChartPlot("Reliability of both")), cost_(new ChartPlot("Cost of both")) {
    status_->setObjectName("compareStatus");
    column_->setMinimumContentsLength(22);
    table_->fixHeight(5);
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    connect(&document, &StudyDocument::opened, this, [this] {
        loading_.cancel();
        comparing_.cancel();
        other_.reset();
        compared_ = {};
    });
    setLayout(column(
        {card(column({row({heading("Compare with"), column_, button("A second cohort…", [this] { chooseCohort(); }),
                           Grow{status_}}),
                      new ProgressStrip(loading_), new ProgressStrip(comparing_), table_})),
         Grow{evenly(
             {plotCard(diagram_, "Both sets of scores in the same bins."),
              plotCard(cost_,
                       "The cost per case as the first threshold moves, under the same costs and any limit.")})}},
        10));
}

void ComparePage::setOther(const QString& name, const std::function<CohortPtr(Progress&)>& read) {
    loading_.start(
        [read, current = document().evidence(), plan = document().study().calibrator](Progress& progress) {
            return std::make_shared<const Evidence>(measureForComparison(read(progress), *current, plan, progress));
        },
        [this, name](const EvidencePtr& evidence) {
            other_ = Job::freedOnWorker(evidence);
            otherName_ = name;
            refreshIfShown();
        },
        [this](const QString& message) {
            column_->setCurrentIndex(other_ ? std::max(0, column_->findText(otherName_)) : 0);
            Q_EMIT document().refused(message + " To read it another way, open the same file as a second cohort.");
        });
}

void ComparePage::chooseColumn(int index) {
    if (index == 0) {
        other_.reset();
        refresh();
        return;
    }
    CohortSource source = document().study().cohort;
    source.settings.score = column_->itemText(index).toStdString();
    setOther(column_->itemText(index),
             [source](Progress& progress) { return std::make_shared<const Cohort>(readCohort(source, progress)); });
}

void ComparePage::chooseCohort() {
    chooseFile(
        this, "The cohort to compare with", kTableFilter, preferences::lastFolder(), [this](const QString& path) {
            const Study& study = document().study();
            ImportSettings settings = settingsForAnotherFile(study.cohort.settings);
            settings.by = study.terms.groups ? study.cohort.settings.by : "";
            present(new ImportDialog(this, {path.toStdString(), settings}, [this](const CohortPtr& cohort) {
                column_->setCurrentIndex(0);
                setOther(qs(fileNameOf(cohort->source.path)), [cohort](Progress& /*progress*/) { return cohort; });
            }));
        });
}

void ComparePage::listColumns(const std::vector<std::string>& names) {
    const ImportSettings& settings = document().study().cohort.settings;
    column_->clear();
    for (const std::string& name : names) {
        // With a calibrator, the cohort's own column is worth comparing: it is the scores before.
        if (name != settings.label && (document().study().calibrator || name != settings.score)) {
            column_->addItem(qs(name));
        }
    }
    column_->insertItem(0, column_->count() > 0 ? "Another column…" : "No other scores in this file");
    column_->setEnabled(column_->count() > 1);
    column_->setCurrentIndex(other_ ? std::max(0, column_->findText(otherName_)) : 0);
}

void ComparePage::refresh() {
    const EvidencePtr& evidence = document().evidence();
    if (listed_.renew(document().evidenceRevision())) {
        listColumns({});
        listing_.start(
            [source = evidence->source->source](Progress& progress) {
                return columnsOfScores(previewOf(source, progress), source.settings.scale);
            },
            [this](const std::vector<std::string>& names) { listColumns(names); },
            [this](const QString& message) { status_->setText(message); });
    }
    cost_->setMarks(charts::thresholdGuides(report().cutoffs));
    if (document().isInGesture() ||
        !compared_.renew(document().evidenceRevision(), other_, analysis().terms, logFloor())) {
        return;
    }
    if (!other_) {
        comparing_.cancel();
        showComparison(std::nullopt);
        return;
    }
    comparing_.start(
        [evidence, terms = analysis().terms, other = other_](Progress& progress) {
            ModelComparison comparison = compare(evidence, terms, other, now(), progress);
            for (ComparedSide* side : {&comparison.own, &comparison.other}) {
                side->evidence = Job::freedOnWorker(side->evidence);
            }
            return comparison;
        },
        [this](const ModelComparison& comparison) { showComparison(comparison); },
        [this](const QString& message) {
            showComparison(std::nullopt);
            Q_EMIT document().refused(message);
        });
}

void ComparePage::showComparison(const std::optional<ModelComparison>& comparison) {
    const CohortSource& own = document().study().cohort;
    const QString name = qs(!comparison || comparison->isPaired ? own.settings.score : fileNameOf(own.path)).left(30) +
                         (document().study().calibrator ? ", recalibrated" : "");
    Picture diagram = charts::diagram(logFloor());
    Picture cost{{probabilityAxis("Threshold", logFloor()), {}}};
    const bool hasCurve = policy() != nullptr && !policy()->hasGroups();
    const auto draw = [&](const QString& title, const ComparedSide& side, Marker marker, Tone tone) {
        const Report& figures = side.analysis.report;
        diagram.dots.push_back(charts::binDots(title, figures.bins, marker, tone));
        if (const ResolvedPolicy* priced = side.analysis.policy(); priced != nullptr && !priced->hasGroups()) {
            cost.chart.series.push_back(charts::costCurve(charts::nthLine(title, cost.chart.series.size()),
                                                          *side.evidence, *priced, figures, cost.chart.x,
                                                          figures.all.weight()));
        }
    };
    draw(name, comparison ? comparison->own : ComparedSide{document().evidence(), analysis()}, Marker::Disc,
         Tone::Accent);
    TableRows rows;
    if (comparison) {
        draw(otherName_ + (comparison->other.evidence->calibrator ? ", recalibrated" : ""), comparison->other,
             Marker::Diamond, Tone::Good);
        for (const Difference& each : comparison->differences) {
            rows.push_back({qs(each.label), format::metric(each.current), format::metric(each.other),
                            format::metric(each.other - each.current), format::interval(each.interval, format::metric),
                            verdictOn(each)});
        }
        const std::string cases = format::counted(comparison->other.analysis.report.all.rows, "row");
        status_->setText(otherName_ +
                         qs(comparison->isPaired ? ", compared row by row on the same " + cases + '.'
                                                 : ", " + cases + ", compared as a separate sample.") +
                         caveatsOf(comparison->other.analysis, comparison->own.analysis.report) +
                         (analysis().terms.hasGroups() && !comparison->other.analysis.terms.hasGroups()
                              ? " It lacks the groups, so both are priced by the table for all."
                              : ""));
    } else {
        status_->setText("Choose a second model's scores, or a later cohort, to see what differs.");
    }
    cost.chart.y = axisFor("Cost per case", cost.chart.series);
    table_->display({{"Figure", false},
                     {name},
                     {comparison ? otherName_.left(30) : "The other"},
                     {"Difference", true, "The second less the first."},
                     {"95% interval"},
                     {"Reading", false}},
                    std::move(rows));
    diagram_->display(std::move(diagram));
    cost_->display(hasCurve
                       ? cost
                       : charts::blank(policy() != nullptr
                                           ? "Each group has its own threshold, so there is no one curve."
                                           : "Set the costs in the sidebar, to compare what each threshold costs."));
}

} // namespace calibrant
