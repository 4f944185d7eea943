#include "contract/key_form.h"

#include "document/preferences.h"
#include "files/small_files.h"
#include "signing/export.h"
#include "widgets/controls.h"
#include "widgets/prompts.h"

#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QRadioButton>
#include <QStandardPaths>

namespace calibrant {
namespace {

/// Apart from studies and contracts, whose folders get shared.
QString keyFolder() {
    QString folder = QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/keys";
    QDir().mkpath(folder);
    return folder;
}

Secret takeSecret(QLineEdit* box) {
    QByteArray bytes = box->text().toUtf8();
    Secret secret(bytes.toStdString());
    bytes.fill('\0');
    box->setText(QString(box->text().size(), ' '));
    box->setText({});
    return secret;
}

} // namespace

KeyForm::KeyForm(bool preferNew)
    : existing_(new QRadioButton("Use a key that I have")), fresh_(new QRadioButton("Make a new key")),
      nameCaption_(label("Your name")), name_(textBox("Your name", "Others will see your signature under it")),
      path_(textBox("Key file", "e.g. owner.key")), passphrase_(textBox("Passphrase")),
      againCaption_(label("Passphrase again")), again_(textBox("Passphrase again")),
      advice_(paragraph({}, Tone::Muted)) {
    passphrase_->setEchoMode(QLineEdit::Password);
    again_->setEchoMode(QLineEdit::Password);
    giveFocusFirst(name_);
    giveFocusFirst(passphrase_);
    auto* form = new QFormLayout;
    form->addRow(nameCaption_, name_);
    form->addRow(label("Key file"), row({Grow{path_}, button("Browse…", [this] { browse(); })}));
    form->addRow(label("Passphrase"), passphrase_);
    form->addRow(againCaption_, again_);
    setLayout(column({row({existing_, fresh_, Stretch{}}, 20), form, advice_}, 8));
    (!preferNew && QFileInfo::exists(preferences::lastKeyPath()) ? existing_ : fresh_)->setChecked(true);
    connect(fresh_, &QRadioButton::toggled, this, &KeyForm::refresh);
    connect(name_, &QLineEdit::textChanged, this, &KeyForm::refresh);
    refresh();
}

QString KeyForm::keyPath() const {
    const QString path = path_->text().trimmed();
    return QFileInfo(fresh_->isChecked() && !path.endsWith(".key") ? path + ".key" : path).absoluteFilePath();
}

void KeyForm::refresh() {
    const bool isNew = fresh_->isChecked();
    // A signer is known by the name of their key's file.
    const QString name = name_->text().trimmed().remove('.');
    path_->setText(isNew ? (name.isEmpty() ? QString() : unusedPath(keyFolder(), name, ".key"))
                         : preferences::lastKeyPath());
    path_->setPlaceholderText(isNew ? "Follows from your name" : "e.g. owner.key");
    nameCaption_->setVisible(isNew);
    name_->setVisible(isNew);
    againCaption_->setVisible(isNew);
    again_->setVisible(isNew);
    advice_->setText(isNew ? "The key stays on this computer, locked by the passphrase, which cannot be recovered. "
                             "Beside it goes a .pub file: give that one to whoever checks your contracts."
                           : "Choose the .key file. Leave the passphrase empty if the key has none.");
}

void KeyForm::browse() {
    const auto use = [this](const QString& path) { path_->setText(path); };
    if (fresh_->isChecked()) {
        chooseNewFile(this, "Where to keep the new key", path_->text().isEmpty() ? keyFolder() + "/my.key" : keyPath(),
                      Existing::CallerRefuses, use);
    } else {
        chooseFile(this, "Choose your key", "Private keys (*.key *.pem)",
                   path_->text().isEmpty() ? keyFolder() : keyPath(), use);
    }
}

void KeyForm::obtain(Job& job, const std::function<void(const PrivateKey&)>& onReady, const Job::Failed& failed) {
    const bool isNew = fresh_->isChecked();
    if (path_->text().trimmed().isEmpty()) {
        failed(isNew ? "Give your name, which the key's file will have too." : "Choose the key's file.");
        return;
    }
    if (isNew && (passphrase_->text().isEmpty() || passphrase_->text() != again_->text())) {
        failed(passphrase_->text().isEmpty()
                   ? "Choose a passphrase, so that a copy of the key is of no use to anyone else."
                   : "The two passphrases differ. Type them again.");
        passphrase_->setFocus();
        return;
    }
    const QString path = keyPath();
    takeSecret(again_);
    job.start(
        [isNew, path, passphrase = takeSecret(passphrase_)](Progress& progress) {
            progress.report(isNew ? "Making the key" : "Unlocking the key", 0);
            if (!isNew) {
                return PrivateKey::fromPem(readSecretFile(path.toStdString()).view(), passphrase);
            }
            QDir().mkpath(QFileInfo(path).path());
            return writeNewKey(path.chopped(4).toStdString(), passphrase);
        },
        [this, path, onReady](const PrivateKey& key) {
            preferences::rememberKey(path, key.publicKey());

            existing_->setChecked(true);
            onReady(key);
        },
        failed);
}

} // namespace calibrant
