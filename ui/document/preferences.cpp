#include "document/preferences.h"

#include "document/qt_text.h"
#include "policy/terms_json.h"

#include <QDir>
#include <QFileInfo>
#include <QSettings>
#include <nlohmann/json.hpp>

namespace calibrant::preferences {
namespace {

constexpr qsizetype kRecentFiles = 8;

void setTrusted(const PublicKey& key, const std::optional<QString>& name) {
    QVariantMap names = QSettings().value("trustedKeys").toMap();
    names.remove(qs(key.pem()));
    if (name) {
        names.insert(qs(key.pem()), *name);
    }
    QSettings().setValue("trustedKeys", names);
}

} // namespace

QStringList recentFiles() {
    return QSettings().value("recentFiles").toStringList();
}

void addRecentFile(const QString& path) {
    QStringList files = recentFiles();
    files.prepend(QFileInfo(path).absoluteFilePath());
    files.removeDuplicates();
    QSettings().setValue("recentFiles", files.mid(0, kRecentFiles));
}

QString lastFolder() {
    const QStringList files = recentFiles();
    return files.isEmpty() ? QDir::currentPath() : QFileInfo(files.first()).path();
}

Appearance appearance() {
    return static_cast<Appearance>(std::clamp(QSettings().value("appearance").toInt(), 0, 2));
}

void setAppearance(Appearance appearance) {
    QSettings().setValue("appearance", static_cast<int>(appearance));
}

Terms lastSignedTerms() {
    try {
        const Json json = parseJson(QSettings().value("lastSignedTerms", "{}").toString().toStdString());
        return readTerms(JsonField(json, "terms"), TermsForm::Study);
    } catch (const InputError&) {
        return {};
    }
}

QString lastKeyPath() {
    return QSettings().value("lastKeyPath").toString();
}

void rememberSigning(const Terms& terms) {
    Terms remembered;
    remembered.policy = terms.policy;
    remembered.scope = {terms.scope.names, terms.scope.horizonDays, std::nullopt};
    remembered.owners = terms.owners;
    QSettings().setValue("lastSignedTerms", qs(termsJson(remembered, TermsForm::Study).dump()));
}

void rememberKey(const QString& path) {
    QSettings().setValue("lastKeyPath", path);
}

std::vector<TrustedKey> trustedKeys() {
    const QVariantMap names = QSettings().value("trustedKeys").toMap();
    std::vector<TrustedKey> keys;
    for (auto entry = names.begin(); entry != names.end(); ++entry) {
        try {
            keys.push_back({entry.value().toString(), PublicKey::fromPem(entry.key().toStdString())});
        } catch (const InputError& error) {
            qWarning("A remembered key is damaged, and is not trusted: %s", error.what());
        }
    }
    return keys;
}

void trustKey(const QString& name, const PublicKey& key) {
    setTrusted(key, name);
}

void distrustKey(const PublicKey& key) {
    setTrusted(key, std::nullopt);
}

} // namespace calibrant::preferences
