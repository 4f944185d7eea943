#pragma once

#include "contract/summary.h"
#include "signing/contract_files.h"
#include "signing/export.h"

#include <QString>
#include <functional>

class QWidget;

namespace calibrant {

/// Shows what a contract commits its signers to, after `preface` and what has changed since the last of the `known`
/// versions that the user signed, and adds their signature. Once that is written, `onApproved` gets their key.
void approve(QWidget* parent, const ContractFile& file, const std::vector<ContractFile>& known,
             const std::vector<SummaryLine>& preface,
             const std::function<void(const QString& keyPath, const PublicKey& key)>& onApproved);

} // namespace calibrant
