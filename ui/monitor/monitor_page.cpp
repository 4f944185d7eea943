#include "monitor/monitor_page.h"

#include "base/error.h"
#include "document/own_trust.h"
#include "document/preferences.h"
#include "files/small_files.h"
#include "monitor/live_example.h"
#include "monitor/live_panel.h"
#include "monitor/next_study.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/prompts.h"

#include <QFileInfo>
#include <QStackedWidget>

namespace calibrant {
namespace {

constexpr const char* kJsonFilter = "Contracts and studies (*.json)";

struct Loaded {
    std::shared_ptr<const LiveLog> log;
    Monitoring result;
    std::optional<Shadow> shadow;
    QString candidateFault;
};

} // namespace

MonitorPage::MonitorPage(std::function<QString()> usualContract)
    : usualContract_(std::move(usualContract)),
      names_{new ElidedLabel(Tone::Muted), new ElidedLabel(Tone::Muted), new ElidedLabel(Tone::Muted)},
      reload_(button("Read again", [this] { load(); })),

      message_(paragraph()),
      panel_(new LivePanel(
          widgetOf(row({candidateButton(), button("Start the next version…", [this] { startNextVersion(); })})))),
      body_(new QStackedWidget) {
    message_->setObjectName("monitorMessage");
    QPushButton* contract = button("Contract…", [this] {
        choose("The contract that is live", kJsonFilter, [this](std::string path) {
            inputs_ = {std::move(path), inputs_.trust ? LiveFiles() : inputs_.files, {}, {}};
        });
    });
    QPushButton* decisions = button("Decision log…", [this] {
        choose("The records that the service wrote", kTableFilter,
               [this](std::string path) { inputs_.files.decisions.path = std::move(path); });
    });
    QPushButton* outcomes = button("Outcomes…", [this] {
        choose("A table of ids and outcomes", kTableFilter,
               [this](std::string path) { inputs_.files.outcomes.path = std::move(path); });
    });
    body_->addWidget(card(column({heading("How is a live policy doing?"), message_,
                                  row({button("Show an example", [this] { openExample(); }), Stretch{}}), Stretch{}},
                                 10)));
    body_->addWidget(panel_);
    setLayout(
        column({card(row({contract, Grow{names_[0]}, decisions, Grow{names_[1]}, outcomes, Grow{names_[2]}, reload_})),
                new ProgressStrip(job_), Grow{body_}},
               8));
    load();
}

QPushButton* MonitorPage::candidateButton() {
    QPushButton* made = button("Try a candidate…", [this] {
        choose("A contract or a study to replay on the logged scores", kJsonFilter,
               [this](std::string path) { inputs_.candidate = std::move(path); });
    });
    made->setToolTip(
        asTooltip("Shadow evaluation: what another contract or study would have done with the same cases."));
    return made;
}

void MonitorPage::showEvent(QShowEvent* /*event*/) {
    if (const QString path = usualContract_(); inputs_.contract.empty() && !path.isEmpty()) {
        inputs_.contract = path.toStdString();
        load();
    }
}

void MonitorPage::openExample() {
    job_.start(
        writeLiveExample,
        [this](const LiveExample& example) {
            inputs_ = {example.contract, example.files, {}, example.trust};
            load();
        },
        [this](const QString& fault) { showMessage(fault); });
}

void MonitorPage::choose(const QString& title, const QString& filter, const std::function<void(std::string)>& take) {
    const QString start =
        inputs_.contract.empty() || inputs_.trust ? preferences::lastFolder() : QFileInfo(qs(inputs_.contract)).path();
    chooseFile(this, title, filter, start, [this, take](const QString& path) {
        take(path.toStdString());
        load();
    });
}

void MonitorPage::showMessage(const QString& message) {
    log_.reset();
    message_->setText(message);
    body_->setCurrentIndex(0);
}

void MonitorPage::load() {
    const std::array paths{inputs_.contract, inputs_.files.decisions.path, inputs_.files.outcomes.path};
    for (std::size_t i = 0; i < paths.size(); ++i) {
        names_.at(i)->setText(paths.at(i).empty() ? "None chosen" : QFileInfo(qs(paths.at(i))).fileName());
    }
    reload_->setEnabled(!paths[0].empty() && !paths[1].empty());
    if (!reload_->isEnabled()) {
        job_.cancel();
        showMessage("Choose the contract, and the log of decisions that the service wrote under it. That shows "
                    "volumes, holds and the drift of the scores. For calibration and cost, "
                    "add the outcomes: a table with each case's id and what happened, in the columns of the signed "
                    "cohort or in id and label. A "
                    "further column, action, may say where people overrode the policy.");
        return;
    }
    // What is on show is of other files, or of these as they were.
    showMessage("The files have not been read yet. If you cancel, Read again starts over.");
    job_.start(
        [inputs = inputs_](Progress& progress) {
            const Instant at = now();
            const Verification verification =
                verify(readSmallFile(inputs.contract), inputs.trust ? *inputs.trust : own_trust::load(), at);
            if (verification.rejection() == Reason::Untrusted) {
                throw Refusal(
                    "Only a trusted contract can be monitored. Open it, and trust its signers on the Contract page. " +
                    verification.message());
            }
            Loaded loaded{std::make_shared<LiveLog>(readLiveLog(verification, inputs.files, progress)), {}, {}, {}};
            loaded.result = monitor(*loaded.log, at, progress);
            try {
                if (!inputs.candidate.empty()) {
                    loaded.shadow = replay(*loaded.log, loadCandidate(inputs.candidate, progress), at, progress);
                }
            } catch (const InputError& error) {
                loaded.candidateFault = error.what();
            }
            return loaded;
        },
        [this](const Loaded& loaded) {
            log_ = loaded.log;
            panel_->display(*log_, loaded.result, loaded.shadow);
            body_->setCurrentWidget(panel_);
            if (!loaded.candidateFault.isEmpty()) {
                inputs_.candidate.clear();
                tell(this, "The candidate could not be tried", loaded.candidateFault);
            }
        },
        [this](const QString& fault) { showMessage(fault); });
}

void MonitorPage::startNextVersion() {
    const QString stem = qs(log_->contract.terms.policyName) + QString("-v%1").arg(log_->contract.version + 1);
    const QString folder = inputs_.trust ? preferences::lastFolder() : QFileInfo(qs(inputs_.contract)).path();
    chooseNewFile(
        this, "Name the next version's study", unusedPath(folder, stem, ".study.json"), Existing::CallerRefuses,
        [this, log = log_](const QString& path) {
            job_.start(
                [log, path](Progress& progress) { return writeNextStudy(*log, now(), path.toStdString(), progress); },
                [this, path](const std::string& /*cohort*/) { Q_EMIT studyWritten(path); },
                [this](const QString& fault) { tell(this, "No study was written", fault); });
        });
}

} // namespace calibrant
