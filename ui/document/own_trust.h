#pragma once

#include "contract/trust.h"

#include <QString>

#include <functional>

/// The trust file by which the window judges contracts: the user's own unless they choose another.
namespace calibrant::own_trust {

QString path();
void setPath(const QString& path);

/// Empty if there is no file yet. Throws InputError for one that is not sound.
Trust load();

/// Reads the file afresh, so that no one else's change is lost. Throws InputError, and then saves nothing.
void edit(const std::function<void(Trust&)>& change);

/// Lists the key as a signer. A policy that is not listed yet is listed with it as the one who must sign.
void enrol(const std::string& policy, const QString& keyPath, const PublicKey& key);

} // namespace calibrant::own_trust
