#include "contract/audit_panel.h"

#include "base/format.h"
#include "monitor/audit_sample.h"
#include "widgets/controls.h"
#include "widgets/number_box.h"

namespace calibrant {

AuditPanel::AuditPanel(StudyDocument& document)
    : DocumentView(document), share_(new NumberBox("Audit share, in percent")),
      casesBox_(new NumberBox("Decisions to judge", 10)), precisionBox_(new NumberBox("Precision wanted, in percent")),
      advice_(paragraph()), use_(link("Use that share", [this] { setShare(neededShare()); })) {
    advice_->setObjectName("auditAdvice");
    connect(share_, &NumberBox::entered, this, [this](double percent) { setShare(format::hundredthOf(percent)); });
    const auto keepPositive = [this](double& kept, double entered) {
        entered > 0 ? void(kept = entered) : Q_EMIT this->document().refused("Enter a number above 0.");
        refresh();
    };
    connect(casesBox_, &NumberBox::entered, this, [this, keepPositive](double cases) { keepPositive(cases_, cases); });
    connect(precisionBox_, &NumberBox::entered, this,
            [this, keepPositive](double percent) { keepPositive(precision_, format::hundredthOf(percent)); });
    for (NumberBox* box : {share_, casesBox_, precisionBox_}) {
        connect(box, &NumberBox::refused, &document, &StudyDocument::refused);
    }
    setLayout(column({heading("Audit sample"),
                      paragraph("If only cases that are acted on show their outcome, the live cost cannot be known. An "
                                "audit collects the outcome of a random share, whatever the action.",
                                Tone::Muted),
                      row({label("Audit"), share_, label("% of cases. Over"), casesBox_,
                           label("decisions, I want the cost to within"), precisionBox_, label("%."), Stretch{}}),
                      advice_, row({use_, Stretch{}})}));
}

void AuditPanel::setShare(double share) {
    document().edit("change the audit share", [&](Terms& terms) { terms.auditShare = share; });
    refresh();
}

double AuditPanel::neededShare() const {
    const double share =
        policy() != nullptr ? CostSpread::of(report(), *policy()).auditedFor(precision_) / cases_ : kUndefined;
    return share > 0 && std::isfinite(share) ? std::ceil(share * 1000) / 1000 : kUndefined;
}

void AuditPanel::refresh() {
    const double share = analysis().terms->auditShare;
    share_->display(format::significant(share * 100, 12));
    casesBox_->display(cases_);
    precisionBox_->display(format::significant(precision_ * 100, 12));
    const double needed = neededShare();
    use_->setVisible(needed <= 1 && needed != share);
    if (std::isnan(needed)) {
        advice_->setText(
            "The share that this needs is worked out once there are costs, and decided cases that differ in cost.");
        return;
    }
    const double precision = CostSpread::of(report(), *policy()).precisionFrom(share * cases_);
    advice_->setText(qs(
        (needed <= 1 ? "That needs an audit of " + format::percent(needed) + " of cases."
                     : "Even all of so few decisions cannot give that.") +
        (share > 0 ? " The present share gives the cost to within " + format::percent(precision) + ", 19 times in 20."
                   : "")));
}

} // namespace calibrant
