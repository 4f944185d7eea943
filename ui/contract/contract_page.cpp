#include "contract/contract_page.h"

#include "contract/approve_dialog.h"
#include "contract/changes_panel.h"
#include "contract/draft_terms_panel.h"
#include "contract/memo.h"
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
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &ContractPage::refresh);
    banner_ = card(row({verdict_, Grow{explanation_}, trustKey_, approve_, retire_}, 10));
    auto* parts =
        new SubTabs("Parts of the contract", {{"Terms", terms_}, {"Changes", changes_}, {"Try a score", tryScore_}},
                    widgetOf(row({memo_, kit_, button("Keys and trust…", [this] { manageTrust(); })})));
    setLayout(column({card(column({versions_})), banner_, Grow{parts}}, 8));

    connect(versions_, &TextTable::rowPicked, this, [this](std::size_t row) {
        const auto file = std::ranges::find(found_, listed_.at(row), &ContractFile::path);
        if (listed_[row] != path_) {
            path_ = listed_[row];
            text_ = file != found_.end() ? file->text : "";
            // Later, since the table is in the middle of changing its selection.
            QMetaObject::invokeMethod(this, &ContractPage::refresh, Qt::QueuedConnection);
        }
    });
    connect(&document, &StudyDocument::opened, this, [this] {
        path_.clear();
        findVersions();
    });
    connect(&document, &StudyDocument::changed, this, [this] {
        if (isVisible()) {
            refresh();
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
    path_ = path.toStdString();
    text_ = std::move(text);
    preferences::addRecentFile(path);
    refresh();
    findVersions();
}

void ContractPage::showEvent(QShowEvent* /*event*/) {
    refresh();
    findVersions();
}

void ContractPage::findVersions() {
    finding_.start([files = preferences::recentPaths()](Progress& progress) { return findContracts(files, progress); },
                   [this](std::vector<ContractFile> found) {
                       found_ = std::move(found);
                       isVisible() ? refresh() : Q_EMIT shownChanged();
                   },
                   [this](const QString& message) { explanation_->setText(message); });
}

const ContractFile* ContractPage::latestOf(const std::string& policy) const {
    const auto found =
        std::ranges::find(found_, policy, [](const ContractFile& file) { return file.claims.contract.terms.policy; });
    return found == found_.end() ? nullptr : &*found;
}

std::optional<ContractFile> ContractPage::shownFile() const {
    return !path_.empty() && shown_ ? std::optional(ContractFile{path_, text_, *shown_}) : std::nullopt;
}

const ContractFile* ContractPage::baseline() const {
    const std::optional<PublicKey> key = preferences::ownKey();
    if (const ContractFile* approved = shown_ && key ? lastApprovedBy(*key, shown_->contract, found_) : nullptr) {
        return approved;
    }
    const auto file = std::ranges::find(found_, shown_ ? shown_->contract.supersedes : "",
                                        [](const ContractFile& each) { return each.claims.id; });
    return file != found_.end() ? &*file : nullptr;
}

/// Someone may have approved it meanwhile.
void ContractPage::reread() {
    if (!watcher_.files().isEmpty()) {
        watcher_.removePaths(watcher_.files());
    }
    try {
        if (!path_.empty()) {
            std::string text = readSmallFile(path_);
            watcher_.addPath(path());
            Envelope::parse(text);
            text_ = std::move(text);
        }
    } catch (const InputError& error) {
        Q_EMIT document_.refused(QString("This is the contract as it was last read. ") + error.what());
    }
}

std::string ContractPage::policy() const {
    return path_.empty() ? document_.terms().policy : (shown_ ? shown_->contract.terms.policy : "");
}

void ContractPage::refresh() {
    reread();
    QString trustFault;
    shown_.reset();
    trust_ = {};
    try {
        trust_ = own_trust::load();
    } catch (const InputError& error) {
        trustFault = QString("Your trust file cannot be read, so nothing is trusted. ") + error.what();
    }
    terms_->setCurrentIndex(path_.empty() ? 0 : 1);
    path_.empty() ? showDraft() : showSigned();
    showVersions();
    if (!trustFault.isEmpty()) {
        explanation_->setText(trustFault);
    }
    Q_EMIT shownChanged();
}

void ContractPage::showVersions() {
    TableRows rows;
    listed_.clear();
    const auto add = [&](const std::string& path, const std::string& text, const Contract* contract) {
        const Standing standing = standingOf(verify(text, trust_, now()), contract, trust_);
        rows.push_back(
            {contract != nullptr ? "Version " + std::to_string(contract->version) : "Unknown",
             {standing.verdict, standing.tone},
             signersOf(Envelope::parse(text), trust_, contract != nullptr ? contract->terms.policy : "").join(", "),
             contract != nullptr ? toText(dayOf(contract->expires)) : "",
             fileNameOf(path)});
        listed_.push_back(path);
    };
    if (document_.isOpen()) {
        rows.push_back({"Draft", {"The open study", Tone::Muted}, "", "", ""});
        listed_.emplace_back();
    }
    if (!path_.empty() && std::ranges::count(found_, path_, &ContractFile::path) == 0) {
        add(path_, text_, shown_ ? &shown_->contract : nullptr);
    }
    for (const ContractFile& file : found_) {
        if (file.path == path_) {
            add(path_, text_, shown_ ? &shown_->contract : nullptr);
        } else if (file.claims.contract.terms.policy == policy() && rows.size() < 40) {
            add(file.path, file.text, &file.claims.contract);
        }
    }
    versions_->setFixedHeight(versions_->heightFor(std::clamp(static_cast<int>(rows.size()), 1, 3)) + 2);
    versions_->display(
        {{"Version", false}, {"State", false}, {"Signed by", false}, {"Ends", false}, {"File", false, {}, true}},
        std::move(rows));
    const auto current = std::ranges::find(listed_, path_);
    versions_->markRow(current == listed_.end() ? std::nullopt : std::optional<std::size_t>(current - listed_.begin()));
}

void ContractPage::showDraft() {
    banner_->hide();
    kit_->hide();
    memo_->setEnabled(document_.isOpen());
    const auto draft =
        document_.isOpen() ? std::optional(contractOf(*document_.evidence(), document_.analysis())) : std::nullopt;
    const ContractFile* latest = latestOf(policy());
    changes_->display(latest != nullptr ? std::optional(latest->claims.contract) : std::nullopt, draft);
    tryScore_->display(draft, "This is the draft. No service decides by it until it is signed.");
}

void ContractPage::showSigned() {
    const Verification verification = verify(text_, trust_, now());
    try {
        shown_ = UntrustedContract::parse(text_);
    } catch (const InputError&) {
        // The panel of terms says what is wrong with it.
        shown_.reset();
    }
    const Standing standing = standingOf(verification, shown_ ? &shown_->contract : nullptr, trust_);
    setTone(banner_, standing.tone);
    setTone(verdict_, standing.tone);
    verdict_->setText(standing.verdict);
    explanation_->setText(standing.explanation);
    banner_->show();
    trustKey_->setVisible(shown_ && !trust_.policies.contains(policy()));
    approve_->setEnabled(shown_ && !standing.isRetired);
    retire_->setVisible(shown_ && verification.valid() &&
                        trust_.policies.at(policy()).minVersion < shown_->contract.version);
    memo_->setEnabled(shown_.has_value());
    kit_->show();
    kit_->setEnabled(verification.valid());
    signed_->display(path_, text_, trust_);
    const auto contract = shown_ ? std::optional(shown_->contract) : std::nullopt;
    const ContractFile* before = baseline();
    changes_->display(before != nullptr ? std::optional(before->claims.contract) : std::nullopt, contract);
    tryScore_->display(contract, verification.valid()
                                     ? QString()
                                     : "A service would hold every case, because this contract does not verify.");
}

void ContractPage::approve() {
    const ContractFile file = shownFile().value();
    std::vector<SummaryLine> preface;
    if (verify(text_, trust_, now()).signers().empty()) {
        preface.push_back(
            {"Take note", "You have not confirmed who signed this, so its figures are only what the file claims."});
    }
    calibrant::approve(this, file, found_, preface, [this, file](const QString& keyPath, const PublicKey& key) {
        refresh();
        Q_EMIT approved(qs(file.path), keyPath, key);
    });
}

void ContractPage::retireEarlier() {
    try {
        own_trust::edit(
            [this](Trust& trust) { trust.policies[policy()].minVersion = shown_.value().contract.version; });
        refresh();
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
                       refresh();
                   } catch (const InputError& error) {
                       tell(this, "The key was not added", error.what());
                   }
               });
}

void ContractPage::manageTrust() {
    auto* dialog = new TrustDialog(this, policy(), shown_ ? shown_->id : "", shown_ ? shown_->contract.version : 0);
    connect(dialog, &QDialog::finished, this, &ContractPage::refresh);
    present(dialog);
}

void ContractPage::saveKit() {
    const QString name = qs(policy()) + QString("-v%1-kit").arg(shown_.value().contract.version);
    chooseNewFile(this, "Name the serving kit's new folder", unusedPath(QFileInfo(path()).path(), name, ""),
                  Existing::CallerRefuses, [this](const QString& folder) {
                      try {
                          writeServingKit(folder.toStdString(), text_, trust_, now());
                          Q_EMIT document_.finished("The serving kit is in " + folder +
                                                    ". Its README.txt has the exact command.");
                      } catch (const std::runtime_error& error) {
                          tell(this, "The kit was not saved", error.what());
                      }
                  });
}

} // namespace calibrant
