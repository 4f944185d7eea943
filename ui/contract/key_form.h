#pragma once

#include "contract/keys.h"
#include "document/job.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QRadioButton;

namespace calibrant {

/// Picks a private key or makes a new one.
class KeyForm : public QWidget {
public:
    explicit KeyForm(bool preferNew = false);

    /// Unlocks or makes the key on a worker, since the passphrase is slow by design.
    void obtain(Job& job, const std::function<void(const PrivateKey&)>& onReady, const Job::Failed& failed);
    [[nodiscard]] QString keyPath() const;

private:
    void refresh();
    void browse();

    QRadioButton* existing_;
    QRadioButton* fresh_;
    QLabel* nameCaption_;
    QLineEdit* name_;
    QLineEdit* path_;
    QLineEdit* passphrase_;
    QLabel* againCaption_;
    QLineEdit* again_;
    QLabel* advice_;
};

} // namespace calibrant
