#include "dialogs/checks_dialog.h"

#include "panels/evidence_panel.h"
#include "panels/failure_list.h"
#include "panels/notices.h"
#include "panels/prompts.h"
#include "panels/text_table.h"
#include "panels/widgets.h"

#include <QDialog>

namespace calibrant {
namespace {

const char* inputOf(Gate gate) {
    switch (gate) {
    case Gate::Unique: return "an id column";
    case Gate::Window: return "dates";
    case Gate::Mature:
    case Gate::Fresh: return "dates, horizon";
    default: return "a calibrator";
    }
}

class GateTable final : public DocumentView {
public:
    explicit GateTable(StudyDocument& document) : DocumentView(document), table_(new TextTable("Checks")) {
        table_->fixHeight(kGateTitles.size());
        table_->setSelectionMode(QAbstractItemView::NoSelection);
        setLayout(column({table_, Stretch{}}));
    }

private:
    void refresh() override {
        const Qualification& qualification = analysis().qualification;
        TableRows rows;
        for (const std::string_view title : kGateTitles) {
            const auto gate = static_cast<Gate>(rows.size());
            Cell check(qs(title));
            check.tip = "Gate: " + qs(kGateNames(gate));
            Cell result("✓ Passed", Tone::Good);
            if (std::ranges::count(qualification.failures, gate, &Failure::gate) > 0) {
                result = {"✗ Failed", Tone::Bad, true};
            } else if (qualification.isUnchecked(gate)) {
                result = {QString("Unchecked: needs ") + inputOf(gate), Tone::Muted};
            }
            rows.push_back({check, result});
        }
        table_->display({{"Check", false}, {"Result", false}}, std::move(rows));
    }

    TextTable* table_;
};

} // namespace

void showChecks(QWidget* parent, StudyDocument& document) {
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("All checks");
    QVBoxLayout* limits = column({heading("Limits")});
    for (const GateLimit& limit : kGateLimits) {
        limits->addWidget(new LimitBox(document, limit));
    }
    limits->addWidget(
        paragraph("A contract shows its approvers every limit that is looser than the default.", Tone::Muted));
    limits->addStretch();
    auto* notice = new NoticeBar;
    QObject::connect(&document, &StudyDocument::refused, notice,
                     [notice](const QString& message) { notice->display(Tone::Bad, message); });
    QObject::connect(&document, &StudyDocument::changed, notice, &QWidget::hide);
    QObject::connect(&document, &StudyDocument::placeRequested, dialog, &QDialog::accept);
    QWidget* body = scrolling(column({new FailureList(document, FailureList::Detail::Full),
                                      row({Grow{new GateTable(document), 2}, Grow{limits}}, 24), Stretch{}},
                                     14));
    dialog->setLayout(padded(
        column({Grow{body}, notice, row({Stretch{}, button("Close", [dialog] { dialog->accept(); })})}), 18, 14));
    dialog->resize(880, 380 + 70 * std::min(3, static_cast<int>(document.analysis().qualification.failures.size())));
    present(dialog);
}

} // namespace calibrant
