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

struct Explanation {
    const char* check;
    const char* needs = "a calibrator";
};

/// In the order of Gate.
constexpr std::array<Explanation, 12> kExplanations{{
    {"Every bin and action has enough rows"},
    {"Few rows and events are held"},
    {"There are enough events and non-events"},
    {"Each bin's forecast is near its event rate"},
    {"No range of scores is biased"},
    {"The model beats the base rate"},
    {"No case or entity counts twice", "an id column"},
    {"No probability is too small to compute with"},
    {"All rows are inside the evaluation window", "dates"},
    {"All outcomes are final", "dates, horizon"},
    {"The evidence is recent", "dates, horizon"},
    {"The calibrator was fitted on other rows", "a calibrator"},
}};

class GateTable final : public DocumentView {
public:
    explicit GateTable(StudyDocument& document) : DocumentView(document), table_(new TextTable("Checks")) {
        table_->fixHeight(kExplanations.size());
        table_->setSelectionMode(QAbstractItemView::NoSelection);
        setLayout(column({table_, Stretch{}}));
    }

private:
    void refresh() override {
        const Qualification& qualification = analysis().qualification;
        TableRows rows;
        for (const Explanation& explanation : kExplanations) {
            const auto gate = static_cast<Gate>(rows.size());
            Cell check(explanation.check);
            check.tip = "Gate: " + qs(kGateNames(gate));
            Cell result("✓ Passed", Tone::Good);
            if (std::ranges::count(qualification.failures, gate, &Failure::gate) > 0) {
                result = {"✗ Failed", Tone::Bad, true};
            } else if (qualification.isUnchecked(gate)) {
                result = {QString("Unchecked: needs ") + explanation.needs, Tone::Muted};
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
