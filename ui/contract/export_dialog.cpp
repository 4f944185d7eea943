#include "contract/export_dialog.h"

#include "contract/key_form.h"
#include "contract/suggested_terms.h"
#include "contract/term_fields.h"
#include "document/own_trust.h"
#include "document/preferences.h"
#include "sidebar/costs_panel.h"
#include "sidebar/threshold_panel.h"
#include "signing/diff.h"
#include "views/failure_list.h"
#include "views/slice_status.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/prompts.h"
#include "widgets/summary_view.h"

#include <QCheckBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QStackedWidget>

namespace calibrant {
namespace {

struct StepText {
    const char* title;
    const char* lead;
};

constexpr std::array<StepText, 5> kSteps{{
    {"Step 1 of 4: what the contract covers",
     "A service must state these same names before it may decide. Check any that are filled in for you."},
    {"Step 2 of 4: who answers for it",
     "Name a team or a person for each part, and confirm what no check can measure."},
    {"Step 3 of 4: your key", "Your signature shows that you approved exactly these terms."},
    {"Step 4 of 4: read, then sign", "This is what you are about to sign. The contract holds no row of the cohort."},
    {"This cannot be signed yet", "A policy is signed only with declared costs, on evidence that its probabilities can "
                                  "be trusted. Mend these, then go on."},
}};

} // namespace

ExportDialog::ExportDialog(QWidget* parent, StudyDocument& document, const QString& latestVersion,
                           std::vector<ContractFile> known)
    : QDialog(parent), document_(document), known_(std::move(known)), title_(heading({}, 1.25)),
      lead_(paragraph({}, Tone::Muted)), pages_(new QStackedWidget), scope_(new TermFields), previous_(new ElidedLabel),
      owners_(new TermFields), keyForm_(new KeyForm), summary_(new SummaryView("What will be signed")),
      days_(textBox("Days it lasts", QString::number(kDefaultValidDays))), output_(textBox("Contract file")),
      ruleFaults_(paragraph()), ruleControls_(widgetOf(row({Grow{column({new CostsPanel(document), Stretch{}})},
                                                            Grow{column({new ThresholdPanel(document), Stretch{}})}},
                                                           40))),
      error_(paragraph({}, Tone::Bad)),
      reload_(button("Load it again",
                     [this] {
                         reject();
                         document_.change("load the cohort again", document_.study(), true);
                     })),
      back_(button("Back", [this] { back(); })), next_(button("Next", [this] { next(); }, ButtonKind::Primary)) {
    setWindowTitle("Export contract");
    title_->setObjectName("exportStep");
    error_->setObjectName("exportError");
    next_->setDefault(true);
    for (QWidget* page :
         {scopePage(), ownersPage(), widgetOf(column({keyForm_, Stretch{}})), reviewPage(), blockedPage()}) {
        pages_->addWidget(page);
    }
    setLayout(padded(column({title_, lead_, 4, Grow{pages_}, new ProgressStrip(job_), row({Grow{error_}, reload_}),
                             row({button("Cancel", [this] { reject(); }), Stretch{}, back_, next_})}),
                     20, 16));
    resize(860, 600);

    const Terms suggested = suggestedTerms(document.study(), preferences::lastSignedTerms());
    scope_->display(suggested);
    owners_->display(suggested);
    connect(&document, &StudyDocument::changed, this, &ExportDialog::refreshBlocked);
    connect(&document, &StudyDocument::refused, this, &ExportDialog::fail);
    connect(&document, &StudyDocument::destinationRequested, this, &ExportDialog::reject);
    connect(&job_, &Job::runningChanged, this, [this](bool running) {
        next_->setDisabled(running);
        back_->setDisabled(running);
    });
    if (!latestVersion.isEmpty()) {
        choosePrevious(latestVersion);
    }
    goTo(isBlocked() ? Step::Blocked : Step::Scope);
}

QWidget* ExportDialog::scopePage() {
    scope_->addScope();
    scope_->addHeading("Costs and actions");
    scope_->addCostTerms();
    const auto forget = [this] {
        options_.previous.reset();
        previous_->setText("None. This will be version 1.");
        restart_->hide();
    };
    restart_ = link("Start at version 1", forget);
    forget();
    QPushButton* choose = button("Choose…", [this] {
        chooseFile(this, "The contract that this one replaces", "Contracts (*.json)", preferences::lastFolder(),
                   [this](const QString& path) { choosePrevious(path); });
    });
    choose->setAccessibleName("Choose the earlier version");
    return scrolling(column({scope_, 6, row({heading("Replaces"), Grow{previous_}, restart_, choose}, 12), Stretch{}}));
}

QWidget* ExportDialog::ownersPage() {
    owners_->addOwners();
    QVBoxLayout* layout = column({owners_, 10, heading("I confirm that")}, 8);
    for (const TermField& attestation : kAttestations) {
        attestations_.push_back(new QCheckBox(qs(attestation.label)));
        attestations_.back()->setToolTip(asTooltip("Attestation: " + qs(attestation.key)));

        connect(attestations_.back(), &QCheckBox::clicked, this, [this] { fail({}); });
        layout->addWidget(attestations_.back());
    }
    layout->addStretch();
    return scrolling(layout);
}

QWidget* ExportDialog::reviewPage() {
    days_->setFixedWidth(56);
    connect(days_, &QLineEdit::textEdited, this, &ExportDialog::review);
    QPushButton* browse = button("Browse…", [this] {
        chooseNewFile(this, "Where to write the contract", output_->text(), Existing::CallerRefuses,
                      [this](const QString& path) { output_->setText(path); });
    });
    return widgetOf(column({Grow{card(column({summary_}))},
                            row({label("Days it lasts"), days_, 10, label("Contract file"), Grow{output_}, browse})},
                           8));
}

QWidget* ExportDialog::blockedPage() {
    ruleControls_->hide();
    return scrolling(column({ruleFaults_, ruleControls_, new SliceSearchStatus(document_),
                             new FailureList(document_, FailureList::Detail::Full), Stretch{}},
                            12));
}

bool ExportDialog::isBlocked() const {
    return !document_.analysis().qualification.qualified() || !document_.slices() ||
           !faultsOfRule(document_.analysis().terms).empty();
}

void ExportDialog::refreshBlocked() {
    if (step_ != Step::Blocked) {
        return;
    }
    const bool blocked = isBlocked();
    const std::string faults = join(faultsOfRule(document_.analysis().terms), "\n");
    ruleFaults_->setText(blocked ? qs(faults) : "✓ Nothing stands in the way now.");
    if (!faults.empty()) {
        ruleControls_->show();
    }
    ruleFaults_->setVisible(!blocked || !faults.empty());
    setTone(ruleFaults_, blocked ? Tone::Plain : Tone::Good);
    title_->setText(blocked ? kSteps.back().title : "The evidence qualifies");
    lead_->setVisible(blocked);
    next_->setEnabled(!blocked);
    // A remedy may have moved the window of dates.
    scope_->forgetTyping();
    scope_->display(suggestedTerms(document_.study(), preferences::lastSignedTerms()));
}

void ExportDialog::goTo(Step step) {
    step_ = step;
    const StepText& text = kSteps.at(static_cast<std::size_t>(step));
    title_->setText(text.title);
    lead_->setText(text.lead);
    lead_->show();
    pages_->setCurrentIndex(static_cast<int>(step));
    fail({});
    back_->setVisible(step != Step::Scope);
    back_->setText(step == Step::Blocked ? "Edit scope and dates" : "Back");
    next_->setText(step == Step::Review ? "Sign and write" : "Next");
    next_->setEnabled(true);
    // Signing takes a deliberate press, never an Enter left over from the step before.
    next_->setDefault(step != Step::Review);
    for (std::size_t i = 0; i < attestations_.size(); ++i) {
        // A remedy on the way here may have changed the rows, and so cleared them.
        attestations_[i]->setChecked(document_.terms().attest.contains(kAttestations.at(i).key));
        attestations_[i]->setVisible(needsAttestation(kAttestations.at(i), document_.analysis().qualification));
    }
    refreshBlocked();
    if (step == Step::Review) {
        output_->clear();
        review();
    }
    focusFirstIn(pages_->currentWidget());
}

void ExportDialog::fail(const QString& message) {
    error_->setText(message.isEmpty() ? message : "✗ " + message);
    reload_->hide();
}

bool ExportDialog::commit(bool mustBeComplete) {
    Terms terms = document_.terms();
    QString fault = (step_ == Step::Scope ? scope_ : owners_)->read(terms, mustBeComplete);
    for (std::size_t i = 0; step_ == Step::Owners && i < attestations_.size(); ++i) {
        const std::string key(kAttestations.at(i).key);
        terms.attest.erase(key);
        if (attestations_[i]->isChecked()) {
            terms.attest.insert(key);
        } else if (fault.isEmpty() && !attestations_[i]->isHidden()) {
            fault = "A contract needs each of these statements. If one is not true, this cohort cannot support it: "
                    "evaluate on another.";
        }
    }
    document_.edit("fill in the contract's terms", [&](Terms& edited) { edited = terms; });
    fail(mustBeComplete ? fault : QString());
    return fault.isEmpty();
}

void ExportDialog::next() {
    switch (step_) {
    case Step::Scope:
        if (commit(true)) {
            waiting_ = Step::Owners;
            goTo(isBlocked() ? Step::Blocked : Step::Owners);
        }
        break;
    case Step::Owners:
        if (commit(true)) {
            goTo(Step::Key);
        }
        break;
    case Step::Key:
        keyForm_->obtain(
            job_,
            [this](const PrivateKey& key) {
                key_ = key;
                goTo(Step::Review);
            },
            [this](const QString& message) { fail(message); });
        break;
    case Step::Review: sign(); break;
    case Step::Blocked: goTo(waiting_); break;
    }
}

void ExportDialog::back() {
    if (step_ == Step::Owners) {
        commit(false);
    }
    goTo(step_ == Step::Blocked ? Step::Scope : static_cast<Step>(static_cast<int>(step_) - 1));
}

void ExportDialog::reject() {
    const bool hasTyped =
        (step_ == Step::Scope && scope_->isTypedIn()) || (step_ == Step::Owners && owners_->isTypedIn());
    if (hasTyped) {
        commit(false);
    }
    QDialog::reject();
}

void ExportDialog::choosePrevious(const QString& path) {
    try {
        const EarlierContract found = loadSignedContract(path.toStdString(), own_trust::load());
        const UntrustedContract& earlier = found.file.claims;
        options_.previous = earlier;
        known_.push_back(found.file);
        previous_->setText(QString("Version %1, in ").arg(earlier.contract.version) + QFileInfo(path).fileName() +
                           (found.isConfirmed ? "" : ", signed by no one you trust"));
        Terms suggested = suggestedTerms(document_.study(), earlier.contract.terms);
        suggested.policyName = earlier.contract.terms.policyName;
        if (suggested.costs && needsNewCostVersion(earlier.contract.terms.costs, *suggested.costs)) {
            suggested.costs->version = toText(dayOf(now())) + "-v" + std::to_string(earlier.contract.version + 1);
        }
        restart_->show();
        scope_->display(suggested);
        owners_->display(suggested);
        fail({});
    } catch (const std::runtime_error& error) {
        fail(error.what());
    }
}

void ExportDialog::review() {
    draft_.reset();
    try {
        const QString days = days_->text().trimmed();
        options_.validDays = days.isEmpty() ? std::nullopt : std::optional<std::int64_t>(days.toInt());
        options_.slices = document_.slices();
        const Draft draft = draftContract(*document_.evidence(), document_.terms(), options_, now());
        std::vector<SummaryLine> lines = summarize(draft.contract);
        for (const SigningNotice& notice : draft.notices) {
            const bool canRetire = notice.kind == SigningNotice::Kind::EarlierStillServes;
            lines.insert(lines.begin() + 4,
                         {"Take note",
                          notice.text + (canRetire ? " Retire earlier versions does that, once this is signed." : "")});
        }
        const std::vector<SummaryLine> changes = changesFor(key_.value().publicKey(), draft.contract, known_);
        lines.insert(lines.begin() + 1, changes.begin(), changes.end());
        lines.push_back(
            {"Signed with", keyForm_->keyPath().toStdString() + (key_ ? ", " + key_->publicKey().fingerprint() : "")});
        summary_->display(std::move(lines));
        if (output_->text().isEmpty()) {
            const QString folder =
                document_.path().isEmpty() ? preferences::lastFolder() : QFileInfo(document_.path()).path();
            output_->setText(
                unusedPath(folder, qs(draft.contract.terms.policyName) + QString("-v%1").arg(draft.contract.version),
                           ".contract.json"));
        }
        draft_ = draft;
        fail({});
    } catch (const std::runtime_error& error) {
        summary_->display({});
        fail(error.what());
    }
    next_->setEnabled(draft_.has_value());
}

void ExportDialog::sign() {
    job_.start(
        [evidence = document_.evidence(), contract = draft_.value().contract](Progress& progress) {
            Contract sealed = withFiltersSealed(contract, *evidence, progress);
            requireUnchangedCohort(*evidence, progress);
            return sealed;
        },
        [this](const Contract& contract) {
            try {
                const QString path = QFileInfo(output_->text().trimmed()).absoluteFilePath();
                writeContract(contract, key_.value(), path.toStdString());
                preferences::rememberSigning(contract.terms);
                accept();
                Q_EMIT exported(path, keyForm_->keyPath(), key_->publicKey());
            } catch (const std::runtime_error& error) {
                fail(error.what());
            }
        },
        [this](const QString& message) {
            fail(message);
            reload_->show();
        });
}

} // namespace calibrant
