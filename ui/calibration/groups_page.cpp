#include "calibration/groups_page.h"

#include "base/format.h"
#include "insight/action_figures.h"
#include "plots/charts.h"
#include "views/verdict_look.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/plot_card.h"
#include "widgets/text_table.h"

#include <QComboBox>

namespace calibrant {
namespace {

constexpr int kDiagrams = 4;

struct GroupColumn {
    TableColumn heading;
    bool isShown;
    Cell (*cell)(const GroupFinding&);
};

std::vector<GroupColumn> groupColumnsFor(const Analysis& whole) {
    using Group = const GroupFinding&;
    using format::percent;
    const bool acts = !whole.terms->rule.thresholds.empty();
    std::vector<GroupColumn> columns{
        {{"Group", false}, true, [](Group group) { return groupCell(group.name); }},
        {{"Rows"}, true, [](Group group) { return figureCell(group.analysis.report.all.rows, format::amount); }},
        {{"Events"}, true, [](Group group) { return figureCell(group.analysis.report.all.events, format::amount); }},
        {{"Brier", true, "Mean squared error. Lower is better."},
         true,
         [](Group group) { return figureCell(group.analysis.report.metrics.brier.value, format::metric); }},
        {{"Largest gap"},
         true,
         [](Group group) { return figureCell(group.analysis.report.largestOpenGap(), format::probability); }},
        {{"Held", true, "The share of the group's rows that get no decision."},
         whole.report.held.rows > 0,
         [](Group group) { return figureCell(actionRatesOf(group.analysis.report).heldShare, percent); }},
        {{"Acted on", true, "The share of all the group's rows."},
         acts,
         [](Group group) { return figureCell(actionRatesOf(group.analysis.report).actedShare, percent); }},
        {{"False positives", true,
          "The share of non-events that are acted on: the false positive rate. Held rows are left out."},
         acts,
         [](Group group) { return figureCell(actionRatesOf(group.analysis.report).falsePositiveRate, percent); }},
        {{"False negatives", true,
          "The share of events that are not acted on: the false negative rate. Held rows are left out."},
         acts,
         [](Group group) { return figureCell(actionRatesOf(group.analysis.report).falseNegativeRate, percent); }},
        {{"Cost"}, acts, [](Group group) { return figureCell(group.analysis.totalCost(), format::amount); }},
        {{"Verdict", false,
          "A group is wrong only if an error shows beyond chance, allowing for how many groups there are.", true},
         true,
         [](Group group) { return verdictCell(group); }}};
    std::erase_if(columns, [](const GroupColumn& column) { return !column.isShown; });
    return columns;
}

} // namespace

GroupsPage::GroupsPage(StudyDocument& document)
    : DocumentView(document),
      by_(comboBox("Split by", {},
                   [this, &document](int /*index*/) { document.breakdowns().choose(by_->currentData().toString()); })),
      status_(new ElidedLabel(Tone::Muted)), table_(new TextTable("Groups")) {
    status_->setObjectName("groupsStatus");
    by_->setMinimumContentsLength(16);
    table_->allowSorting();
    QHBoxLayout* pictures = row({}, 10);
    for (int i = 1; i <= kDiagrams; ++i) {
        SmallDiagram diagram{elidedHeading({}), new ChartPlot(QString("Diagram of group %1").arg(i)), nullptr};
        diagram.plot->setMinimumWidth(150);
        diagram.card = plotCard(diagram.title, diagram.plot);
        diagram.card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        pictures->addWidget(diagram.card, 1);
        diagrams_.push_back(diagram);
    }
    connect(table_, &TextTable::rowPicked, this, &GroupsPage::showDiagrams);
    connect(table_, &TextTable::sorted, this, &GroupsPage::showDiagrams);
    connect(&document.breakdowns(), &Breakdowns::changed, this, &GroupsPage::refreshIfShown);
    connect(&document, &StudyDocument::opened, this, [this] { priced_ = {}; });
    setLayout(column({Grow{card(column({row({heading("Split by"), by_, Grow{status_}}),
                                        new ProgressStrip(document.breakdowns().job()), Grow{table_}})),
                           1},
                      Grow{pictures, 1}},
                     10));
}

void GroupsPage::showEvent(QShowEvent* event) {
    listed_ = {};
    DocumentView::showEvent(event);
}

void GroupsPage::refresh() {
    Breakdowns& breakdowns = document().breakdowns();
    if (listed_.renew(document().evidenceRevision())) {
        by_->clear();
        by_->addItem("Choose…");
        for (const QString& name : breakdowns.names()) {
            by_->addItem(Breakdowns::titleOf(name), name);
        }
        breakdowns.choose(breakdowns.chosen());
    }
    by_->setCurrentIndex(std::max(0, by_->findData(breakdowns.chosen())));
    const auto found = breakdowns.measured().find(breakdowns.chosen());
    const GroupsPtr groups = found != breakdowns.measured().end() ? found->second : nullptr;
    setTone(status_, breakdowns.fault().isEmpty() ? Tone::Muted : Tone::Bad);
    const Cohort& cohort = *document().evidence()->cohort;
    if (const auto doubt = doubtAboutGroups(cohort.groupNames, cohort.source.settings.by);
        doubt && groups && Breakdowns::titleOf(breakdowns.chosen()) == qs(cohort.source.settings.by)) {
        setTone(status_, Tone::Warning);
        status_->setText(doubt->what());
    } else if (groups) {
        status_->setText(qs(format::counted(static_cast<double>(groups->size()), "group")) +
                         ". Click a heading to sort. The diagrams follow the selected row.");
    } else if (breakdowns.chosen().isEmpty()) {
        status_->setText(by_->count() > 1 ? "Choose a column, to see whether the model holds for each of its values."
                                          : "This file has no other column, and no dates, to split by.");
    } else {
        status_->setText(breakdowns.fault());
    }
    if (document().isInGesture() || !priced_.renew(groups, analysis().terms, logFloor())) {
        if (!pricing_.isRunning()) {
            selectPointedOut();
        }
        return;
    }
    const auto work = [groups, evidence = document().evidence(), whole = analysis()](Progress& progress) {
        std::vector<GroupFinding> priced;
        if (groups) {
            forEachGroupFinding(*evidence, *groups, whole, [&](GroupFinding group) {
                progress.throwIfCancelled();
                priced.push_back(std::move(group));
            });
        }
        return priced;
    };
    pricing_.start(
        work,
        [this](std::vector<GroupFinding> priced) {
            groups_ = std::move(priced);
            showTable();
        },
        [this](const QString& message) { status_->setText(message); });
}

void GroupsPage::showTable() {
    std::vector<TableColumn> columns;
    TableRows rows(groups_.size());
    for (const GroupColumn& each : groupColumnsFor(analysis())) {
        columns.push_back(each.heading);
        for (std::size_t i = 0; i < groups_.size(); ++i) {
            rows[i].push_back(each.cell(groups_[i]));
        }
    }
    table_->display(std::move(columns), std::move(rows));
    selectPointedOut();
    showDiagrams();
}

void GroupsPage::selectPointedOut() {
    const auto name = document().breakdowns().takePointedOut();
    for (int row = 0; name && row < std::ssize(groups_); ++row) {
        if (groups_[table_->sourceRowOf(row)].name == name) {
            table_->selectRow(row);
        }
    }
}

void GroupsPage::showDiagrams() {
    const int count = static_cast<int>(groups_.size());
    const int first = std::clamp(table_->currentIndex().row(), 0, std::max(0, count - kDiagrams));
    for (int i = 0; i < kDiagrams; ++i) {
        const SmallDiagram& diagram = diagrams_[i];
        diagram.card->setVisible(first + i < count);
        if (first + i < count && document().isOpen()) {
            const GroupFinding& group = groups_[table_->sourceRowOf(first + i)];
            Picture picture = charts::diagram(logFloor());
            picture.dots.push_back(charts::binDots({}, group.analysis.report.bins));
            diagram.title->setText(groupCell(group.name).text);
            diagram.plot->display(std::move(picture));
        }
    }
}

} // namespace calibrant
