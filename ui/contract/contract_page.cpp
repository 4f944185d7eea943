#include "contract/contract_page.h"

#include "contract/approve_dialog.h"
#include "contract/changes_panel.h"
#include "contract/draft_terms_panel.h"
#include "contract/save_memo.h"
#include "contract/signed_contract_panel.h"
#include "contract/standing.h"
#include "contract/trust_dialog.h"
#include "contract/try_score_panel.h"
#include "document/own_trust.h"
#include "document/preferences.h"
#include "files/small_files.h"
#include "signing/diff.h"
#include "signing/versions.h"
#include "widgets/controls.h"
#include "widgets/prompts.h"
#include "widgets/sub_tabs.h"
#include "widgets/text_table.h"

#include <QFileInfo>
#include <QStackedWidget>

namespace calibrant {
ContractPage::ContractPage(StudyDocument& document)
    : document_(document), versions_(new TextTable("Versions")), verdict_(heading({})), explanation_(paragraph()),
      trustKey_(button("Trust a public key…", [this] { trustKey(); })),
      approve_(button("Approve…", [this] { approve(); })),
      retire_(button("Retire earlier versions", [this] { retireEarlier(); })),
      kit_(button("Save serving kit…", [this] { saveKit(); })),
      memo_(button("Save a decision memo…", [this] { saveMemo(this, document_, shownFile()); })),
      terms_(new QStackedWidget), signed_(new SignedContractPanel), changes_(new ChangesPanel(document)),
      tryScore_(new TryScorePanel) {
    verdict_->setObjectName("contractVerdict");
    trustKey_->setToolTip(
        asTooltip("Get the .pub file from the signer, by a way that you trust. A contract cannot vouch for itself."));
    kit_->setToolTip(asTooltip(
        "A folder with the contract, a trust file, a scope file and the exact command, for whoever runs the service."));
    terms_->addWidget(lazilyOn<DraftTermsPanel>(document));
    terms_->addWidget(signed_);
    retire_->setToolTip(asTooltip(
        "Sets min_version in your trust file. A service refuses them once it has that file, as in a new serving kit."));
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &ContractPage::check);
    banner_ = card(row({verdict_, Grow{explanation_}, trustKey_, approve_, retire_}, 10));
    parts_ =
        new SubTabs("Parts of the contract", {{"Terms", terms_}, {"Changes", changes_}, {"Try a score", tryScore_}},
                    widgetOf(row({memo_, kit_, button("Keys and trust…", [this] { manageTrust(); })})));
    setLayout(column({card(column({versions_})), banner_, Grow{parts_}}, 8));

    connect(versions_, &TextTable::rowPicked, this, [this](std::size_t row) {
        const std::size_t drafts = document_.isOpen() ? 1 : 0;
        const CheckedContract picked = row < drafts ? CheckedContract{} : checked_.versions.at(row - drafts);
        if (picked.path != path_) {
            // Later, since the table is in the middle of changing its selection.
            QMetaObject::invokeMethod(
                this, [this, picked] { showFile(picked.path, picked.text); }, Qt::QueuedConnection);
        }
    });
    connect(&document, &StudyDocument::opened, this, [this] { showFile({}, {}); });
    connect(&document, &StudyDocument::changed, this, [this] {
        if (isVisible()) {
            refresh();
            if (draftPolicy_ != document_.terms().policyName) {
                check();
            }
        }
    });
}

void ContractPage::open(const QString& path) {
    std::string text = readSmallFile(path.toStdString());
    try {
        Envelope::parse(text);
    } catch (const InputError& error) {
        throw inFile(path.toStdString(), InputError(std::string("This is not a signed contract. ") + error.what()));
    }
    preferences::addRecentFile(path);
    showFile(path.toStdString(), std::move(text));
}

void ContractPage::showFile(std::string path, std::string text) {
    path_ = std::move(path);
    text_ = std::move(text);
    checked_.shown.reset();
    if (isVisible()) {
        refresh();
    }
    check();
}

