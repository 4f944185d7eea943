#pragma once

#include "cohort/column_choice.h"
#include "document/job.h"
#include "plots/theme.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;

namespace calibrant {

class FilterList;
class RolesForm;
class SummaryView;
class TextTable;

/// Previews a file and asks how to read it. Each choice is tried on the whole file, so that bad rows are listed
/// before anything is skipped.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    using OnRead = std::function<void(std::shared_ptr<const Cohort>)>;
    ImportDialog(QWidget* parent, CohortSource source, OnRead onRead);

private:
    void loadPreview();
    void showPreview(Preview preview, const std::vector<std::string>& filters);
    void showProposal(Proposal proposal);
    void showCautions();
    void reconsiderOutcome();
    void refreshPreviewTable();
    void choicesEdited();
    void checkRows();
    void showFindings(const std::optional<InputError>& objection);
    void showVerdict(Tone tone, const QString& text);
    void refreshOpenButton();
    void accept() override;

    CohortSource source_;
    OnRead onRead_;
    /// As it was when the dialog opened.
    const ImportSettings first_;
    /// How many bad rows the study had already agreed to skip. It is set by the first reading.
    std::optional<std::uint64_t> agreedSkips_;
    Preview preview_;
    std::shared_ptr<const Preview> sample_;
    Proposal proposal_;
    bool isOutcomeProposed_ = false;
    std::shared_ptr<Cohort> checked_;
    Job job_;
    QTimer pause_;

    QComboBox* sheet_;
    QWidget* sheetField_;
    QComboBox* encoding_;
    QWidget* encodingField_;
    TextTable* table_;
    RolesForm* roles_;
    FilterList* filters_;
    QLabel* cautions_;
    QLabel* verdict_;
    SummaryView* badRows_;
    QCheckBox* skip_;
    QPushButton* open_;
};

} // namespace calibrant
