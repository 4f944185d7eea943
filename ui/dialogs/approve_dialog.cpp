#include "dialogs/approve_dialog.h"

#include "dialogs/key_form.h"
#include "document/own_trust.h"
#include "panels/notices.h"
#include "panels/prompts.h"
#include "panels/summary_view.h"
#include "panels/widgets.h"
#include "study/contract_files.h"

#include <QDialog>
#include <QFileInfo>

namespace calibrant {

void approve(QWidget* parent, const std::string& path, const UntrustedContract& file,
             const std::function<void()>& onApproved) {
    try {
        requireApprovable(file.contract, now());
    } catch (const Refusal& refusal) {
        tell(parent, "This contract cannot be approved", refusal.what());
        return;
    }
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Approve the contract");
    auto* summary = new SummaryView("What will be signed");
    std::vector<SummaryLine> lines = summarize(file.contract);
    lines.push_back({"Contract id", file.id});
    summary->display(std::move(lines));
    auto* keys = new KeyForm;
    auto* job = new Job(dialog);
    QLabel* error = paragraph({}, Tone::Bad);
    error->setObjectName("approveError");
    const auto fail = [error](const QString& message) { error->setText("✗ " + message); };
    const auto sign = [=, id = file.id](const PrivateKey& key) {
        try {
            approveContract(path, id, key);
            // Known by name from now on. Which role it signs for is for the trust file's keeper to say.
            own_trust::edit([&](Trust& trust) {
                trust.addSigner(QFileInfo(keys->keyPath()).baseName().toStdString(), key.publicKey());
            });
            dialog->accept();
        } catch (const std::runtime_error& refusal) {
            fail(refusal.what());
        }
        onApproved();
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
