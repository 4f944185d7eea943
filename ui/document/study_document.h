#pragma once

#include "document/job.h"
#include "files/file_writer.h"
#include "insight/remedies.h"

class QUndoStack;

namespace calibrant {

class Breakdowns;

enum class Destination : std::uint8_t { Overview, Bins, Recalibration, Groups, Costs, Columns, AnotherCohort, Slices };

/// Reads and measures the study's cohort, with the file's hash. For a worker.
EvidencePtr loadEvidence(const Study& study, Progress& progress);

/// Where a study is saved, and what was there when it was last read or written. Empty until it is saved.
struct StudyFile {
    QString path;
    std::string text;

    /// By someone else. A file that has gone has nothing to lose.
    [[nodiscard]] bool hasChanged() const;
};

/// The open study with its evidence and analysis. Every view reads from here and edits through here.
class StudyDocument : public QObject {
    Q_OBJECT

public:
    explicit StudyDocument(QObject* parent = nullptr);
    ~StudyDocument() override;

    [[nodiscard]] bool isOpen() const { return state_.evidence != nullptr; }
    [[nodiscard]] const Study& study() const { return state_.study; }
    [[nodiscard]] const Terms& terms() const { return state_.study.terms; }
    [[nodiscard]] const EvidencePtr& evidence() const { return state_.evidence; }
    /// Changes whenever the evidence does.
    [[nodiscard]] int evidenceRevision() const { return evidenceRevision_; }
    [[nodiscard]] Breakdowns& breakdowns() const { return *breakdowns_; }
    [[nodiscard]] const Analysis& analysis() const { return analysis_; }
    [[nodiscard]] const SliceSearchPtr& slices() const { return slices_; }
    /// The search for hidden slices runs here, whenever the evidence or the columns to leave out change. Until it ends,
    /// slices() is null.
    [[nodiscard]] Job& sliceJob() const { return *sliceJob_; }
    /// Why it failed, if it did.
    [[nodiscard]] const QString& sliceFault() const { return sliceFault_; }
    /// Starts it again, after it was cancelled or failed.
    void searchSlices();
    [[nodiscard]] const StudyFile& file() const { return file_; }
    [[nodiscard]] const QString& path() const { return file_.path; }
    [[nodiscard]] bool isModified() const;
    [[nodiscard]] QUndoStack* undoStack() const { return undoStack_; }
    /// Whatever loads a cohort runs here, so that one load replaces another.
    [[nodiscard]] Job& loading() { return loading_; }
    /// For one piece of work that no other may replace, such as saving a file. It goes when that ends.
    Job& newJob();

    /// Throws InputError, and changes nothing, if the terms do not fit the evidence. If the cohort has changed since
    /// the study was saved, its attestations are cleared, and warned() says so.
    void open(Study study, EvidencePtr evidence, StudyFile file);
    void close();
    /// Throws InputError.
    void save(const QString& path);

    /// One step of undo. A change that the rules do not allow is not made: refused() says why, and this gives false.
    bool edit(const QString& name, const std::function<void(Terms&)>& change);
    /// As edit(), but the cohort is first measured again if the study has another calibrator, and read again if it
    /// reads it differently or if `reload`.
    void change(const QString& name, const Study& study, bool reload = false);
    bool change(const QString& name, Study study, EvidencePtr evidence);

    /// The edits between these two are one step of undo, or none if they end where they began.
    void beginGesture();
    void endGesture();
    [[nodiscard]] bool isInGesture() const { return gesture_ > 0; }

    [[nodiscard]] std::optional<std::size_t> selectedBin() const { return selectedBin_; }
    void selectBin(std::optional<std::size_t> bin);

    /// Which rows the inspector lists.
    [[nodiscard]] RowSet listedRows() const { return listedRows_; }
    void listRows(RowSet set);

    /// Whether probabilities and counts are shown on logarithmic scales. It starts as the scores call for.
    [[nodiscard]] bool isLogarithmic() const { return logarithmic_; }
    void setLogarithmic(bool logarithmic);
    /// 0 where scales are linear.
    [[nodiscard]] double logFloor() const;

    /// For the tour's exercise, whatever gives away the cheapest threshold can be hidden.
    [[nodiscard]] bool isCheapestHidden() const { return isCheapestHidden_; }
    void hideCheapest(bool hidden);

Q_SIGNALS:
    /// Another study, or none.
    void opened();
    void changed();
    void selectionChanged();
    void jobAdded(calibrant::Job* job);
    void refused(const QString& message);
    /// Something that holds for the whole study, and must not be missed.
    void warned(const QString& message);
    /// Something was done that does not show by itself, such as a file that was written.
    void finished(const QString& message);
    /// Views never call each other; the shell takes the user there.
    void destinationRequested(calibrant::Destination place);

private:
    struct State {
        Study study;
        EvidencePtr evidence;
        bool operator==(const State&) const = default;
    };
    class Edit;

    [[nodiscard]] EvidencePtr evidenceInHistory(const CohortPtr& rows, const std::optional<CalibratorPlan>& plan) const;
    [[nodiscard]] Analysis analysisOf(const State& state) const;
    void show(State state, Analysis analysis);
    void reset(State state, Analysis analysis, StudyFile file);

    State state_;
    Analysis analysis_;
    StudyFile file_;
    FilesInUse inUse_;
    QUndoStack* undoStack_;
    Breakdowns* breakdowns_;
    Job loading_;
    Job* sliceJob_;
    SliceSearchPtr slices_;
    QString sliceFault_;
    int evidenceRevision_ = 0;
    RowSet listedRows_ = RowSet::InBin;
    int gesture_ = 0;
    int gestures_ = 0;
    std::optional<std::size_t> selectedBin_;
    bool logarithmic_ = false;
    bool isCheapestHidden_ = false;
};

} // namespace calibrant
