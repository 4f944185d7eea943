#include "calibration/slices_dialog.h"

#include "base/format.h"
#include "cohort/coded_columns.h"
#include "document/qt_text.h"
#include "insight/remedies.h"
#include "policy/verdict.h"
#include "views/slice_status.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/prompts.h"
#include "widgets/text_table.h"

#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace calibrant {
namespace {

/// A box for each of the file's other columns, ticked for those that are known only after the outcome.
class AfterOutcomeList final : public DocumentView {
public:
    explicit AfterOutcomeList(StudyDocument& document) : DocumentView(document), list_(new QListWidget) {
        list_->setAccessibleName("Columns known only after the outcome");
        connect(list_, &QListWidget::itemChanged, this, [&document](const QListWidgetItem* item) {
            document.edit("say when a column is known", [&](Terms& terms) {
                auto& columns = terms.slices.afterOutcome;
                item->checkState() == Qt::Checked ? void(columns.insert(item->text().toStdString()))
                                                  : void(columns.erase(item->text().toStdString()));
            });
        });
        setLayout(column({heading("Is a column known only after the outcome?"),
                          paragraph("A loss paid or a game's points always looks like a slice, though no model could "
                                    "have used it. Tick such columns. Your answer is signed with the policy.",
                                    Tone::Muted),
                          Grow{list_}}));
    }

private:
    void refresh() override {
        const QSignalBlocker quiet(list_);
        if (listed_.renew(document().evidenceRevision())) {
            list_->clear();
            std::ranges::for_each(otherColumnsOf(*document().evidence()->cohort),
                                  [this](const std::string& name) { list_->addItem(qs(name)); });
        }
        for (int i = 0; i < list_->count(); ++i) {
            QListWidgetItem* item = list_->item(i);
            item->setCheckState(document().terms().slices.afterOutcome.contains(item->text().toStdString())
                                    ? Qt::Checked
                                    : Qt::Unchecked);
        }
    }

    Stamp<int> listed_;
    QListWidget* list_;
};

class SliceList final : public DocumentView {
public:
    explicit SliceList(StudyDocument& document)
        : DocumentView(document), table_(new TextTable("Slices")), finding_(paragraph()),
          reason_(textBox("Reason for accepting", "Why is this acceptable? Approvers will see it")),
          accept_(button({}, [this] { toggleAccepted(); })), hold_(button({}, [this] { hold(); })),
          cannotHold_(paragraph({}, Tone::Muted)) {
        finding_->setObjectName("sliceFinding");
        connect(table_, &TextTable::rowPicked, this, [this](std::size_t row) {
            selected_ = row;
            showSelected();
        });
        answers_ = widgetOf(column({row({Grow{reason_}, accept_}), row({hold_, Stretch{}}), cannotHold_}));
        setLayout(column({heading("Kinds of case where the model is wrong"), new SliceSearchStatus(document),
                          Grow{card(column({table_}))}, finding_, answers_},
                         8));
    }

private:
    [[nodiscard]] const Slice* selected() const {
        const auto& found = report().slices;
        return found && selected_ < found->slices.size() ? &found->slices[selected_] : nullptr;
    }

    [[nodiscard]] Cell stateOf(std::size_t index, const Slice& slice) const {
        if (std::ranges::count(analysis().qualification.failures, std::optional(index), &Failure::slice) > 0) {
            return {"✗ Too costly", Tone::Bad};
        }
        if (analysis().terms->slices.accepted.contains(slice.description)) {
            return {"△ Accepted", Tone::Warning};
        }
        return {analysis().qualification.regret ? "Within the limit" : "Not priced", Tone::Muted};
    }

    /// The selected slice's first category that can be held, and the study that holds it.
    [[nodiscard]] std::optional<std::pair<QString, Study>> holding() const {
        const SliceSearch& search = *document().slices();
        const auto found = std::ranges::find(search.found, selected()->description,
                                             [](const SliceSearch::Found& each) { return each.slice.description; });
        for (const auto& [column, category] : found->categories) {
            if (auto study = withCategoryHeld(document().study(), column, category, search.categories.at(column))) {
                return std::pair(qs(column + " = " + category), *study);
            }
        }
        return std::nullopt;
    }

    void hold() {
        if (const auto held = holding()) {
            document().change("hold a group", held->second);
        }
    }

    void toggleAccepted() {
        document().edit("change an accepted slice", [slice = selected()->description,
                                                     reason = reason_->text().trimmed().toStdString()](Terms& terms) {
            if (terms.slices.accepted.erase(slice) == 0) {
                terms.slices.accepted[slice] = reason;
            }
        });
    }

    void showSelected() {
        const Slice* slice = selected();
        answers_->setVisible(slice != nullptr);
        if (slice == nullptr) {
            const auto& found = report().slices;
            finding_->setText(
                !found ? QString()
                       : qs("None is confirmed in " + format::counted(found->columnsSearched, "other column") + '.'));
            return;
        }
        finding_->setText(qs(describeSlice(*slice, report(), policy()) + '.'));
        const FieldTexts& accepted = analysis().terms->slices.accepted;
        const auto reason = accepted.find(slice->description);
        accept_->setText(reason == accepted.end() ? "Accept this slice" : "Withdraw");
        reason_->setReadOnly(reason != accepted.end());
        if (reason != accepted.end()) {
            reason_->setText(qs(reason->second));
        }
        const auto held = holding();
        hold_->setVisible(held.has_value());
        hold_->setText(held ? asButtonText("Hold every case with " + held->first.left(40)) : "");
        cannotHold_->setText(
            held ? "Each other group must then qualify on its own rows, and the service must send each case's group."
                 : "A service can hold only a group, and only under a policy with costs. To hold these cases, mark "
                   "them in a column of their own.");
    }

    void refresh() override {
        TableRows rows;
        for (const Slice& slice : report().slices.value_or(SliceFindings{}).slices) {
            rows.push_back({printable(slice.description), format::amount(slice.sums.rows),
                            format::percent(slice.sums.meanScore()), format::percent(slice.sums.eventRate()),
                            format::amount(policy() != nullptr ? costOf(slice, report(), *policy()) : kUndefined),
                            stateOf(rows.size(), slice)});
        }
        selected_ = selected_ < rows.size() ? selected_ : 0;
        const bool isEmpty = rows.empty();
        table_->display({{"Slice", false, "Found on one half of the rows, and confirmed on the other.", true},
                         {"Rows"},
                         {"Predicted"},
                         {"Observed"},
                         {"Cost", true, "What deciding these cases by their real risk would have saved."},
                         {"State", false}},
                        std::move(rows));
        table_->markRow(isEmpty ? std::nullopt : std::optional(selected_));
        showSelected();
    }

    std::size_t selected_ = 0;
    TextTable* table_;
    QLabel* finding_;
    QLineEdit* reason_;
    QPushButton* accept_;
    QPushButton* hold_;
    QLabel* cannotHold_;
    QWidget* answers_;
};

} // namespace

void showSlices(QWidget* parent, StudyDocument& document) {
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Hidden slices");
    dialog->setLayout(
        padded(column({Grow{row({Grow{new SliceList(document), 7}, Grow{new AfterOutcomeList(document), 3}}, 24)},
                       new ProgressStrip(document.loading()), refusalsOf(document),
                       row({Stretch{}, button("Close", [dialog] { dialog->accept(); })})}),
               18, 14));
    dialog->resize(1120, 520);
    present(dialog);
}

} // namespace calibrant
