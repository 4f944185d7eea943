#pragma once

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

    [[nodiscard]] const std::vector<ContractFile>& known() const { return found_; }

Q_SIGNALS:
    void shownChanged();
    void approved(const QString& path, const QString& keyPath, const calibrant::PublicKey& key);

private:
    void showEvent(QShowEvent* event) override;
    void findVersions();
    void refresh();
    void showVersions();
    void showDraft();
    void showSigned();

    [[nodiscard]] std::string policy() const;

    /// The last version before the one on show that the user signed, or else the one that it replaces. Null if neither
    /// is known.
    [[nodiscard]] const ContractFile* baseline() const;
    void reread();
    void approve();
    void retireEarlier();
    void trustKey();
    void manageTrust();
    void saveKit();

    StudyDocument& document_;
    Job finding_;
    QFileSystemWatcher watcher_;
    std::vector<ContractFile> found_;
    /// The paths behind the table's rows. The draft's is empty.
    std::vector<std::string> listed_;
    std::string path_;
    std::string text_;
    std::optional<UntrustedContract> shown_;
    Trust trust_;

    TextTable* versions_;
    QFrame* banner_;
    QLabel* verdict_;
    QLabel* explanation_;
    QPushButton* trustKey_;
    QPushButton* approve_;
    QPushButton* retire_;
    QPushButton* kit_;
    QPushButton* memo_;
    QStackedWidget* terms_;
    SignedContractPanel* signed_;
    ChangesPanel* changes_;
    TryScorePanel* tryScore_;
};

} // namespace calibrant
