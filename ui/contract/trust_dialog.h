#pragma once

#include "contract/trust.h"

#include <QDialog>

#include <functional>

class QLabel;
class QLineEdit;

namespace calibrant {

class NumberBox;
class TextTable;

/// Keys and the trust file, for one policy, without editing JSON. Each change is saved at once.
class TrustDialog : public QDialog {
public:
    /// `contractId` is the contract on show, which can be revoked here. It may be empty.
    TrustDialog(QWidget* parent, std::string policy, std::string contractId, std::int64_t version);

private:
    void edit(const std::function<void(Trust&)>& change);
    void refresh();
    void addSigner();
    void makeKey();
    void assignRole();
    void chooseFile();
    [[nodiscard]] std::string selectedSigner() const;

    std::string policy_;
    std::string contractId_;
    std::int64_t version_;
    Trust trust_;
    QLabel* file_;
    TextTable* signers_;
    QLineEdit* role_;
    NumberBox* count_;
    QPushButton* revokeKey_;
    QWidget* selection_;
    NumberBox* minVersion_;
    QPushButton* revokeContract_;
    QLabel* error_;
};

} // namespace calibrant
