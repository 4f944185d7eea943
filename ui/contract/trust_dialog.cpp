#include "contract/trust_dialog.h"

#include "contract/key_form.h"
#include "document/own_trust.h"
#include "document/preferences.h"
#include "signing/export.h"
#include "widgets/controls.h"
#include "widgets/number_box.h"
#include "widgets/prompts.h"
#include "widgets/text_table.h"

#include <QFileInfo>

namespace calibrant {
namespace {

std::optional<std::pair<std::string, Trust::Role>> roleOf(const Trust& trust, const std::string& policy,
                                                          const std::string& signer) {
    if (const auto listed = trust.policies.find(policy); listed != trust.policies.end()) {
        for (const auto& role : listed->second.roles) {
            if (role.second.signers.contains(signer)) {
                return role;
            }
        }
    }
    return std::nullopt;
}

/// An empty `title` gives no role. A role with no one left goes, and so does a policy with no role left.
void setRole(Trust& trust, const std::string& policy, const std::string& signer, const std::string& title) {
    auto& roles = trust.policies[policy].roles;
    for (auto& role : roles) {
        role.second.signers.erase(signer);
    }
    if (!title.empty()) {
        roles[title].signers.insert(signer);
    }
    std::erase_if(roles, [](const auto& role) { return role.second.signers.empty(); });
    if (roles.empty()) {
        trust.policies.erase(policy);
    }
}

std::int64_t wholeFrom(double value) {
    if (!within(value, 1, 1e9) || value != std::trunc(value)) {
        throw InputError("This must be a whole number, at least 1.");
    }
    return static_cast<std::int64_t>(value);
}

void toggle(std::set<std::string>& set, const std::string& entry) {
    if (set.erase(entry) == 0) {
        set.insert(entry);
    }
}

} // namespace

TrustDialog::TrustDialog(QWidget* parent, std::string policy, std::string contractId, std::int64_t version)
    : QDialog(parent), policy_(std::move(policy)), contractId_(std::move(contractId)), version_(version),
      file_(new ElidedLabel(Tone::Muted)), signers_(new TextTable("Trusted signers")),
      role_(textBox("Role", "What they answer for, e.g. costs")), count_(new NumberBox("Signatures needed", 3)),
      revokeKey_(button({},
                        [this] {
                            edit([this](Trust& trust) {
                                toggle(trust.revokedKeys, trust.signers.at(selectedSigner()).fingerprint());
                            });
                        })),
      minVersion_(new NumberBox("Minimum version", 4)),
      revokeContract_(
          button({}, [this] { edit([this](Trust& trust) { toggle(trust.revokedContracts, contractId_); }); })),
      error_(paragraph({}, Tone::Bad)) {
    setWindowTitle("Keys and trust");
    error_->setObjectName("trustError");
    signers_->setProperty("framed", true);
    connect(signers_, &TextTable::rowPicked, this, &TrustDialog::refresh);
    connect(role_, &QLineEdit::editingFinished, this, &TrustDialog::assignRole);
    // Before the role is assigned, or Tab would pass it by and land on revoking the key.
    connect(role_, &QLineEdit::textEdited, this,
            [this](const QString& role) { count_->setEnabled(!role.trimmed().isEmpty()); });
    connect(count_, &NumberBox::entered, this, [this](double count) {
        edit([&](Trust& trust) {
            trust.policies.at(policy_).roles.at(roleOf(trust, policy_, selectedSigner()).value().first).count =
                wholeFrom(count);
        });
    });
    connect(minVersion_, &NumberBox::entered, this, [this](double version) {
        edit([&](Trust& trust) { trust.policies.at(policy_).minVersion = wholeFrom(version); });
    });
    for (NumberBox* box : {count_, minVersion_}) {
        connect(box, &NumberBox::refused, error_, &QLabel::setText);
    }
    selection_ =
        widgetOf(row({label("Role"), Grow{role_}, label("How many of that role must sign"), count_, revokeKey_}));
    setLayout(padded(
        column(
            {heading(policy_.empty() ? "Whose signatures count" : "Whose signatures count for " + qs(inQuotes(policy_)),
                     1.25),
             paragraph("Every role must sign before a contract is trusted, so a new role holds back earlier versions "
                       "too. Get each public key from its owner, and "
                       "compare its fingerprint with them. A service sees changes once it has the new trust file.",
                       Tone::Muted),
             row({button("Add a signer…", [this] { addSigner(); }), button("Make a key…", [this] { makeKey(); }),
                  Stretch{}}),
             Grow{signers_}, selection_,
             row({label("Retire versions before"), minVersion_, 12, revokeContract_, Stretch{}}), error_,
             row({Grow{file_}, link("Use another trust file…", [this] { chooseFile(); }), 12,
                  button("Close", [this] { accept(); })})},
            10),
        20, 16));
    resize(900, 480);
    edit({});
}

std::string TrustDialog::selectedSigner() const {
    const int row = signers_->currentIndex().row();
    return row >= 0 && row < std::ssize(trust_.signers) ? std::next(trust_.signers.begin(), row)->first : "";
}

void TrustDialog::edit(const std::function<void(Trust&)>& change) {
    error_->clear();
    try {
        if (change) {
            own_trust::edit(change);
        }
        trust_ = own_trust::load();
    } catch (const InputError& error) {
        error_->setText(QString("✗ ") + error.what());
    } catch (const std::exception&) {
        error_->setText("✗ Someone else has changed the trust file. Close this dialog, and open it again.");
    }
    refresh();
}

void TrustDialog::assignRole() {
    if (role_->isModified()) {
        role_->setModified(false);
        edit(
            [this](Trust& trust) { setRole(trust, policy_, selectedSigner(), role_->text().trimmed().toStdString()); });
    }
}

void TrustDialog::addSigner() {
    calibrant::chooseFile(this, "The signer's public key", "Public keys (*.pub *.pem)", preferences::lastFolder(),
                          [this](const QString& path) {
                              std::string name;
                              edit([&](Trust& trust) {
                                  name = trust.addSigner(QFileInfo(path).baseName().toStdString(),
                                                         loadPublicKey(path.toStdString()));
                              });
                              if (const auto added = trust_.signers.find(name); added != trust_.signers.end()) {
                                  signers_->selectRow(static_cast<int>(std::distance(trust_.signers.begin(), added)));
                                  role_->setFocus();
                              }
                          });
}

void TrustDialog::makeKey() {
    auto* dialog = new QDialog(this);
    dialog->setWindowTitle("Make a key");
    auto* form = new KeyForm(true);
    auto* job = new Job(dialog);
    QLabel* error = paragraph({}, Tone::Bad);
    const auto enrol = [=, this](const PrivateKey& key) {
        edit([&](Trust& trust) {
            trust.addSigner(QFileInfo(form->keyPath()).baseName().toStdString(), key.publicKey());
        });
        dialog->accept();
    };
    QPushButton* make = button(
        "Add this key",
        [=] { form->obtain(*job, enrol, [error](const QString& message) { error->setText(message); }); },
        ButtonKind::Primary);
    connect(job, &Job::runningChanged, make, &QWidget::setDisabled);
    dialog->setLayout(padded(
        column({form, error, Stretch{}, row({button("Cancel", [dialog] { dialog->reject(); }), Stretch{}, make})}), 20,
        16));
    dialog->resize(700, 300);
    focusFirstIn(form);
    present(dialog);
}

void TrustDialog::chooseFile() {
    calibrant::chooseFile(this, "Another trust file", "Trust files (*.json)", own_trust::path(),
                          [this](const QString& path) {
                              const QString before = own_trust::path();
                              own_trust::setPath(path);
                              edit({});
                              if (!error_->text().isEmpty()) {
                                  own_trust::setPath(before);
                                  refresh();
                              }
                          });
}

void TrustDialog::refresh() {
    TableRows rows;
    for (const auto& [name, key] : trust_.signers) {
        const auto role = roleOf(trust_, policy_, name);
        rows.push_back({name,
                        role ? Cell(role->first + " (" + std::to_string(role->second.count) + " of " +
                                    std::to_string(role->second.signers.size()) + ")")
                             : Cell("△ None, so it does not count", Tone::Warning),
                        trust_.revokedKeys.contains(key.fingerprint()) ? Cell("✗ Revoked", Tone::Bad) : Cell("In use"),
                        key.fingerprint()});
    }
    signers_->display({{"Signer", false}, {"Role", false}, {"Key", false}, {"Fingerprint", false, {}, true}},
                      std::move(rows));
    const std::string signer = selectedSigner();
    const auto role = roleOf(trust_, policy_, signer);
    selection_->setEnabled(!signer.empty());
    role_->setEnabled(!policy_.empty());
    role_->setText(role ? qs(role->first) : QString());
    count_->setEnabled(role.has_value());
    count_->display(role ? static_cast<double>(role->second.count) : kUndefined);
    revokeKey_->setText(!signer.empty() && trust_.revokedKeys.contains(trust_.signers.at(signer).fingerprint())
                            ? "Restore this key"
                            : "Revoke this key");
    minVersion_->setEnabled(trust_.policies.contains(policy_));
    minVersion_->display(trust_.policies.contains(policy_) ? static_cast<double>(trust_.policies.at(policy_).minVersion)
                                                           : kUndefined);
    revokeContract_->setVisible(!contractId_.empty());
    revokeContract_->setText(
        QString(trust_.revokedContracts.contains(contractId_) ? "Restore version %1" : "Revoke version %1")
            .arg(version_));
    file_->setText("Saved in " + own_trust::path());
}

} // namespace calibrant
