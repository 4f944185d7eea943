#include "shell/file_flow.h"

#include "document/log_scale.h"
#include "document/preferences.h"
#include "document/qt_text.h"
#include "files/small_files.h"
#include "import/import_dialog.h"
#include "stats/binning.h"
#include "widgets/prompts.h"

#include <QFileInfo>
#include <QUndoStack>

namespace calibrant {
namespace {

/// Nothing where there is something to ask. The import dialog then reads the file again, and says what.
EvidencePtr loadIfObvious(const CohortSource& source, Progress& progress) {
    try {
        const auto settings = obviousSettings(previewOf(source, progress));
        return settings ? loadEvidence({{source.path, *settings}, {}}, progress) : nullptr;
    } catch (const InputError& error) {
        // Where no option would help, neither would the dialog.
        if (error.optionHint().empty()) {
            throw;
        }
        return nullptr;
    }
}

Study newStudyOn(const Evidence& evidence) {
    Study study{evidence.cohort->source, prefilled({}, evidence)};
    const std::vector<double> grades = gradesOf(evidence.whole.tally);
    const bool sharesATenth =
        evidence.whole.tally.total().rows >= Gates{}.minSupport * static_cast<double>(grades.size()) &&
        std::ranges::adjacent_find(grades, {}, [](double score) { return std::floor(10 * score); }) != grades.end();
    if (!evidence.isRankingOnly() && (isRareEvent(evidence.whole.tally.total()) || sharesATenth)) {
        // Bins of equal width would put nearly every row in the first, or several grades in one.
        study.terms.bins = BinScheme::parse("auto");
    }
    return study;
}

} // namespace

FileFlow::FileFlow(QWidget* window, StudyDocument& document) : window_(window), document_(document), drafts_(document) {
    connect(&document, &StudyDocument::changed, this, &FileFlow::watchCohort);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &FileFlow::cohortChangedOnDisk);
}

void FileFlow::watchCohort() {
    const QStringList wanted = document_.isOpen() ? QStringList{qs(document_.study().cohort.path)} : QStringList();
    if (const QStringList watched = watcher_.files() + watcher_.directories(); watched != wanted) {
        if (!watched.isEmpty()) {
            watcher_.removePaths(watched);
        }
        if (!wanted.isEmpty()) {
            watcher_.addPaths(wanted);
        }
    }
}

Job::Failed FileFlow::tellFailure() const {
    return [window = window_](const QString& message) { tell(window, "The file could not be opened", message); };
}

void FileFlow::chooseAndOpen() {
    chooseFile(window_, "Open a cohort, study or contract",
               QString(kTableFilter).replace(" (", ", studies and contracts (*.json "), preferences::lastFolder(),
               [this](const QString& path) { open(path); });
}

void FileFlow::open(const QString& path) {
    const QString absolute = QFileInfo(path).absoluteFilePath();
    document_.loading().start([absolute](Progress& /*progress*/) { return kindOfFile(absolute.toStdString()); },
                              [this, absolute](FileKind kind) {
                                  switch (kind) {
                                  case FileKind::Cohort: openCohort(absolute); break;
                                  case FileKind::Study: openStudy(absolute); break;
                                  case FileKind::Contract: Q_EMIT contractChosen(absolute); break;
                                  }
                              },
                              tellFailure());
}

void FileFlow::adopt(const Study& study, const EvidencePtr& evidence, const StudyFile& file,
                     const std::function<void()>& then) {
    // Asked last, so that it also covers what was edited while the file loaded.
    whenWorkIsSafe([=, this] {
        try {
            document_.open(study, evidence, file);
            then();
        } catch (const InputError& error) {
            tellFailure()(error.what());
        }
    });
}

void FileFlow::askHowToRead(const CohortSource& source, const std::optional<CalibratorPlan>& plan,
                            const OnEvidence& onEvidence) {
    present(new ImportDialog(window_, source, [this, plan, onEvidence](const std::shared_ptr<const Cohort>& cohort) {
        document_.loading().start(
            [cohort, plan](Progress& progress) {
                return std::make_shared<const Evidence>(measure(cohort, plan, progress));
            },
            onEvidence, tellFailure());
    }));
}

void FileFlow::openCohort(const QString& path) {
    const CohortSource source{path.toStdString(), {}};
    const OnEvidence start = [this, path](const EvidencePtr& evidence) {
        adopt(newStudyOn(*evidence), evidence, {}, [path] { preferences::addRecentFile(path); });
    };
    document_.loading().start([source](Progress& progress) { return loadIfObvious(source, progress); },
                              [this, source, start](const EvidencePtr& evidence) {
                                  evidence ? start(evidence) : askHowToRead(source, {}, start);
                              },
                              tellFailure());
}

void FileFlow::openStudy(const QString& path) {
    try {
        const StudyFile file{path, readSmallFile(path.toStdString())};
        loadStudyCohort(parseStudy(file.text, path.toStdString()), file, [path] { preferences::addRecentFile(path); });
    } catch (const InputError& error) {
        tellFailure()(error.what());
    }
}

