#include "document/study_document.h"

#include "base/format.h"
#include "cohort/read_cohort.h"
#include "document/breakdowns.h"
#include "document/log_scale.h"
#include "document/qt_text.h"
#include "files/small_files.h"
#include "study/cohort_change.h"
#include "study/recalibration.h"

#include <QFile>
#include <QUndoStack>

namespace calibrant {

namespace {

constexpr const char* kAttestAgain =
    "What you confirmed was said of the earlier rows, so you will be asked again before you sign.";

QString sideEffectsOfCalibrator(const Evidence& evidence, const Terms& before, const Terms& after) {
    QStringList effects;
    if (const auto& calibrator = evidence.calibrator; calibrator && calibrator->fitShare > 0) {
        effects << qs("The calibrator was fitted on " + format::counted(calibrator->fitRows, "row") +
                      ". Every count and total is now of the other " + format::amount(evidence.cohort->rows) +
                      ", so compare the cost per case.");
    }
    if (before.bins != after.bins || before.heldBins != after.heldBins) {
        effects
            << "Your edges and holds were set on the old probabilities, so they start afresh. Undo brings them back.";
    }
    return effects.join(' ');
}

} // namespace

class StudyDocument::Edit final : public QUndoCommand {
public:
    Edit(StudyDocument& document, const QString& name, State after, Analysis analysis)
        : QUndoCommand(name), document_(document), before_(document.state_), after_(std::move(after)),
          priced_(std::move(analysis)), gesture_(document.gesture_) {}

