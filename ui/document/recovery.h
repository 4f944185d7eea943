#pragma once

#include "document/study_document.h"

#include <QDateTime>
#include <QLockFile>
#include <QThreadPool>

namespace calibrant {

/// Unsaved work that a window left behind when it was killed.
struct LostWork {
    Study study;
    StudyFile file;
    QDateTime editedAt;
    /// Where it is kept, and a claim that keeps other windows from offering it too.
    QString draftPath;
    std::shared_ptr<QLockFile> claim;

    void discard() const;
};

/// The latest first.
std::vector<LostWork> findLostWork();

/// Keeps a draft of the open study in the user's data folder for as long as it has unsaved changes.
class DraftKeeper : public QObject {
public:
    explicit DraftKeeper(StudyDocument& document);
    /// The window asks about unsaved work before it gets here, so the draft goes.
    ~DraftKeeper() override;

    /// Discards `work`, which the open study now is, once it has a draft of its own.
    void takeOver(const LostWork& work);

private:
    void keep(const std::function<void()>& then = {});

    StudyDocument& document_;
    QString path_;
    QLockFile lock_;
    QTimer pause_;
    bool hasWarned_ = false;
    /// One thread, so that writing and removing keep their order.
    QThreadPool writer_;
};

} // namespace calibrant