void ContractPage::showEvent(QShowEvent* /*event*/) {
    refresh();
    check();
}

void ContractPage::check() {
    draftPolicy_ = document_.terms().policyName;
    // A file that is replaced is no longer watched.
    if (!watcher_.files().isEmpty()) {
        watcher_.removePaths(watcher_.files());
    }
    if (!path_.empty()) {
        watcher_.addPath(path());
    }
    checking_.start([path = path_, text = text_,
                     policy = draftPolicy_](Progress& progress) { return checkVersions(path, text, policy, progress); },
                    [this](CheckedVersions checked) {
                        checked_ = std::move(checked);
                        text_ = checked_.shown ? checked_.shown->text : "";
                        if (!checked_.readFault.isEmpty()) {
                            Q_EMIT document_.refused(checked_.readFault);
                        }
                        isVisible() ? refresh() : Q_EMIT shownChanged();
                    },
                    [this](const QString& message) { explanation_->setText(message); });
}

const ContractFile* ContractPage::latestOf(const std::string& policy) const {
    const auto found = std::ranges::find(
        known(), policy, [](const ContractFile& file) { return file.claims.contract.terms.policyName; });
    return found == known().end() ? nullptr : &*found;
}

const UntrustedContract* ContractPage::claims() const {
    return checked_.shown && checked_.shown->claims ? &*checked_.shown->claims : nullptr;
}

std::optional<ContractFile> ContractPage::shownFile() const {
    return claims() != nullptr ? std::optional(ContractFile{path_, text_, *claims()}) : std::nullopt;
}

std::string ContractPage::policy() const {
    return path_.empty() ? document_.terms().policyName : (checked_.shown ? checked_.shown->policyName() : "");
}

void ContractPage::refresh() {
    const bool isUnread = !path_.empty() && !checked_.shown;
    parts_->setEnabled(!isUnread);
    banner_->setEnabled(!isUnread);
    if (isUnread) {
        // What is still on show is of another file.
        setTone(banner_, Tone::Plain);
        verdict_->setText("Checking…");
        explanation_->clear();
        banner_->show();
        return;
    }
    terms_->setCurrentIndex(checked_.shown ? 1 : 0);
    checked_.shown ? showSigned(*checked_.shown) : showDraft();
    showVersions();
    if (!checked_.trustFault.isEmpty()) {
        explanation_->setText(checked_.trustFault);
    }
    Q_EMIT shownChanged();
}

void ContractPage::showVersions() {
    TableRows rows;
    std::optional<std::size_t> current;
    if (document_.isOpen()) {
        rows.push_back({"Draft", {"The open study", Tone::Muted}, "", "", ""});
        current = 0;
    }
    for (const CheckedContract& version : checked_.versions) {
        const auto& file = version.claims;
        current = version.path == path_ ? rows.size() : current;
        rows.push_back({file ? "Version " + std::to_string(file->contract.version) : "Unknown",
                        {version.standing.verdict(), version.standing.tone},
                        version.signers.join(", "),
                        file ? toText(dayOf(file->contract.expires)) : "",
                        fileNameOf(version.path)});
    }
    versions_->setFixedHeight(versions_->heightFor(std::clamp(static_cast<int>(rows.size()), 1, 3)) + 2);
    versions_->display(
        {{"Version", false}, {"State", false}, {"Signed by", false}, {"Ends", false}, {"File", false, {}, true}},
        std::move(rows));
    versions_->markRow(current);
}

void ContractPage::showDraft() {
    banner_->hide();
    kit_->hide();
    memo_->setEnabled(document_.isOpen());
    const auto draft = document_.isOpen() ? contractOf(*document_.evidence(), document_.analysis()) : std::nullopt;
    const ContractFile* latest = latestOf(policy());
    changes_->display(latest != nullptr ? std::optional(latest->claims.contract) : std::nullopt, draft);
    tryScore_->display(draft, "This is the draft. No service decides by it until it is signed.");
}

