#include "document/recovery.h"

#include "base/json.h"
#include "document/hand_over.h"
#include "document/qt_text.h"
#include "files/small_files.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace calibrant {
namespace {

QString draftFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/unsaved";
}

} // namespace

void LostWork::discard() const {
    QFile::remove(draftPath);
}

std::vector<LostWork> findLostWork() {
    std::vector<LostWork> found;
    for (const QFileInfo& draft : QDir(draftFolder()).entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        const auto claim = std::make_shared<QLockFile>(draft.filePath() + ".lock");
        // Stale only if its process has gone, however long that has been open.
        claim->setStaleLockTime(0);
        try {
            if (claim->tryLock()) {
                const std::string path = draft.filePath().toStdString();
                const Json json = parseJson(readSmallFile(path));
                const JsonField root(json, "");
                found.push_back({parseStudy(root.at("study").text(), path),
                                 {qs(root.textAt("path")), root.textAt("saved")},
                                 draft.lastModified(),
                                 draft.filePath(),
                                 claim});
            }
        } catch (const InputError& error) {
            qWarning("An unsaved draft is left in %s. %s", qPrintable(draft.path()), error.what());
        }
    }
    return found;
}

DraftKeeper::DraftKeeper(StudyDocument& document)
    : document_(document), path_(draftFolder() + '/' + QUuid::createUuid().toString(QUuid::Id128) + ".json"),
      lock_(path_ + ".lock") {
    writer_.setMaxThreadCount(1);
    pause_.setSingleShot(true);
    pause_.setInterval(200);
    connect(&pause_, &QTimer::timeout, this, [this] { keep(); });
    connect(&document, &StudyDocument::changed, &pause_, qOverload<>(&QTimer::start));
}

DraftKeeper::~DraftKeeper() {
    waitUntilIdle(writer_);
    QFile::remove(path_);
}

void DraftKeeper::takeOver(const LostWork& work) {
    keep([work] { work.discard(); });
}

void DraftKeeper::keep(const std::function<void()>& then) {
    if (!document_.isModified()) {
        runOnWorker(writer_, [this] { QFile::remove(path_); });
        return;
    }
    runOnWorker(writer_, [this, then, study = document_.study(), file = document_.file()] {
        try {
            if (!lock_.isLocked()) {
                QDir().mkpath(draftFolder());
                lock_.tryLock();
            }
            replaceFile(path_.toStdString(),
                        prettyJson({{"path", file.path.toStdString()},
                                    {"saved", file.text},
                                    {"study", studyText(study, path_.toStdString())}}),
                        Content::Draft);
            if (then) {
                then();
            }
        } catch (const std::exception&) {
            runOnThreadOf(this, [this] {
                if (!std::exchange(hasWarned_, true)) {
                    Q_EMIT document_.refused(
                        "No draft can be kept in " + draftFolder() +
                        ", so a crash would lose your changes. Save the study, or make room there.");
                }
            });
        }
    });
}

} // namespace calibrant
