#pragma once

#include "contract/keys.h"
#include "policy/terms.h"

#include <QStringList>

/// What is remembered between runs. No private key, passphrase or row is ever among it.
namespace calibrant::preferences {

QStringList recentFiles();
std::vector<std::string> recentPaths();
void addRecentFile(const QString& path);

/// Where file dialogs start.
QString lastFolder();

enum class Appearance : std::uint8_t { System, Light, Dark };
Appearance appearance();
void setAppearance(Appearance appearance);

/// The policy's name, scope and owners as last signed.
Terms lastSignedTerms();
void rememberSigning(const Declarations& terms);
QString lastKeyPath();
/// The public half of the key that was last used.
std::optional<PublicKey> ownKey();
void rememberKey(const QString& path, const PublicKey& key);

} // namespace calibrant::preferences