void ContractPage::showSigned(const CheckedContract& shown) {
    const Standing& standing = shown.standing;
    const auto contract = shown.claims ? std::optional(shown.claims->contract) : std::nullopt;
    const auto& policies = checked_.trust.policies;
    setTone(banner_, standing.tone);
    setTone(verdict_, standing.tone);
    verdict_->setText(standing.verdict());
    explanation_->setText(standing.explanation);
    banner_->show();
    trustKey_->setVisible(contract && !policies.contains(policy()));
    approve_->setEnabled(contract && !standing.isRetired);
    retire_->setVisible(contract && shown.isValid && policies.at(policy()).minVersion < contract->version);
    memo_->setEnabled(contract.has_value());
    kit_->show();
    kit_->setEnabled(shown.isValid);
    signed_->display(shown);
    changes_->display(checked_.baseline, contract);
    tryScore_->display(contract, shown.isValid
                                     ? QString()
                                     : "A service would hold every case, because this contract does not verify.");
}

void ContractPage::approve() {
    const ContractFile file = shownFile().value();
    std::vector<SummaryLine> preface;
    if (!checked_.shown.value().hasTrustedSigner) {
        preface.push_back(
            {"Take note", "You have not confirmed who signed this, so its figures are only what the file claims."});
    }
    calibrant::approve(this, file, known(), preface, [this, file](const QString& keyPath, const PublicKey& key) {
        check();
        Q_EMIT approved(qs(file.path), keyPath, key);
    });
}

void ContractPage::retireEarlier() {
    try {
        own_trust::edit([this](Trust& trust) { trust.policies[policy()].minVersion = claims()->contract.version; });
        check();
        Q_EMIT document_.finished("Your trust file now refuses the earlier versions. A service does too once it has "
                                  "that file, which a new serving kit holds.");
    } catch (const InputError& error) {
        tell(this, "The earlier versions were not retired", error.what());
    }
}

void ContractPage::trustKey() {
    chooseFile(this, "The signer's public key", "Public keys (*.pub *.pem)", QFileInfo(path()).path(),
               [this](const QString& keyPath) {
                   try {
                       const PublicKey key = loadPublicKey(keyPath.toStdString());
                       if (!Envelope::parse(text_).isSignedBy(key)) {
                           throw InputError("It did not sign this contract as it stands: another key did, or the "
                                            "contract was changed afterwards.");
                       }
                       own_trust::enrol(policy(), keyPath, key);
                       check();
                   } catch (const InputError& error) {
                       tell(this, "The key was not added", error.what());
                   }
               });
}

void ContractPage::manageTrust() {
    const UntrustedContract* shown = claims();
    auto* dialog = new TrustDialog(this, policy(), shown != nullptr ? shown->id : "",
                                   shown != nullptr ? shown->contract.version : 0);
    connect(dialog, &QDialog::finished, this, &ContractPage::check);
    present(dialog);
}

void ContractPage::saveKit() {
    const QString name = qs(policy()) + QString("-v%1-kit").arg(claims()->contract.version);
    chooseNewFile(this, "Name the serving kit's new folder", unusedPath(QFileInfo(path()).path(), name, ""),
                  Existing::CallerRefuses, [this, text = text_, trust = checked_.trust](const QString& folder) {
                      document_.newJob().start(
                          [=](Progress& /*progress*/) {
                              writeServingKit(folder.toStdString(), text, trust, now());
                              return folder;
                          },
                          [this](const QString& made) {
                              Q_EMIT document_.finished("The serving kit is in " + made +
                                                        ". Its README.txt has the exact command.");
                          },
                          [this](const QString& message) { tell(this, "The kit was not saved", message); });
                  });
}

} // namespace calibrant
