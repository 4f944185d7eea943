#include "document/own_trust.h"

#include "files/small_files.h"
#include "signing/contract_files.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace calibrant::own_trust {

QString path() {
    return QSettings()
        .value("trustPath", QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/trust.json")
        .toString();
}

void setPath(const QString& path) {
    QSettings().setValue("trustPath", path);
}

Trust load() {
    Trust trust = QFileInfo::exists(path()) ? loadTrust(path().toStdString()) : Trust{};
    if (trust.isOneKey) {
        throw InputError("This is a public key, not a trust file. Add it as a signer instead.");
    }
    return trust;
}

void edit(const std::function<void(Trust&)>& change) {
    Trust trust = load();
    change(trust);
    trust.check();
    QDir().mkpath(QFileInfo(path()).path());
    replaceFile(path().toStdString(), trust.text(), Content::Trust);
}

void enrol(const std::string& policy, const QString& keyPath, const PublicKey& key) {
    edit([&](Trust& trust) {
        const std::string name = trust.addSigner(QFileInfo(keyPath).baseName().toStdString(), key);
        trust.policies.try_emplace(policy, Trust::Policy{1, {{"threshold", {{name}, 1}}}});
    });
}

} // namespace calibrant::own_trust
