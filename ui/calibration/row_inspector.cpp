#include "calibration/row_inspector.h"

#include "base/format.h"
#include "calibration/row_table.h"
#include "document/preferences.h"
#include "plots/charts.h"
#include "stats/partition.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/plot_card.h"
#include "widgets/prompts.h"
#include "widgets/text_table.h"

#include <QComboBox>

namespace calibrant {

RowInspector::RowInspector(StudyDocument& document)
    : DocumentView(document),
      set_(comboBox("Rows to list", {"Rows of this bin", "Repeated ids", "Outcomes not final", "Outside the dates"},
                    [&document](int index) { document.listRows(static_cast<RowSet>(index)); })),
      count_(new ElidedLabel(Tone::Muted)), save_(link("Save rows…", [this] { saveRows(); })), rows_(new RowTable),
      spread_(new ChartPlot("Scores in this bin")), groups_(new TextTable("Groups of these rows")),
      noGroups_(paragraph("To see who is here, choose a Group column under Columns and filters.", Tone::Muted)) {
    count_->setObjectName("rowCount");
    set_->setMinimumContentsLength(13);
    spread_->setMinimumSize(150, 110);
    details_ = widgetOf(evenly({plotCard(spread_, "How the bin's scores are spread, for events and for non-events."),
                                card(column({heading("Who is in it"), noGroups_, Grow{groups_, 100}, Stretch{}}, 2))}));
    setLayout(
        column({Grow{details_, 4},
                Grow{card(column({row({set_, Grow{count_}, save_}), new ProgressStrip(saving_), Grow{rows_}}, 4)), 5}},
               10));
    connect(&document, &StudyDocument::opened, this, [this] { showList(nullptr, nullptr); });
}

void RowInspector::showSpread() {
    const Population& whole = document().evidence()->whole;
    const auto selected = document().selectedBin();
    if (!selected || report().bins[*selected].sums.rows == 0) {
        spread_->display(charts::blank(selected ? "No rows are in this bin." : "Select a bin."));
        return;
    }
    const Bin& bin = report().bins[*selected];
    spread_->display(charts::scoresByOutcome(whole.tally, Partition(whole, *analysis().terms).spanOf(*selected),
                                             axisOver("Score", {bin.lower, bin.upper}), false));
}

void RowInspector::refresh() {
    const RowSet set = document().listedRows();
    const auto bin = document().selectedBin();
    if (document().isInGesture() ||
        !listed_.renew(document().evidenceRevision(), set, bin, report().bins, analysis().terms->scope)) {
        return;
    }
    set_->setCurrentIndex(static_cast<int>(set));
    details_->setVisible(set == RowSet::InBin);
    showSpread();
    showList(nullptr, nullptr);
    if (set == RowSet::InBin && !bin) {
        listing_.cancel();
        count_->setText("Select a bin to see its rows.");
        return;
    }
    const EvidencePtr evidence = document().evidence();
    listing_.start(
        [=, terms = analysis().terms](Progress& progress) {
            return std::make_shared<const RowList>(listRows(*evidence, terms, set, bin.value_or(0), now(), progress));
        },
        [this, evidence](const std::shared_ptr<const RowList>& list) { showList(evidence, list); },
        [this](const QString& message) { count_->setText(message); });
}

void RowInspector::showList(const EvidencePtr& evidence, std::shared_ptr<const RowList> list) {
    list_ = std::move(list);
    rows_->display(evidence, list_);
    save_->setEnabled(list_ && !list_->rows.empty());
    if (!list_) {
        count_->setText("Listing…");
        groups_->display({}, {});
        return;
    }
    const RowSet set = document().listedRows();
    const bool lacksIds =
        set == RowSet::Repeated && !evidence->checks.repeatedIds && !evidence->checks.repeatedEntities;
    const bool lacksDates = (set == RowSet::Immature || set == RowSet::OutsideWindow) && !evidence->checks.dates;
    count_->setText(lacksIds || lacksDates ? QString("This needs a column of ") + (lacksIds ? "ids." : "dates.")
                                           : qs(format::counted(static_cast<double>(list_->rows.size()), "row")));
    TableRows groups;
    for (std::size_t i = 0; i < list_->byGroup.size(); ++i) {
        if (const Sums& sums = list_->byGroup[i]; sums.rows > 0) {
            groups.push_back({groupCell(evidence->cohort->groupNames[i]), figureCell(sums.rows, format::amount),
                              figureCell(sums.eventRate(), format::probability)});
        }
    }
    std::ranges::sort(groups, std::greater(), [](const std::vector<Cell>& cells) { return cells[1].order; });
    groups_->display(list_->byGroup.empty() ? std::vector<TableColumn>()
                                            : std::vector<TableColumn>{{"Group", false}, {"Rows"}, {"Observed"}},
                     std::move(groups));
    noGroups_->setVisible(list_->byGroup.empty());

    groups_->setVisible(!list_->byGroup.empty());
}

void RowInspector::saveRows() {
    chooseNewFile(this, "Save these rows", unusedPath(preferences::lastFolder(), "rows", ".csv"),
                  Existing::AskToReplace, [this, evidence = document().evidence(), list = list_](const QString& path) {
                      saving_.start(
                          [=](Progress& progress) {
                              calibrant::saveRows(*evidence, list->rows, path.toStdString(), progress);
                              return path;
                          },
                          [this](const QString& saved) { count_->setText("Saved to " + saved); },
                          [this](const QString& message) { tell(this, "The rows were not saved", message); });
                  });
}

} // namespace calibrant
