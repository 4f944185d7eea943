#include "views/failure_list.h"

#include "policy/verdict.h"
#include "views/verdict_look.h"
#include "widgets/controls.h"

namespace calibrant {
namespace {

QString describePassed(const StudyDocument& document) {
    const Analysis& analysis = document.analysis();
    const std::size_t unchecked = analysis.qualification.unchecked.size();
    const QString sentence = qs(describeVerdict(analysis.qualification, analysis.terms));
    if (!analysis.report.slices) {
        return sentence + (document.sliceJob().isRunning()
                               ? " The other columns are being searched for hidden slices."
                               : " The search for hidden slices did not finish; see All checks.");
    }
    return sentence +
           (unchecked == 0
                ? QString(" All %1 checks pass.").arg(kGateCount)
                : QString(" %1 checks pass, and %2 had nothing to go on.").arg(kGateCount - unchecked).arg(unchecked));
}

} // namespace

FailureList::FailureList(StudyDocument& document, Detail detail)
    : DocumentView(document), detail_(detail), layout_(column({}, detail == Detail::Full ? 12 : 3)) {
    setLayout(layout_);
    // Made later, its buttons would come last in the Tab order.
    addLine();
}

void FailureList::addLine() {
    const std::size_t index = lines_.size();
    const auto remedyButton = [&](std::size_t which) {
        return button({}, [this, index, which] { apply(Remedy(lines_[index].remedies.at(which))); });
    };
    Line line{nullptr, paragraph(), {remedyButton(0), remedyButton(1), remedyButton(2)}, {}};
    line.text->setObjectName("failure");
    line.widget = widgetOf(
        detail_ == Detail::Brief
            ? static_cast<QLayout*>(row({Grow{line.text}, line.buttons[0], line.buttons[1], line.buttons[2]}, 6))
            : column({line.text, row({line.buttons[0], line.buttons[1], line.buttons[2], Stretch{}})}, 4));
    layout_->addWidget(line.widget);
    lines_.push_back(line);
}

void FailureList::refresh() {
    const std::vector<Failure>& failures = analysis().qualification.failures;
    const std::size_t shown = std::min(failures.size(), detail_ == Detail::Brief ? 1 : failures.size());
    while (lines_.size() < shown) {
        addLine();
    }
    for (std::size_t i = 0; i < lines_.size(); ++i) {
        Line& line = lines_[i];
        line.widget->setVisible(i < shown);
        if (i >= shown) {
            continue;
        }
        line.text->setText(qs(detail_ == Detail::Brief
                                  ? failures[i].finding
                                  : (failures[i].showsError() ? "✗ " : "△ ") + failures[i].message()));
        line.text->setToolTip(asTooltip(qs(failures[i].remedy + "\nGate: " + kGateNames(failures[i].gate))));
        line.remedies = remediesFor(failures[i], document().study(), analysis(), now());
        for (std::size_t j = 0; j < line.buttons.size(); ++j) {
            line.buttons[j]->setText(j < line.remedies.size() ? qs(line.remedies[j].label) : QString());
            line.buttons[j]->setVisible(j < line.remedies.size() && (j < 2 || detail_ == Detail::Full));
        }
    }
}

void FailureList::apply(const Remedy& remedy) {
    switch (remedy.kind) {
    case Remedy::Kind::ChangeStudy: document().change(qs(asciiLower(remedy.label)), remedy.study); break;
    case Remedy::Kind::ChooseColumns: Q_EMIT document().destinationRequested(Destination::Columns); break;
    case Remedy::Kind::OpenAnotherCohort: Q_EMIT document().destinationRequested(Destination::AnotherCohort); break;
    case Remedy::Kind::Recalibrate: Q_EMIT document().destinationRequested(Destination::Recalibration); break;
    case Remedy::Kind::ShowSlices: Q_EMIT document().destinationRequested(Destination::Slices); break;
    case Remedy::Kind::ListRows:
        document().listRows(remedy.rows);
        Q_EMIT document().destinationRequested(Destination::Bins);
        break;
    }
}

VerdictBanner::VerdictBanner(StudyDocument& document, std::function<void()> showAllChecks)
    : DocumentView(document), verdict_(heading({})), passed_(paragraph()),
      failures_(new FailureList(document, FailureList::Detail::Brief)),
      allChecks_(button("All checks", std::move(showAllChecks))) {
    verdict_->setObjectName("verdict");
    setAccessibleName("Verdict");
    setObjectName("verdictBanner");

    styleAsCard(this, row({verdict_, Grow{passed_}, Grow{failures_}, allChecks_}, 10));
}

void VerdictBanner::refresh() {
    const Qualification& qualification = analysis().qualification;
    const bool qualified = qualification.qualified();
    const std::size_t failures = qualification.failures.size();
    setTone(this, toneOf(qualification.verdict()));
    setTone(verdict_, toneOf(qualification.verdict()));
    verdict_->setText(headlineOf(qualification.verdict()) + (qualified && !report().slices ? " so far" : ""));
    verdict_->setToolTip(asTooltip(qs(describeVerdict(qualification, analysis().terms))));
    passed_->setText(qualified ? describePassed(document()) : QString());
    passed_->setVisible(qualified);
    failures_->setVisible(!qualified);
    allChecks_->setText(failures > 1 ? QString("All checks (%1 more to mend)").arg(failures - 1) : "All checks");
    // The plots under the banner must not jump during a drag.
    setMaximumHeight(document().isInGesture() ? height() : QWIDGETSIZE_MAX);
    setMinimumHeight(document().isInGesture() ? height() : 0);
}

} // namespace calibrant
