#pragma once

#include "contract/keys.h"
#include "policy/terms.h"

#include <QStringList>

/// What is remembered between runs. No private key, passphrase or row is ever among it.
namespace calibrant::preferences {

QStringList recentFiles();
void addRecentFile(const QString& path);

/// Where file dialogs start.
QString lastFolder();

enum class Appearance : std::uint8_t { System, Light, Dark };
Appearance appearance();
void setAppearance(Appearance appearance);

/// The policy's name, scope and owners as last signed.
Terms lastSignedTerms();
void rememberSigning(const Terms& terms);
QString lastKeyPath();
void rememberKey(const QString& path);

struct TrustedKey {
    QString name;
    PublicKey key;
};

/// The keys that this user has signed with or has chosen to trust. Trust never comes from a contract.
std::vector<TrustedKey> trustedKeys();
void trustKey(const QString& name, const PublicKey& key);
void distrustKey(const PublicKey& key);

} // namespace calibrant::preferences