    void undo() override { document_.show(before_, document_.analysisOf(before_)); }
    void redo() override {
        auto priced = std::exchange(priced_, std::nullopt);
        document_.show(after_, priced ? std::move(*priced) : document_.analysisOf(after_));
    }
    [[nodiscard]] std::array<const State*, 2> states() const { return {&before_, &after_}; }
    [[nodiscard]] int id() const override { return gesture_ > 0 ? gesture_ : -1; }
    bool mergeWith(const QUndoCommand* next) override {
        after_ = static_cast<const Edit*>(next)->after_;
        setObsolete(after_ == before_);
        return true;
    }

private:
    StudyDocument& document_;
    State before_;
    State after_;
    std::optional<Analysis> priced_;
    int gesture_;
};

EvidencePtr loadEvidence(const Study& study, Progress& progress) {
    return std::make_shared<Evidence>(measure(
        std::make_shared<Cohort>(readCohort(study.cohort, progress, {.hashed = true})), study.calibrator, progress));
}

bool StudyFile::hasChanged() const {
    try {
        return QFile::exists(path) && readSmallFile(path.toStdString()) != text;
    } catch (const InputError&) {
        return true;
    }
}

StudyDocument::StudyDocument(QObject* parent)
    : QObject(parent), undoStack_(new QUndoStack(this)), breakdowns_(new Breakdowns(*this)), sliceJob_(new Job(this)) {
    // The banner says whether the search is still running.
    connect(sliceJob_, &Job::runningChanged, this, &StudyDocument::selectionChanged, Qt::QueuedConnection);
    connect(this, &StudyDocument::changed, this,
            [this] { inUse_.set(isOpen() ? cohortPathsOf(study()) : std::vector<std::string>()); });
}

StudyDocument::~StudyDocument() {
    undoStack_->disconnect();
}

bool StudyDocument::isModified() const {
    return !undoStack_->isClean();
}

Analysis StudyDocument::analysisOf(const State& state) const {
    return price(*state.evidence, state.study.terms, now(),
                 state.evidence == state_.evidence ? slices_.get() : nullptr);
}

void StudyDocument::searchSlices() {
    const auto take = [this](SliceSearchPtr search) {
        slices_ = Job::freedOnWorker(std::move(search));
        analysis_ = analysisOf(state_);
    };
    const auto work = [evidence = evidence(), answers = terms().slices](Progress& progress) {
        return std::make_shared<const SliceSearch>(calibrant::searchSlices(*evidence, answers, progress));
    };
    sliceJob_->cancel();
    slices_.reset();
    sliceFault_.clear();
    if (isOpen() && hasColumnsToSearch(*evidence(), terms().slices)) {
        sliceJob_->start(
            work,
            [this, take](const SliceSearchPtr& search) {
                take(search);
                Q_EMIT changed();
            },
            [this](const QString& message) { sliceFault_ = message; });
    } else if (isOpen()) {
        Progress progress;
        take(work(progress));
    }
}

void StudyDocument::show(State state, Analysis analysis) {
    // The selection stays with the same scores, or with the same bin where only an edge has moved.
    const std::vector<Bin>& bins = analysis.report.bins;
    if (selectedBin_ && bins.size() != analysis_.report.bins.size()) {
        const auto holder = std::ranges::upper_bound(bins, analysis_.report.bins[*selectedBin_].lower, {}, &Bin::upper);
        selectedBin_ = holder == bins.end() ? std::nullopt : std::optional<std::size_t>(holder - bins.begin());
    }
    const bool needsSearch =
        state.evidence != state_.evidence || state.study.terms.slices.afterOutcome != terms().slices.afterOutcome;
    evidenceRevision_ += state.evidence != state_.evidence ? 1 : 0;
    state_ = std::move(state);
    analysis_ = std::move(analysis);
    if (needsSearch) {
        searchSlices();
    }
    Q_EMIT changed();
}

void StudyDocument::reset(State state, Analysis analysis, StudyFile file) {
    loading_.cancel();
    state_ = std::move(state);
    analysis_ = std::move(analysis);
    file_ = std::move(file);
    gesture_ = 0;
    ++evidenceRevision_;
    listedRows_ = RowSet::InBin;
    selectedBin_.reset();
    logarithmic_ = wantsLogScale(analysis_.report);
    undoStack_->clear();
    searchSlices();
    Q_EMIT opened();
    Q_EMIT changed();
}

void StudyDocument::open(Study study, EvidencePtr evidence, StudyFile file) {
    const std::optional<std::string> change = changeSinceSaved(study, *evidence);
    const bool wasAttested = change && !std::exchange(study.terms.attest, {}).empty();
    Analysis analysis = price(*evidence, study.terms, now());
    study.cohort = evidence->cohort->source;
    study.savedOn = fingerprintOf(*evidence);
    reset({std::move(study), Job::freedOnWorker(std::move(evidence))}, std::move(analysis), std::move(file));
    if (change) {
        undoStack_->resetClean();
        Q_EMIT warned(qs(*change) + " The figures are of the file as it is now. " + (wasAttested ? kAttestAgain : ""));
    }
}

void StudyDocument::close() {
    reset({}, {}, {});
}

void StudyDocument::save(const QString& path) {
    StudyFile saved{path, studyText(study(), path.toStdString())};
    replaceFile(path.toStdString(), saved.text, Content::Study);
    file_ = std::move(saved);
    undoStack_->setClean();
    Q_EMIT changed();
}

bool StudyDocument::edit(const QString& name, const std::function<void(Terms&)>& change) {
    Study edited = study();
    try {
        change(edited.terms);
    } catch (const InputError& error) {
        Q_EMIT refused(error.what());
        return false;
    }
    return this->change(name, std::move(edited), evidence());
}

/// Undo keeps each one alive, so going back and forth between calibrators would otherwise fill the memory.
EvidencePtr StudyDocument::evidenceInHistory(const CohortPtr& rows, const std::optional<CalibratorPlan>& plan) const {
    // A second cohort's file may have changed since.
    for (int i = 0; !(plan && plan->fit) && i < undoStack_->count(); ++i) {
        for (const State* state : static_cast<const Edit*>(undoStack_->command(i))->states()) {
            if (state->evidence->source == rows && state->study.calibrator == plan) {
                return state->evidence;
            }
        }
    }
    return nullptr;
}

void StudyDocument::change(const QString& name, const Study& study, bool reload) {
    const CohortPtr rows = !reload && study.cohort == state_.study.cohort ? evidence()->source : nullptr;
    if (rows && study.calibrator == state_.study.calibrator) {
        change(name, study, evidence());
        return;
    }
    const Terms termsBefore = terms();
    loading_.start(
        [study, rows, known = evidenceInHistory(rows, study.calibrator)](Progress& progress) {
            if (known) {
                return known;
            }
            return rows ? std::make_shared<const Evidence>(measure(rows, study.calibrator, progress))
                        : loadEvidence(study, progress);
        },
        [this, name, study, termsBefore](EvidencePtr evidence) {
            // Terms that were edited while the file loaded are kept, unless this change is to them too.
            Study loaded = study;
            loaded.terms = study.terms == termsBefore ? terms() : study.terms;
            change(name, loaded, std::move(evidence));
        },
        [this](const QString& message) { Q_EMIT refused(message); });
}

bool StudyDocument::change(const QString& name, Study study, EvidencePtr evidence) {
    study.cohort = evidence->cohort->source;
    study.savedOn = fingerprintOf(*evidence);
    const bool wasAttested =
        !sharesAttestations(*state_.evidence, *evidence) && !std::exchange(study.terms.attest, {}).empty();
    QString sideEffects;
    if (evidence->checks.calibratorId != state_.evidence->checks.calibratorId) {
        const Terms before = std::exchange(study.terms, termsForCalibrator(study.terms, evidence->calibrator));
        sideEffects = sideEffectsOfCalibrator(*evidence, before, study.terms);
    }
    State after{std::move(study),
                evidence == state_.evidence ? state_.evidence : Job::freedOnWorker(std::move(evidence))};
    try {
        if (after != state_) {
            Analysis analysis = analysisOf(after);
            undoStack_->push(new Edit(*this, name, std::move(after), std::move(analysis)));
        }
        if (wasAttested) {
            Q_EMIT warned((kAttestAgain + (' ' + sideEffects)).trimmed());
        } else if (!sideEffects.isEmpty()) {
            Q_EMIT finished(sideEffects);
        }
        return true;
    } catch (const InputError& error) {
        // Controls go back to what the study says.
        Q_EMIT changed();
        Q_EMIT refused(error.what());
        return false;
    }
}

void StudyDocument::beginGesture() {
    gesture_ = ++gestures_;
}

void StudyDocument::endGesture() {
    gesture_ = 0;
    Q_EMIT changed();
}

void StudyDocument::selectBin(std::optional<std::size_t> bin) {
    if (std::exchange(selectedBin_, bin) != bin) {
        Q_EMIT selectionChanged();
    }
}

void StudyDocument::listRows(RowSet set) {
    if (std::exchange(listedRows_, set) != set) {
        Q_EMIT selectionChanged();
    }
}

void StudyDocument::setLogarithmic(bool logarithmic) {
    if (std::exchange(logarithmic_, logarithmic) != logarithmic) {
        Q_EMIT changed();
    }
}

double StudyDocument::logFloor() const {
    return logarithmic_ && !analysis_.report.bins.empty()
               ? logFloorOf(analysis_.report, *analysis_.terms, &evidence()->whole.tally)
               : 0;
}

Job& StudyDocument::newJob() {
    auto* job = new Job(this);
    connect(job, &Job::runningChanged, job, [job](bool running) {
        if (!running) {
            job->deleteLater();
        }
    });
    Q_EMIT jobAdded(job);
    return *job;
}

void StudyDocument::hideCheapest(bool hidden) {
    if (std::exchange(isCheapestHidden_, hidden) != hidden) {
        Q_EMIT changed();
    }
}

} // namespace calibrant
