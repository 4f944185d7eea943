#include "costs/group_costs_panel.h"

#include "base/format.h"
#include "costs/action_grid.h"
#include "insight/cost_questions.h"
#include "views/verdict_look.h"
#include "widgets/controls.h"
#include "widgets/text_table.h"

#include <QComboBox>

namespace calibrant {

GroupCostsPanel::GroupCostsPanel(StudyDocument& document)
    : DocumentView(document),
      column_(comboBox("Group column", {},
                       [this, &document](int index) {
                           Study study = document.study();
                           study.cohort.settings.by = index == 0 ? "" : column_->currentText().toStdString();
                           study.terms.groups =
                               study.cohort == document.study().cohort ? study.terms.groups : std::nullopt;
                           document.change("change the group column", study);
                       })),
      toggle_(button({}, [this] { toggleGroups(); })), status_(paragraph()), table_(new TextTable("Costs by group")),
      title_(elidedHeading({})), member_(link({}, [this] { toggleMember(); })), grid_(new ActionGrid(document)) {
    status_->setObjectName("groupSaving");
    column_->setMinimumContentsLength(14);
    connect(table_, &TextTable::rowPicked, this, [this](std::size_t row) {
        selected_ = row;
        showSelected();
    });
    editor_ = card(column({row({Grow{title_}, member_}), row({Grow{grid_}, Stretch{}})}));
    setLayout(
        column({Grow{card(column({row({heading("Groups of"), column_, toggle_, Stretch{}}), status_, Grow{table_}}))},
                editor_},
               10));
}

void GroupCostsPanel::toggleGroups() {
    document().edit("change the costs by group", [this](Terms& terms) {
        if (std::exchange(terms.groups, std::nullopt)) {
            return;
        }
        terms.groups = {document().study().cohort.settings.by, {}};
        for (const Population& group : document().evidence()->groups) {
            terms.groups->members[group.name] = {};
        }
    });
}

void GroupCostsPanel::toggleMember() {
    document().edit("change the groups", [this](Terms& terms) {
        auto& members = terms.groups.value().members;
        if (members.erase(names_.at(selected_)) == 0) {
            members[names_.at(selected_)] = {};
        }
    });
}

void GroupCostsPanel::showSelected() {
    const auto& groups = document().terms().groups;
    editor_->setVisible(groups && selected_ < names_.size());
    if (groups && selected_ < names_.size()) {
        const bool isMember = groups->members.contains(names_[selected_]);
        title_->setText((isMember ? "The costs of " : "Every case is held in ") + groupCell(names_[selected_]).text);
        member_->setText(isMember ? "Hold this whole group" : "Decide for this group");
        grid_->setGroup(names_[selected_]);
    }
}

void GroupCostsPanel::showTable() {
    const Evidence& evidence = *document().evidence();
    const bool groups = analysis().terms.hasGroups();
    std::set<std::string> names;
    if (groups) {
        std::ranges::transform(policy()->members, std::inserter(names, names.end()), &ResolvedPolicy::group);
    }
    for (std::size_t i = 0; groups && i < evidence.groups.size() && names.size() < 2 * kMaxMembers; ++i) {
        names.insert(evidence.groups[i].name);
    }
    names_.assign(names.begin(), names.end());
    TableRows rows;
    for (const std::string& name : names_) {
        std::vector<Cell>& cells = rows.emplace_back(
            std::vector{groupCell(name), Cell(format::amount(groupNamed(evidence, name).tally.total().rows))});
        const auto member = policy()->memberIndex(name);
        if (!member) {
            cells.insert(cells.end(), {"–", "–", "–", "–", {"■ Held", Tone::Muted}});
            continue;
        }
        const ResolvedPolicy& own = policy()->members[*member];
        const Report& figures = report().members.at(*member);
        const CostTable& costs = own.costs;

        cells.insert(cells.end(), {format::exact(costs.actions.back().price.ifNoEvent),
                                   format::exact(costs.actions.front().price.ifEvent),
                                   describeThresholds(figures.cutoffs), format::amount(figures.bill(own).total()),
                                   verdictCell(qualificationOfMember(analysis().qualification, name))});
    }
    table_->display(groups ? std::vector<TableColumn>{{"Group", false},
                                                      {"Rows"},
                                                      {"False positive"},
                                                      {"False negative"},
                                                      {"Threshold"},
                                                      {"Cost"},
                                                      {"On its own rows", false, {}, true}}
                           : std::vector<TableColumn>(),
                    std::move(rows));
    selected_ = selected_ < names_.size() ? selected_ : 0;
    table_->markRow(names_.empty() ? std::nullopt : std::optional(selected_));
}

void GroupCostsPanel::refresh() {
    const ResolvedTerms& terms = analysis().terms;
    if (!shown_.renew(document().evidenceRevision(), terms)) {
        return;
    }
    const Evidence& evidence = *document().evidence();
    QStringList columns{"No column"};
    std::ranges::transform(evidence.cohort->columns, std::back_inserter(columns), qs);
    setItems(column_, columns);
    column_->setCurrentIndex(evidence.groups.empty() ? 0
                                                     : column_->findText(qs(document().study().cohort.settings.by)));
    toggle_->setText(terms.hasGroups() ? "Use one table for all" : "Give each group its own costs");
    toggle_->setEnabled(policy() != nullptr && !evidence.groups.empty());
    if (terms.hasGroups()) {
        const double saving = savingOverOneThreshold(evidence, *policy(), report());
        status_->setText(
            qs("Against one threshold for all (" + describeThresholds(terms->rule.thresholds) +
               (terms.hasCapacity() ? ", before the same limit" : "") + "), the groups' own " +
               (saving < 0 ? "cost " + format::amount(-saving) + " more" : "save " + format::amount(saving)) +
               " on this cohort. Each must qualify on its own rows, and any other group is held."));
    } else {
        status_->setText(policy() != nullptr
                             ? "Where an error costs more in one group than in another, each can have its own "
                               "table and threshold. Choose the column, then give each its costs."
                             : "Set the costs first.");
    }
    showTable();
    showSelected();
}

} // namespace calibrant
