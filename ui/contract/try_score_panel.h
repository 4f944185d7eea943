#pragma once

#include "contract/server.h"

#include <QFrame>

class QComboBox;
class QLabel;
class QLineEdit;

namespace calibrant {

class TextTable;

/// What a contract's terms do with one score, and why.
class TryScorePanel : public QFrame {
public:
    TryScorePanel();

    /// `caveat` says why a service would hold every case all the same, if it would.
    void display(std::optional<Contract> contract, const QString& caveat);

private:
    void refresh();

    std::optional<Contract> contract_;
    QLineEdit* score_;
    QComboBox* group_;
    QLabel* action_;
    QLabel* why_;
    QLabel* caveat_;
    TextTable* costs_;
};

} // namespace calibrant
