#include "pages/contract_page.h"

#include "dialogs/approve_dialog.h"
#include "dialogs/trust_dialog.h"
#include "document/own_trust.h"
#include "document/preferences.h"
#include "panels/changes_panel.h"
#include "panels/draft_terms_panel.h"
#include "panels/prompts.h"
#include "panels/signed_contract_panel.h"
#include "panels/sub_tabs.h"
#include "panels/text_table.h"
#include "panels/try_score_panel.h"
#include "panels/widgets.h"
#include "study/files.h"

#include <QFileInfo>
#include <QStackedLayout>

namespace calibrant {
namespace {

QString verdictOf(const Verification& verification) {
    constexpr std::array verdicts{"✗ Not trusted",   "✗ Revoked",       "✗ Not valid",        "✗ Superseded",
                                  "✗ Not qualified", "✗ Not valid yet", "✗ Evidence too old", "✗ Expired"};
    const auto reason = verification.rejection();
    return reason ? verdicts.at(static_cast<std::size_t>(*reason)) : "✓ Trusted and valid";
}

} // namespace

ContractPage::ContractPage(StudyDocument& document)
    : document_(document), versions_(new TextTable("Versions")), verdict_(heading({})), explanation_(paragraph()),
      trustKey_(button("Trust a public key…", [this] { trustKey(); })),
      approve_(
          button("Approve…", [this] { calibrant::approve(this, path_, shown_.value(), [this] { open(path()); }); })),
      kit_(button("Save serving kit…", [this] { saveKit(); })), terms_(new QStackedLayout),
      signed_(new SignedContractPanel), changes_(new ChangesPanel(document)), tryScore_(new TryScorePanel) {
    verdict_->setObjectName("contractVerdict");
    trustKey_->setToolTip(
        asTooltip("Get the .pub file from the signer, by a way that you trust. A contract cannot vouch for itself."));
    kit_->setToolTip(asTooltip(
        "A folder with the contract, a trust file, a scope file and the exact command, for whoever runs the service."));
    terms_->addWidget(new DraftTermsPanel(document));
    terms_->addWidget(signed_);
    banner_ = card(row({verdict_, Grow{explanation_}, trustKey_, approve_, kit_}, 10));
    auto* parts = new SubTabs("Parts of the contract",
                              {{"Terms", widgetOf(terms_)}, {"Changes", changes_}, {"Try a score", tryScore_}},
                              button("Keys and trust…", [this] { manageTrust(); }));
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
                       if (isVisible()) {
                           refresh();
                       }
                   },
                   [this](const QString& message) { explanation_->setText(message); });
}

QString ContractPage::latestOf(const std::string& policy) const {
    const auto found =
        std::ranges::find(found_, policy, [](const ContractFile& file) { return file.claims.contract.terms.policy; });
    return found == found_.end() ? QString() : qs(found->path);
}

std::string ContractPage::policy() const {
    return path_.empty() ? document_.terms().policy : (shown_ ? shown_->contract.terms.policy : "");
}

void ContractPage::refresh() {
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
        const Verification verification = verify(text, trust_, now());
        rows.push_back({contract != nullptr ? "Version " + std::to_string(contract->version) : "Unknown",
                        {verdictOf(verification), verification.valid() ? Tone::Good : Tone::Bad},
                        signersOf(Envelope::parse(text), trust_).join(", "),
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

void ContractPage::showVerdict(Tone tone, const QString& verdict, const QString& explanation) {
    setTone(banner_, tone);
    setTone(verdict_, tone);
    verdict_->setText(verdict);
    explanation_->setText(explanation);
}

void ContractPage::showDraft() {
    banner_->hide();
    const auto draft =
        document_.isOpen() ? std::optional(contractOf(*document_.evidence(), document_.analysis())) : std::nullopt;
    const auto latest = std::ranges::find(found_, latestOf(policy()).toStdString(), &ContractFile::path);
    changes_->display(latest != found_.end() ? std::optional(latest->claims.contract) : std::nullopt, draft);
    tryScore_->display(draft, "This is the draft. No service decides by it until it is signed.");
}

void ContractPage::showSigned() {
    const Verification verification = verify(text_, trust_, now());
    std::optional<Contract> previous;
    try {
        shown_ = UntrustedContract::parse(text_);
        const auto file = std::ranges::find(found_, shown_->contract.supersedes,
                                            [](const ContractFile& each) { return each.claims.id; });
        previous = file != found_.end() ? std::optional(file->claims.contract) : std::nullopt;
    } catch (const InputError&) {
        // The panel of terms says what is wrong with it.
        shown_.reset();
    }
    const bool isStranger = verification.signers().empty();
    banner_->show();
    showVerdict(verification.valid() ? Tone::Good : Tone::Bad, verdictOf(verification),
                verification.valid()
                    ? "Every role has signed exactly these terms, and they are in force."
                    : qs(verification.message()) + (isStranger ? " What follows is only what the file claims." : ""));
    trustKey_->setVisible(shown_ && !trust_.policies.contains(policy()));
    approve_->setEnabled(shown_.has_value());
    kit_->setEnabled(verification.valid());
    signed_->display(path_, text_, trust_);
    const auto contract = shown_ ? std::optional(shown_->contract) : std::nullopt;
    changes_->display(previous, contract);
    tryScore_->display(contract, verification.valid()
                                     ? QString()
                                     : "A service would hold every case, because this contract does not verify.");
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
    auto* dialog = new TrustDialog(this, policy(), shown_ ? shown_->id : "");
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
