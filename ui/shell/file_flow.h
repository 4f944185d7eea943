#pragma once

#include "document/examples.h"
#include "document/recovery.h"
#include "document/study_document.h"

#include <QFileSystemWatcher>

class QWidget;

namespace calibrant {

/// Opening, saving and closing, with their questions. A failure leaves the open study as it was.
class FileFlow : public QObject {
    Q_OBJECT

public:
    FileFlow(QWidget* window, StudyDocument& document);

    void chooseAndOpen();
    /// A cohort, a study or a contract.
    void open(const QString& path);
    void openExample(Example example, const std::function<void()>& then = [] {});
    /// Asks about the latest work that a killed window left, if there is any.
    void offerLostWork();
    /// The import dialog, on the open study's cohort.
    void chooseColumns();
    /// Keeps the study's terms, and tries them on another file.
    void chooseAnotherCohort();

    void save(const std::function<void()>& then = {});
    void saveAs(const std::function<void()>& then = {});
    /// Goes on at once if nothing would be lost, and otherwise asks first.
    void whenWorkIsSafe(const std::function<void()>& then);

Q_SIGNALS:
    void contractChosen(const QString& path);
    void cohortChangedOnDisk();

private:
    using OnEvidence = std::function<void(EvidencePtr)>;

    void openCohort(const QString& path);
    void openStudy(const QString& path);
    /// `then` runs once it is open.
    void loadStudyCohort(const Study& study, const StudyFile& file, const std::function<void()>& then);
    void askHowToRead(const CohortSource& source, const std::optional<CalibratorPlan>& plan,
                      const OnEvidence& onEvidence);
    void replaceCohort(const CohortSource& source);
    void adopt(const Study& study, const EvidencePtr& evidence, const StudyFile& file,
               const std::function<void()>& then);
    void saveTo(const QString& path, const std::function<void()>& then);
    void write(const QString& path, const std::function<void()>& then);
    void watchCohort();
    [[nodiscard]] Job::Failed tellFailure() const;

    QWidget* window_;
    StudyDocument& document_;
    QFileSystemWatcher watcher_;
    DraftKeeper drafts_;
};

} // namespace calibrant