void FileFlow::loadStudyCohort(const Study& study, const StudyFile& file, const std::function<void()>& then) {
    const auto thenAsEdited = [this, then] {
        document_.undoStack()->resetClean();
        then();
    };
    const auto onFound = [=, this](const QString& found) {
        Study moved = study;
        moved.cohort.path = found.toStdString();
        loadStudyCohort(moved, file, thenAsEdited);
    };
    const Choice locate{"Find the cohort…", [=, this] {
                            chooseFile(window_, "Where is " + qs(fileNameOf(study.cohort.path)) + '?', kTableFilter,
                                       QFileInfo(file.path).path(), onFound);
                        }};
    if (!QFileInfo::exists(qs(study.cohort.path))) {
        ask(window_, "The study's cohort has moved", "It is no longer at " + qs(study.cohort.path) + '.',
            {locate, {"Cancel"}});
        return;
    }
    const Choice readOtherwise{"Columns and filters…", [=, this] {
                                   askHowToRead(study.cohort, study.calibrator, [=, this](const EvidencePtr& evidence) {
                                       adopt(study, evidence, file, thenAsEdited);
                                   });
                               }};
    document_.loading().start([study](Progress& progress) { return loadEvidence(study, progress); },
                              [=, this](const EvidencePtr& evidence) { adopt(study, evidence, file, then); },
                              [=, this](const QString& message) {
                                  ask(window_, "The study's cohort could not be read", message,
                                      {readOtherwise, locate, {"Cancel"}});
                              });
}

void FileFlow::offerLostWork() {
    const std::vector<LostWork> found = findLostWork();
    if (found.empty()) {
        return;
    }
    const LostWork& work = found[0];
    const auto restore = [this, work] {
        loadStudyCohort(work.study, work.file, [this, work] {
            document_.undoStack()->resetClean();
            drafts_.takeOver(work);
        });
    };
    const QString name =
        qs(fileNameOf(work.file.path.isEmpty() ? work.study.cohort.path : work.file.path.toStdString()));
    ask(window_, "Calibrant closed before your work was saved",
        "Your changes to " + name + " were kept, as they stood on " + work.editedAt.toString("yyyy-MM-dd 'at' HH:mm") +
            '.',
        {{"Restore them", restore}, {"Discard them", [work] { work.discard(); }}, {"Ask next time"}});
}

void FileFlow::openExample(Example example, const std::function<void()>& then) {
    const auto load = [example](Progress& progress) {
        const Study study = exampleStudy(example);
        return std::pair(study, loadEvidence(study, progress));
    };
    document_.loading().start(
        load,
        [this, then](const std::pair<Study, EvidencePtr>& loaded) { adopt(loaded.first, loaded.second, {}, then); },
        tellFailure());
}

void FileFlow::replaceCohort(const CohortSource& source) {
    askHowToRead(source, document_.study().calibrator, [this](const EvidencePtr& evidence) {
        Study study = document_.study();
        // A window that only repeated the old dates follows the new ones.
        if (study.terms.scope.window == document_.evidence()->checks.dates) {
            study.terms.scope.window.reset();
        }
        study.terms = prefilled(study.terms, *evidence);
        document_.change("change the cohort", study, evidence);
    });
}

void FileFlow::chooseColumns() {
    replaceCohort(document_.study().cohort);
}

void FileFlow::chooseAnotherCohort() {
    chooseFile(window_, "Use another cohort in this study", kTableFilter, preferences::lastFolder(),
               [this](const QString& path) {
                   ImportSettings settings = document_.study().cohort.settings;
                   settings.sheet.clear();
                   settings.skipInvalid = false;
                   settings.isNew = settings.asksAboutWeight = true;
                   replaceCohort({path.toStdString(), settings});
               });
}

void FileFlow::saveTo(const QString& path, const std::function<void()>& then) {
    if (QFileInfo(path) != QFileInfo(document_.path()) || !document_.file().hasChanged()) {
        write(path, then);
        return;
    }
    const auto saveBeside = [=, this] {
        const QFileInfo theirs(path);
        chooseNewFile(window_, "Save your version", unusedPath(theirs.path(), theirs.baseName(), ".study.json"),
                      Existing::AskToReplace, [this, then](const QString& other) { saveTo(other, then); });
    };
    ask(window_, "Someone else has changed this study",
        QFileInfo(path).fileName() +
            " is no longer as it was when you opened or last saved it. Saving over it would lose their changes.",
        {{"Save mine beside it…", saveBeside}, {"Replace theirs", [=, this] { write(path, then); }}, {"Cancel"}});
}

void FileFlow::write(const QString& path, const std::function<void()>& then) {
    try {
        document_.save(path);
    } catch (const InputError& error) {
        ask(window_, "The study was not saved", error.what(),
            {{"Save elsewhere…", [this, then] { saveAs(then); }}, {"Cancel"}});
        return;
    }
    preferences::addRecentFile(path);
    if (then) {
        then();
    }
}

void FileFlow::save(const std::function<void()>& then) {
    document_.path().isEmpty() ? saveAs(then) : saveTo(document_.path(), then);
}

void FileFlow::saveAs(const std::function<void()>& then) {
    const QString suggestion = document_.path().isEmpty()
                                   ? unusedPath(preferences::lastFolder(),
                                                QFileInfo(qs(document_.study().cohort.path)).baseName(), ".study.json")
                                   : document_.path();
    chooseNewFile(window_, "Save the study", suggestion, Existing::AskToReplace,
                  [this, then](const QString& path) { saveTo(path, then); });
}

void FileFlow::whenWorkIsSafe(const std::function<void()>& then) {
    if (!document_.isModified()) {
        then();
        return;
    }
    ask(window_, "Save the changes to the open study?",
        "Your changes to " +
            qs(fileNameOf(document_.path().isEmpty() ? document_.study().cohort.path
                                                     : document_.path().toStdString())) +
            " are not saved yet.",
        {{"Save", [this, then] { save(then); }}, {"Discard", then}, {"Cancel"}});
}

} // namespace calibrant
