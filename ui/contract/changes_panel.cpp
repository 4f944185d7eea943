#include "contract/changes_panel.h"

#include "policy/private_filters.h"
#include "signing/changed_cases.h"
#include "signing/contract_files.h"
#include "signing/diff.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/text_table.h"

namespace calibrant {
namespace {

Cell briefCell(const std::string& text) {
    Cell cell(text);
    if (cell.text.size() > 24) {
        cell.tip = std::exchange(cell.text, cell.text.left(23) + "…");
    }
    return cell;
}

} // namespace

ChangesPanel::ChangesPanel(StudyDocument& document)
    : document_(document), effect_(paragraph()), table_(new TextTable("Changes")) {
    effect_->setObjectName("effect");
    styleAsCard(this, column({effect_, new ProgressStrip(job_), Grow{table_}}));
}

void ChangesPanel::display(std::optional<Contract> before, std::optional<Contract> after) {
    before_ = std::move(before);
    after_ = std::move(after);
    if (isVisible()) {
        refresh();
    }
}

void ChangesPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void ChangesPanel::refresh() {
    job_.cancel();
    if (!before_ || !after_) {
        effect_->setText(
            before_ ? "Set the costs, to compare the draft with the last version."
            : after_ && !after_->supersedes.empty()
                ? "The version before is neither in this folder nor among the recent files. Open it to compare."
                : "This is a first version, so there is nothing to compare it with. ");
        table_->display({}, {});
        return;
    }
    TableRows rows;
    for (const Change& change : changesBetween(*before_, *after_)) {
        rows.push_back({capitalized(qs(kChangeKindNames(change.kind))),
                        change.owner,
                        describePath(change.path, after_->terms),
                        briefCell(describeValue(change.before)),
                        {qs(describeValue(change.after)), Tone::Plain, true}});
    }
    table_->display(
        {{"Kind", false},
         {"Who answers", false},
         {"Term", false},
         {QString("Version %1").arg(before_->version), false},
         {after_->supersedes.empty() ? "The draft" : QString("Version %1").arg(after_->version), false, {}, true}},
        std::move(rows));
    const QString lead = !after_->supersedes.empty() && before_->version + 1 < after_->version
                             ? QString("Since version %1, the last that you signed. ").arg(before_->version)
                             : "";
    if (!document_.isOpen()) {
        effect_->setText(lead + "Open the cohort or its study, to see how many cases change action.");
        return;
    }
    const bool isReadAlike = signedSettingsOf(*document_.evidence()->cohort) == withoutPrivateValues(after_->settings);
    const auto work = [isReadAlike, before = *before_, after = *after_,
                       cohort = document_.evidence()->source](Progress& progress) {
        return effectOf(before, after, isReadAlike ? cohort : readEvidenceOf(after, cohort->source.path, progress),
                        progress);
    };
    job_.start(
        work,
        [this, lead, name = fileNameOf(document_.study().cohort.path)](const Effect& effect) {
            effect_->setText(lead + qs("In " + name + ", " + describe(effect)));
        },
        [this](const QString& message) {
            effect_->setText("The cases that change action cannot be counted on the open cohort. " + message);
        });
}

} // namespace calibrant
