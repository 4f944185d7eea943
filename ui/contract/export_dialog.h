#pragma once

#include "document/study_document.h"
#include "signing/export.h"
#include "signing/versions.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QLineEdit;
class QStackedWidget;

namespace calibrant {

class KeyForm;
class SummaryView;
class TermFields;

/// From a study to a signed contract, one step at a time. What is typed goes into the study, and so is kept.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(QWidget* parent, StudyDocument& document, const QString& latestVersion,
                 std::vector<ContractFile> known);
    void reject() override;

Q_SIGNALS:
    void exported(const QString& path, const QString& keyPath, const calibrant::PublicKey& key);

private:
    /// Blocked stands in for whichever step is next while the study cannot be signed.
    enum class Step : std::uint8_t { Scope, Owners, Key, Review, Blocked };

    QWidget* scopePage();
    QWidget* ownersPage();
    QWidget* reviewPage();
    QWidget* blockedPage();

    void goTo(Step step);
    void next();
    void back();
    void fail(const QString& message);
    [[nodiscard]] bool isBlocked() const;
    void refreshBlocked();
    /// Puts the present step's boxes into the study.
    bool commit(bool mustBeComplete);
    void choosePrevious(const QString& path);
    void review();
    void sign();

    StudyDocument& document_;
    Step step_ = Step::Scope;
    Step waiting_ = Step::Scope;
    ExportOptions options_;
    /// Contracts that were found, among which is the last that the signer signed.
    std::vector<ContractFile> known_;
    std::optional<PrivateKey> key_;
    std::optional<Draft> draft_;
    Job job_;

    QLabel* title_;
    QLabel* lead_;
    QStackedWidget* pages_;
    TermFields* scope_;
    QLabel* previous_;
    QPushButton* restart_ = nullptr;
    TermFields* owners_;
    std::vector<QCheckBox*> attestations_;
    KeyForm* keyForm_;
    SummaryView* summary_;
    QLineEdit* days_;
    QLineEdit* output_;
    QLabel* ruleFaults_;
    QWidget* ruleControls_;
    QLabel* error_;
    QPushButton* reload_;
    QPushButton* back_;
    QPushButton* next_;
};

} // namespace calibrant
