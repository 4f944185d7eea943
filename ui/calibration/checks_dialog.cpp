#include "calibration/checks_dialog.h"

#include "sidebar/evidence_panel.h"
#include "views/failure_list.h"
#include "views/slice_status.h"
#include "views/verdict_look.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/prompts.h"
#include "widgets/text_table.h"

#include <QDialog>

namespace calibrant {
namespace {

const char* inputOf(Gate gate, const Analysis& analysis) {
    switch (gate) {
    case Gate::Unique: return "needs an id column";
    case Gate::Window: return analysis.report.checks.dates ? "needs the dates evaluated" : "needs a date column";
    case Gate::Mature:
    case Gate::Fresh: return "asked when you export";
    case Gate::HeldOut: return "no calibrator is used";
    case Gate::Regret:
        return std::isinf(analysis.terms->gates.maxRegret)
                   ? "waived"
                   : (analysis.policy() != nullptr ? "no threshold to judge" : "needs costs");
    case Gate::Slices:
        return !analysis.report.slices
                   ? "not searched yet"
                   : (analysis.report.slices->columnsSearched == 0 ? "needs other columns" : "needs costs");
    default: return analysis.report.bins.empty() ? "needs a calibrator" : "too few rows to judge";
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
            if (qualification.hasFailed(gate)) {
                const bool isWrong = std::ranges::any_of(qualification.failures, [gate](const Failure& failure) {
                    return failure.gate == gate && failure.showsError();
                });
                const Verdict verdict = isWrong ? Verdict::Wrong : Verdict::Unproven;
                result = {headlineOf(verdict), toneOf(verdict), true};
            } else if (qualification.isUnchecked(gate)) {
                result = {QString("Unchecked: ") + inputOf(gate, analysis()), Tone::Muted};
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
    static_assert(kGateLimits.size() % 2 == 0);
    for (std::size_t i = 0; i < kGateLimits.size(); i += 2) {
        limits->addLayout(
            evenly({new LimitBox(document, kGateLimits.at(i)), new LimitBox(document, kGateLimits.at(i + 1))}));
    }
    limits->addWidget(
        paragraph("A contract shows its approvers every limit that is looser than the default.", Tone::Muted));
    limits->addStretch();

    QObject::connect(&document, &StudyDocument::destinationRequested, dialog, &QDialog::accept);
    const bool fails = !document.analysis().qualification.qualified();
    QWidget* failures =
        scrolling(column({heading("To mend"), new FailureList(document, FailureList::Detail::Full), Stretch{}}));
    QHBoxLayout* body = row({Grow{scrolling(column({new GateTable(document), limits}, 10)), 6}, Grow{failures, 5}}, 24);
    dialog->setLayout(padded(
        column(
            {Grow{body}, new SliceSearchStatus(document), refusalsOf(document),
             row({button("Hidden slices…", [&document] { Q_EMIT document.destinationRequested(Destination::Slices); }),
                  Stretch{}, button("Close", [dialog] { dialog->accept(); })})}),
        18, 14));
    failures->setVisible(fails);
    QObject::connect(&document, &StudyDocument::changed, failures,
                     [&document, failures] { failures->setVisible(!document.analysis().qualification.qualified()); });
    dialog->resize(fails ? 1160 : 680, 640);
    present(dialog);
}

} // namespace calibrant
