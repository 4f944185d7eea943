#include "contract/approve_dialog.h"

#include "contract/key_form.h"
#include "document/own_trust.h"
#include "document/preferences.h"
#include "signing/contract_files.h"
#include "signing/versions.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/prompts.h"
#include "widgets/summary_view.h"

#include <QDialog>
#include <QFileInfo>

namespace calibrant {

void approve(QWidget* parent, const ContractFile& file, const std::vector<ContractFile>& known,
             const std::vector<SummaryLine>& preface,
             const std::function<void(const QString& keyPath, const PublicKey& key)>& onApproved) {
    try {
        requireApprovable(file.claims.contract, now());
    } catch (const Refusal& refusal) {
        tell(parent, "This contract cannot be approved", refusal.what());
        return;
    }
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Approve the contract");
    auto* summary = new SummaryView("What will be signed");
    const auto reader = std::make_shared<std::optional<PublicKey>>(preferences::ownKey());
    const auto show = [=] {
        std::vector<SummaryLine> lines = preface;
        std::ranges::copy(changesFor(*reader, file.claims.contract, known), std::back_inserter(lines));
        std::ranges::copy(summarize(file.claims.contract), std::back_inserter(lines));
        lines.push_back({"Contract id", file.claims.id});
        summary->display(std::move(lines));
    };
    show();
    auto* keys = new KeyForm;
    auto* job = new Job(dialog);
    QLabel* error = paragraph({}, Tone::Bad);
    error->setObjectName("approveError");
    const auto fail = [error](const QString& message) { error->setText("✗ " + message); };
    const auto finish = [=](const PublicKey& key) {
        dialog->accept();
        try {
            // Known by name from now on. Which role it signs for is for the trust file's keeper to say.
            own_trust::edit(
                [&](Trust& trust) { trust.addSigner(QFileInfo(keys->keyPath()).baseName().toStdString(), key); });
        } catch (const InputError& fault) {
            tell(parent, "The contract is approved, but your key is not in your trust file", fault.what());
        }
        onApproved(keys->keyPath(), key);
    };
    const auto sign = [=](const PrivateKey& key) {
        // Only now is it certain who is reading.
        const ContractFile* approved = lastApprovedBy(key.publicKey(), file.claims.contract, known);
        const bool hasSeenIt =
            approved == nullptr || approved->claims.id == file.claims.contract.supersedes || *reader == key.publicKey();
        *reader = key.publicKey();
        if (!hasSeenIt) {
            show();
            fail(QString("Nothing is signed yet. This key last signed version %1, and the changes since then are now "
                         "at the top. Read them, then sign again.")
                     .arg(approved->claims.contract.version));
            return;
        }
        job->start(
            [file, key](Progress& /*progress*/) {
                approveContract(file.path, file.claims.id, key);
                return key.publicKey();
            },
            finish, fail);
    };
    QPushButton* signButton = button("Sign as approver", [=] { keys->obtain(*job, sign, fail); }, ButtonKind::Primary);
    QObject::connect(job, &Job::runningChanged, signButton, &QWidget::setDisabled);
    dialog->setLayout(
        padded(column({heading("Read, then sign", 1.25), Grow{card(column({summary}))}, keys, new ProgressStrip(*job),
                       error, row({button("Cancel", [dialog] { dialog->reject(); }), Stretch{}, signButton})}),
               20, 14));
    dialog->resize(860, 660);
    present(dialog);
}

} // namespace calibrant
