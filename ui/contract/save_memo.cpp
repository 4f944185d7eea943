#include "contract/save_memo.h"

#include "contract/contract_check.h"
#include "document/log_scale.h"
#include "document/own_trust.h"
#include "document/preferences.h"
#include "document/qt_text.h"
#include "files/small_files.h"
#include "signing/memo.h"
#include "views/report_pdf.h"
#include "widgets/prompts.h"

namespace calibrant {
namespace {

struct MemoContents {
    MemoSubject subject;
    ReportSections sections;
};

MemoContents composeMemo(MemoSubject subject, const std::vector<std::string>& recent, Progress& progress) {
    subject.complete(findContracts(recent, progress), progress);
    MemoTrust trust;
    if (const auto& file = subject.signedAs) {
        const CheckedContract checked = checkContract(file->path, file->text, own_trust::load());
        trust = {checked.standing.state.toLower().toStdString(), checked.hasTrustedSigner,
                 checked.signers.join(", ").toStdString()};
    }
    return {subject, memoSections(subject, trust, now())};
}

} // namespace

void saveMemo(QWidget* parent, StudyDocument& document, const std::optional<ContractFile>& contract) {
    const std::optional<MemoSubject> subject = contract
                                                   ? MemoSubject::ofContract(*contract, document.evidence())
                                                   : MemoSubject::ofDraft(document.evidence(), document.analysis());
    if (!subject) {
        tell(parent, "A memo needs costs", "Set what a false positive and a false negative cost, in the sidebar.");
        return;
    }
    const ResolvedPolicy& policy = subject->contract.terms;
    const double logFloor = contract ? usualLogFloor(subject->contract.report, policy) : document.logFloor();
    const auto fail = [parent](const QString& message) { tell(parent, "The memo was not saved", message); };
    const auto write = [logFloor, fail, &document](const QString& path, const MemoContents& memo) {
        const MemoSubject& about = memo.subject;
        try {
            const PlotSources sources{
                {about.contract.terms, about.contract.report, {}}, about.evidence, about.sensitivity, logFloor};
            replaceFile(path.toStdString(), reportPdf(memoTitle(about), memo.sections, sources).toStdString());
            Q_EMIT document.finished("The memo is saved as " + path + '.');
        } catch (const InputError& error) {
            fail(error.what());
        }
    };
    const QString stem = (policy.policyName.empty() ? "decision" : qs(policy.policyName)) +
                         (contract ? QString("-v%1").arg(contract->claims.contract.version) : "");
    chooseNewFile(parent, "Save the decision memo", unusedPath(preferences::lastFolder(), stem, "-memo.pdf"),
                  Existing::AskToReplace, [about = *subject, write, fail, &document](const QString& path) {
                      document.newJob().start([about, recent = preferences::recentPaths()](
                                                  Progress& progress) { return composeMemo(about, recent, progress); },
                                              [write, path](const MemoContents& memo) { write(path, memo); }, fail);
                  });
}

} // namespace calibrant
