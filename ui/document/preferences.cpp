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

} // namespace

QStringList recentFiles() {
    return QSettings().value("recentFiles").toStringList();
}

std::vector<std::string> recentPaths() {
    std::vector<std::string> paths;
    std::ranges::transform(recentFiles(), std::back_inserter(paths), &QString::toStdString);
    return paths;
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
        return readTerms(JsonField(json, "terms"));
    } catch (const InputError&) {
        return {};
    }
}

QString lastKeyPath() {
    return QSettings().value("lastKeyPath").toString();
}

void rememberSigning(const Declarations& terms) {
    Terms remembered;
    remembered.policyName = terms.policyName;
    remembered.scope = {terms.scope.names, terms.scope.horizonDays, std::nullopt};
    remembered.owners = terms.owners;
    QSettings().setValue("lastSignedTerms", qs(termsJson(remembered).dump()));
}

std::optional<PublicKey> ownKey() {
    try {
        return PublicKey::fromPem(QSettings().value("lastPublicKey").toString().toStdString());
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void rememberKey(const QString& path, const PublicKey& key) {
    QSettings().setValue("lastKeyPath", path);
    QSettings().setValue("lastPublicKey", qs(key.pem()));
}

} // namespace calibrant::preferences
