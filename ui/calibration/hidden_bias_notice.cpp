#include "calibration/hidden_bias_notice.h"

#include "base/format.h"
#include "document/breakdowns.h"
#include "insight/advice.h"
#include "insight/group_findings.h"
#include "widgets/controls.h"

namespace calibrant {
namespace {

struct Finding {
    QString breakdown;
    std::string group;
    QString text;
    int others = 0;
};

Finding firstHiddenBias(const Evidence& evidence, const Analysis& whole, const std::map<QString, GroupsPtr>& breakdowns,
                        Progress& progress) {
    Finding finding;
    for (const auto& breakdown : breakdowns) {
        const QString& name = breakdown.first;
        forEachGroupFinding(evidence, *breakdown.second, whole, [&](const GroupFinding& group) {
            progress.throwIfCancelled();
            if (isHiddenByWhole(group, whole) && finding.text.isEmpty()) {
                finding = {name, group.name, Breakdowns::titleOf(name) + ' ' + qs(describeWrongGroup(group))};
            } else if (isHiddenByWhole(group, whole)) {
                ++finding.others;
            }
        });
    }
    return finding;
}

} // namespace

HiddenBiasNotice::HiddenBiasNotice(StudyDocument& document) : DocumentView(document), text_(paragraph()) {
    text_->setObjectName("hiddenBias");
    card_ = card(row({Grow{text_}, button("See the groups", [this, &document] {
                          document.breakdowns().pointOut(breakdown_, group_);
                          Q_EMIT document.destinationRequested(Destination::Groups);
                      })}));
    setTone(card_, Tone::Bad);
    card_->hide();
    setLayout(column({card_}));
    connect(&document.breakdowns(), &Breakdowns::changed, this, &HiddenBiasNotice::refreshIfShown);
}

void HiddenBiasNotice::refresh() {
    Breakdowns& breakdowns = document().breakdowns();
    breakdowns.measureUsualOnes();
    if (document().isInGesture() ||
        !checked_.renew(document().evidenceRevision(), static_cast<int>(breakdowns.measured().size()), analysis().terms,
                        analysis().qualification.verdict())) {
        return;
    }
    job_.start([evidence = document().evidence(), whole = analysis(), all = breakdowns.measured()](
                   Progress& progress) { return firstHiddenBias(*evidence, whole, all, progress); },
               [this](const Finding& finding) {
                   breakdown_ = finding.breakdown;
                   group_ = finding.group;
                   text_->setText("✗ " + finding.text +
                                  (finding.others > 0 ? qs(" The model is also wrong in " +
                                                           format::counted(finding.others, "more group") + '.')
                                                      : ""));
                   card_->setVisible(!finding.text.isEmpty());
                   layout()->setContentsMargins(0, finding.text.isEmpty() ? 0 : 10, 0, 0);
               },
               [this](const QString& message) { Q_EMIT document().refused(message); });
}

} // namespace calibrant
