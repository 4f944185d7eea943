#include "import/import_dialog.h"

#include "base/format.h"
#include "cohort/bad_rows.h"
#include "cohort/read_cohort.h"
#include "import/filter_list.h"
#include "import/roles_form.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/summary_view.h"
#include "widgets/text_table.h"

#include <QCheckBox>
#include <QComboBox>

namespace calibrant {
namespace {

constexpr std::size_t kShownRows = 100;

QString roleOfColumn(const std::string& column, const ImportSettings& settings) {
    constexpr std::array<std::pair<std::string ImportSettings::*, const char*>, 8> roles{
        {{&ImportSettings::score, "Score"},
         {&ImportSettings::label, "Outcome"},
         {&ImportSettings::time, "Date"},
         {&ImportSettings::weight, "Weight"},
         {&ImportSettings::entity, "Entity"},
         {&ImportSettings::by, "Group"},
         {&ImportSettings::count, "Case count"},
         {&ImportSettings::events, "Event count"}}};
    for (const auto& [role, name] : roles) {
        if (!column.empty() && settings.*role == column) {
            return name;
        }
    }
    return std::ranges::count(settings.id, column) > 0 ? "Case id" : "";
}

std::vector<SummaryLine> describeBadRows(const Findings& findings) {
    std::vector<SummaryLine> lines;
    for (const BadRows& bad : findings.badRows) {
        std::vector<std::string> others;
        for (std::size_t i = 1; i < bad.examples.size(); ++i) {
            const BadRows::Example& example = bad.examples[i];
            const bool differs = !bad.column.empty() && example.value != bad.examples[0].value;
            others.push_back(std::to_string(example.line) + (differs ? " (" + inQuotes(example.value) + ")" : ""));
        }
        const auto unlisted = static_cast<double>(bad.count - bad.examples.size());
        lines.push_back(
            {format::counted(static_cast<double>(bad.count), "row"),
             bad.describe(bad.examples[0]) +
                 (others.empty() ? ""
                                 : "\nAlso on lines " + join(others) +
                                       (unlisted > 0 ? " and " + format::amount(unlisted) + " more." : "."))});
    }
    return lines;
}

QString describeGoodRows(const Cohort& cohort) {

    return qs(format::counted(cohort.rows, "row") + " with " + format::counted(cohort.events, "event") +
              " can be used" +
              (cohort.findings.filteredOut > 0
                   ? "; the filters leave out " + format::amount(static_cast<double>(cohort.findings.filteredOut))
                   : "") +
              ".");
}

struct Look {
    Preview top;
    std::shared_ptr<const Preview> sample;
    Proposal proposal;
};

Look lookAt(const CohortSource& source, Progress& progress) {
    Look look{previewOf(source, progress), nullptr, {}};
    try {
        look.sample = std::make_shared<Preview>(
            leavesRolesOpen(source.settings, look.top.columns) ? sampleOf(source, progress) : look.top);
    } catch (const InputError&) {
        // Reading the rows will say what is wrong, and by then another sheet can be chosen.
        look.sample = std::make_shared<Preview>(look.top);
    }
    look.proposal = proposeSettings(*look.sample, source.settings);
    return look;
}

/// What must still be chosen before the rows can be read.
QString missingChoice(const ImportSettings& settings) {
    if (settings.score.empty()) {
        return "Choose the column of the model's scores.";
    }
    if (settings.label.empty() && settings.count.empty() && settings.events.empty()) {
        return "Choose the column of the outcomes.";
    }
    return settings.asksAboutWeight ? "Under Weight, choose the column of sampling weights, or None." : "";
}

QString whereToAnswer(Question::About about) {
    switch (about) {
    case Question::About::Labels: return " Choose under Event is and No event is.";
    case Question::About::Dates: return " Choose under Date order.";
    case Question::About::Cells: break;
    }
    return {};
}

} // namespace

ImportDialog::ImportDialog(QWidget* parent, CohortSource source, OnRead onRead)
    : QDialog(parent), source_(std::move(source)), onRead_(std::move(onRead)), first_(source_.settings),
      sheet_(comboBox("Sheet", {},
                      [this](int /*index*/) {
                          source_.settings.sheet = sheet_->currentText().toStdString();
                          loadPreview();
                      })),
      sheetField_(widgetOf(row({label("Sheet"), sheet_}))),
      encoding_(comboBox("Encoding",
                         {"UTF-8", "windows-1252", "ISO-8859-1", "windows-1250", "windows-1251", "UTF-16LE",
                          "Shift_JIS", "GB18030", "macintosh"},
                         [this](int index) {
                             source_.settings.encoding = index == 0 ? "" : encoding_->currentText().toStdString();
                             loadPreview();
                         })),
      encodingField_(widgetOf(row({label("Encoding"), encoding_}))), table_(new TextTable("Preview of the rows")),
      roles_(new RolesForm), filters_(new FilterList), cautions_(paragraph()), verdict_(paragraph()),
      badRows_(new SummaryView("Bad rows")), skip_(new QCheckBox),
      open_(button("Open cohort", [this] { accept(); }, ButtonKind::Primary)) {
    setWindowTitle("Columns and filters");
    cautions_->setObjectName("importCautions");
    setTone(cautions_, Tone::Warning);
    cautions_->hide();
    verdict_->setObjectName("importVerdict");
    table_->setProperty("framed", true);
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    sheet_->setMinimumContentsLength(16);
    encoding_->setMinimumContentsLength(12);
    if (const QString encoding = qs(source_.settings.encoding); !encoding.isEmpty()) {
        if (encoding_->findText(encoding) < 0) {
            encoding_->addItem(encoding);
        }
        encoding_->setCurrentText(encoding);
    }
    open_->setDefault(true);
    pause_.setSingleShot(true);
    pause_.setInterval(150);
    connect(&pause_, &QTimer::timeout, this, &ImportDialog::checkRows);
    connect(roles_, &RolesForm::edited, this, &ImportDialog::choicesEdited);
    connect(filters_, &FilterList::edited, this, &ImportDialog::choicesEdited);
    connect(skip_, &QCheckBox::toggled, this, &ImportDialog::refreshOpenButton);
    connect(&job_, &Job::runningChanged, this, [this](bool running) {
        showVerdict(Tone::Muted, running ? "Reading the file…" : "Stopped. Change a choice to read the file again.");
    });

    auto* name = new ElidedLabel;
    name->setText(qs(fileNameOf(source_.path)));
    QFrame* findings = card(
        column({heading("What the file holds"), cautions_, verdict_, new ProgressStrip(job_), Grow{badRows_}, skip_}));
    QWidget* choices = scrolling(column({roles_, filters_, Stretch{}}, 8));
    choices->setMinimumHeight(300);
    setLayout(
        padded(column({row({heading("Which column is which?", 1.15), Grow{name}, sheetField_, encodingField_}, 10),
                       Grow{table_}, row({Grow{choices, 3}, Grow{findings, 2}}, 14),
                       row({Stretch{}, button("Cancel", [this] { reject(); }), open_})},
                      10),
               16, 14));
    sheetField_->hide();
    resize(1040, 640);
    loadPreview();
}

void ImportDialog::showVerdict(Tone tone, const QString& text) {
    verdict_->setText(text);
    setTone(verdict_, tone);
    badRows_->display({});
    skip_->hide();
    refreshOpenButton();
}

void ImportDialog::loadPreview() {
    checked_.reset();
    pause_.stop();
    roles_->setEnabled(false);
    filters_->setEnabled(false);
    cautions_->hide();
    job_.start([source = source_](Progress& progress) { return lookAt(source, progress); },
               [this](Look look) {
                   sample_ = look.sample;
                   showPreview(std::move(look.top), look.proposal.settings.where);
                   showProposal(std::move(look.proposal));
                   roles_->focusWhatIsMissing();
               },
               [this](const QString& message) {
                   table_->display({}, {});
                   showVerdict(Tone::Bad, message);
               });
}

void ImportDialog::showPreview(Preview preview, const std::vector<std::string>& filters) {
    preview_ = std::move(preview);
    sheet_->clear();
    for (const std::string& sheet : preview_.sheets) {
        sheet_->addItem(qs(sheet));
    }
    sheet_->setCurrentText(qs(preview_.sheet));
    sheetField_->setVisible(preview_.sheets.size() > 1);
    roles_->setEnabled(true);
    filters_->setEnabled(true);
    encodingField_->setVisible(preview_.sheets.empty());
    filters_->display(preview_.columns, filters);
}

void ImportDialog::showProposal(Proposal proposal) {
    isOutcomeProposed_ =
        isOutcomeProposed_ || source_.settings.label != proposal.settings.label || proposal.settings.label.empty();
    proposal_ = std::move(proposal);
    roles_->display(preview_.columns, proposal_.settings);
    choicesEdited();
    pause_.stop();
    checkRows();
}

void ImportDialog::showCautions() {
    const ImportSettings& settings = source_.settings;
    QStringList cautions;
    for (const ColumnQuestion& question : proposal_.questions) {
        const auto role = question.role == Role::Score ? &ImportSettings::score : &ImportSettings::label;
        const bool isAnswered =
            question.role == Role::Weight ? !settings.asksAboutWeight : settings.*role != proposal_.settings.*role;
        if (question.isAboutValues && !isAnswered) {
            cautions.append(question.error.what());
        }
    }
    cautions_->setText(cautions.join('\n'));
    cautions_->setVisible(!cautions.isEmpty());
}

/// Whether a column is the predicted class depends on which is the score.
void ImportDialog::reconsiderOutcome() {
    ImportSettings settings = source_.settings;
    settings.label.clear();
    job_.start([sample = sample_, settings](Progress& /*progress*/) { return chooseColumns(*sample, settings); },
               [this](Proposal proposal) {
                   if (proposal.settings.label != source_.settings.label) {
                       proposal.settings.positive = proposal.settings.negative = "";
                   }
                   showProposal(std::move(proposal));
               },
               [this](const QString& message) { showVerdict(Tone::Bad, message); });
}

void ImportDialog::refreshPreviewTable() {
    std::vector<TableColumn> columns{{"Line\n"}};
    std::vector<Tone> tones;
    for (const std::string& column : preview_.columns) {
        const QString role = roleOfColumn(column, source_.settings);
        columns.push_back({qs(column) + '\n' + (role.isEmpty() ? "" : "→ " + role), false});
        tones.push_back(role.isEmpty() ? Tone::Muted : Tone::Accent);
    }
    TableRows rows;
    for (std::size_t i = 0; i < std::min(kShownRows, preview_.rows.size()); ++i) {
        std::vector<Cell>& cells =
            rows.emplace_back(std::vector{Cell(QString::number(preview_.lines[i]), Tone::Muted)});
        for (std::size_t column = 0; column < tones.size(); ++column) {
            cells.emplace_back(qs(preview_.rows[i][column]), tones[column]);
        }
    }
    table_->display(std::move(columns), std::move(rows));
}

void ImportDialog::choicesEdited() {
    source_.settings = roles_->settings();
    ImportSettings& settings = source_.settings;
    settings.where = filters_->conditions();
    settings.isNew = first_.isNew || settings.by != first_.by || settings.where.size() != first_.where.size();
    isOutcomeProposed_ &=
        settings.label == proposal_.settings.label && settings.count.empty() && settings.events.empty();
    showCautions();
    job_.cancel();
    checked_.reset();
    showVerdict(Tone::Muted, "Reading the file…");
    refreshPreviewTable();
    pause_.start();
}

void ImportDialog::checkRows() {
    const ImportSettings& settings = source_.settings;
    if (isOutcomeProposed_ && !settings.score.empty() && settings.score != proposal_.settings.score) {
        reconsiderOutcome();
        return;
    }
    if (const QString missing = missingChoice(settings); !missing.isEmpty()) {
        showVerdict(Tone::Warning, missing);
        return;
    }
    job_.start(
        [source = source_](Progress& progress) {
            const auto cohort = std::make_shared<Cohort>(readCohort(source, progress, {.hashed = true}));
            return std::pair(cohort, objectionToSkipping(*cohort));
        },
        [this](const std::pair<std::shared_ptr<Cohort>, std::optional<InputError>>& read) {
            checked_ = read.first;
            showFindings(read.second);
        },
        [this](const QString& message) { showVerdict(Tone::Bad, message); });
}

void ImportDialog::showFindings(const std::optional<InputError>& objection) {
    roles_->displayLabels(*checked_);
    if (const auto& question = checked_->inference.question) {
        showVerdict(Tone::Warning, question->error.what() + whereToAnswer(question->about));
        return;
    }
    const std::uint64_t bad = checked_->findings.badRowCount();
    // Consent covers the rows that were listed when it was given, and no others.
    const bool isAgreed = !agreedSkips_ && first_.skipInvalid && !first_.isNew;
    agreedSkips_ = agreedSkips_.value_or(isAgreed ? bad : 0);
    const bool maySkip = bad > 0 && checked_->size() > 0 && (!objection || bad == agreedSkips_);
    std::vector<std::string> remarks = checked_->doubts;
    if (objection) {
        remarks.push_back((maySkip ? std::string(kDangerOfSkipping) + ' ' : "") + objection->what());
    }
    if (const QString text = qs(join(remarks, "\n")); checked_->size() == 0 || (bad > 0 && !maySkip)) {
        showVerdict(Tone::Bad, text.isEmpty() ? "No row can be used. Check the columns and the filters." : text);
    } else {
        const bool isClean = bad == 0 && text.isEmpty();
        showVerdict(isClean ? Tone::Good : Tone::Warning, (isClean ? "✓ " : text + (text.isEmpty() ? "" : "\n")) +
                                                              describeGoodRows(*checked_) +
                                                              (bad > 0 ? " These cannot:" : ""));
    }
    badRows_->display(describeBadRows(checked_->findings));
    skip_->setText(qs("Skip " + format::counted(static_cast<double>(bad), "bad row")));
    skip_->setChecked(isAgreed);
    skip_->setVisible(maySkip);
}

void ImportDialog::refreshOpenButton() {
    open_->setEnabled(checked_ && !checked_->inference.question && checked_->size() > 0 &&
                      (checked_->findings.badRows.empty() || skip_->isChecked()));
}

void ImportDialog::accept() {
    if (open_->isEnabled()) {
        checked_->source.settings.skipInvalid = !checked_->findings.badRows.empty();
        QDialog::accept();
        onRead_(checked_);
    }
}

} // namespace calibrant
