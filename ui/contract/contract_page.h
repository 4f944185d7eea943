#pragma once

#include "contract/contract_check.h"
#include "document/study_document.h"
#include "plots/theme.h"
#include "signing/contract_files.h"

#include <QFileSystemWatcher>
#include <QFrame>

class QLabel;
class QPushButton;
class QStackedWidget;

namespace calibrant {

class ChangesPanel;
class SignedContractPanel;
class TextTable;
class TryScorePanel;

/// A policy's line of versions, from the open study's draft back, and what can be done with each.
class ContractPage : public QFrame {
    Q_OBJECT

public:
    explicit ContractPage(StudyDocument& document);

    /// Throws InputError, and shows what it did before, if the file is not an envelope.
    void open(const QString& path);
    /// The contract on show. Empty for the draft.
    [[nodiscard]] QString path() const { return QString::fromStdString(path_); }
    /// Nothing for the draft, or for a file that is not sound.
    [[nodiscard]] std::optional<ContractFile> shownFile() const;
    /// This policy's latest version, as far as is known. Null if there is none.
    [[nodiscard]] const ContractFile* latestOf(const std::string& policy) const;

    [[nodiscard]] const std::vector<ContractFile>& known() const { return checked_.found; }
    /// Whether the files are being read and verified again.
    [[nodiscard]] bool isChecking() const { return checking_.isRunning(); }

Q_SIGNALS:
    void shownChanged();
    void approved(const QString& path, const QString& keyPath, const calibrant::PublicKey& key);

private:
    void showEvent(QShowEvent* event) override;
    void showFile(std::string path, std::string text);
    /// Reads and verifies the files again, on a worker.
    void check();
    void refresh();
    void showVersions();
    void showDraft();
    void showSigned(const CheckedContract& shown);
    [[nodiscard]] std::string policy() const;
    /// Null for the draft, for a file that is not sound, and until the file has been checked.
    [[nodiscard]] const UntrustedContract* claims() const;
    void approve();
    void retireEarlier();
    void trustKey();
    void manageTrust();
    void saveKit();

    StudyDocument& document_;
    Job checking_;
    QFileSystemWatcher watcher_;
    /// The contract on show, as it was last read. Both are empty for the draft.
    std::string path_;
    std::string text_;
    /// The draft's name when the versions were last checked.
    std::string draftPolicy_;
    CheckedVersions checked_;

    TextTable* versions_;
    QFrame* banner_;
    QLabel* verdict_;
    QLabel* explanation_;
    QPushButton* trustKey_;
    QPushButton* approve_;
    QPushButton* retire_;
    QPushButton* kit_;
    QPushButton* memo_;
    QWidget* parts_;
    QStackedWidget* terms_;
    SignedContractPanel* signed_;
    ChangesPanel* changes_;
    TryScorePanel* tryScore_;
};

} // namespace calibrant
