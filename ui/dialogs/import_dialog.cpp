#include "dialogs/import_dialog.h"

#include "base/format.h"
#include "dialogs/filter_list.h"
#include "dialogs/roles_form.h"
#include "evidence/read_cohort.h"
#include "panels/notices.h"
#include "panels/summary_view.h"
#include "panels/text_table.h"
#include "panels/widgets.h"

#include <QCheckBox>
#include <QComboBox>

namespace calibrant {
namespace {

constexpr std::size_t kShownRows = 100;

QString roleOfColumn(const std::string& column, const Reading& reading) {
    constexpr std::array<std::pair<std::string Reading::*, const char*>, 8> roles{{{&Reading::score, "Score"},
                                                                                   {&Reading::label, "Outcome"},
                                                                                   {&Reading::time, "Date"},
                                                                                   {&Reading::weight, "Weight"},
                                                                                   {&Reading::entity, "Entity"},
                                                                                   {&Reading::by, "Group"},
                                                                                   {&Reading::count, "Case count"},
                                                                                   {&Reading::events, "Event count"}}};
    for (const auto& [role, name] : roles) {
        if (!column.empty() && reading.*role == column) {
            return name;
        }
    }
    return std::ranges::count(reading.id, column) > 0 ? "Case id" : "";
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

} // namespace

ImportDialog::ImportDialog(QWidget* parent, CohortSource source, OnRead onRead)
    : QDialog(parent), source_(std::move(source)), onRead_(std::move(onRead)),
      skipsAtFirst_(source_.reading.skipInvalid),
      sheet_(comboBox("Sheet", {},
                      [this](int /*index*/) {
                          source_.reading.sheet = sheet_->currentText().toStdString();
                          loadPreview();
                      })),
      sheetField_(widgetOf(row({label("Sheet"), sheet_}))),
      encoding_(comboBox("Encoding",
                         {"UTF-8", "windows-1252", "ISO-8859-1", "windows-1250", "windows-1251", "UTF-16LE",
                          "Shift_JIS", "GB18030", "macintosh"},
                         [this](int index) {
                             source_.reading.encoding = index == 0 ? "" : encoding_->currentText().toStdString();
                             loadPreview();
                         })),
      encodingField_(widgetOf(row({label("Encoding"), encoding_}))), table_(new TextTable("Preview of the rows")),
      roles_(new RolesForm), filters_(new FilterList), verdict_(paragraph()), badRows_(new SummaryView("Bad rows")),
      skip_(new QCheckBox), open_(button("Open cohort", [this] { accept(); }, ButtonKind::Primary)) {
    setWindowTitle("Columns and filters");
    verdict_->setObjectName("importVerdict");
    table_->setProperty("framed", true);
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    sheet_->setMinimumContentsLength(16);
    encoding_->setMinimumContentsLength(12);
    if (const QString encoding = qs(source_.reading.encoding); !encoding.isEmpty()) {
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
    QFrame* findings =
        card(column({heading("What the file holds"), verdict_, new ProgressStrip(job_), Grow{badRows_}, skip_}));
    QWidget* choices = scrolling(column({roles_, filters_, Stretch{}}, 8));
    choices->setMinimumHeight(275);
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
    job_.start([source = source_](Progress& progress) { return previewOf(source, progress); },
               [this](Preview preview) { showPreview(std::move(preview)); },
               [this](const QString& message) {
                   table_->display({}, {});
                   showVerdict(Tone::Bad, message);
               });
}

void ImportDialog::showPreview(Preview preview) {
    preview_ = std::move(preview);
    source_.reading = proposeReading(preview_, source_.reading).reading;
    sheet_->clear();
    for (const std::string& sheet : preview_.sheets) {
        sheet_->addItem(qs(sheet));
    }
    sheet_->setCurrentText(qs(source_.reading.sheet));
    sheetField_->setVisible(preview_.sheets.size() > 1);
    roles_->setEnabled(true);
    filters_->setEnabled(true);
    roles_->display(preview_.columns, source_.reading);
    roles_->focusWhatIsMissing();
    encodingField_->setVisible(preview_.sheets.empty());
    filters_->display(preview_.columns, source_.reading.where);
    choicesEdited();
    pause_.stop();
    checkRows();
}

void ImportDialog::refreshPreviewTable() {
    std::vector<TableColumn> columns{{"Line\n"}};
    std::vector<Tone> tones;
    for (const std::string& column : preview_.columns) {
        const QString role = roleOfColumn(column, source_.reading);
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
    source_.reading = roles_->reading();
    source_.reading.where = filters_->conditions();
    job_.cancel();
    checked_.reset();
    showVerdict(Tone::Muted, "Reading the file…");
    refreshPreviewTable();
    pause_.start();
}

void ImportDialog::checkRows() {
    const Reading& reading = source_.reading;
    if (reading.score.empty() || (reading.label.empty() && reading.count.empty() && reading.events.empty())) {
        showVerdict(Tone::Warning, reading.score.empty() ? "Choose the column of the model's scores."
                                                         : "Choose the column of the outcomes.");
        return;
    }
    job_.start(
        [source = source_](Progress& progress) {
            return std::make_shared<Cohort>(readCohort(source, progress, {.hashed = true}));
        },
        [this](std::shared_ptr<Cohort> cohort) {
            checked_ = std::move(cohort);
            showFindings();
        },
        [this](const QString& message) { showVerdict(Tone::Bad, message); });
}

void ImportDialog::showFindings() {
    roles_->displayLabels(*checked_);
    if (const auto& question = checked_->inference.question) {
        showVerdict(Tone::Warning, question->error.what() + QString(question->about == Question::About::Dates
                                                                        ? " Choose under Date order."
                                                                        : " Choose under Event is and No event is."));
        return;
    }
    const auto bad = static_cast<double>(checked_->findings.badRowCount());
    if (checked_->size() == 0) {
        showVerdict(Tone::Bad, "No row can be used. Check the columns, what the scores are, and the filters.");
    } else {
        showVerdict(bad > 0 ? Tone::Warning : Tone::Good,
                    (bad > 0 ? "" : "✓ ") + describeGoodRows(*checked_) + (bad > 0 ? " These cannot:" : ""));
    }
    badRows_->display(describeBadRows(checked_->findings));
    skip_->setText(qs("Skip " + format::counted(bad, "bad row")));
    // Consent covers the rows that were listed when it was given, and no others.
    skip_->setChecked(std::exchange(skipsAtFirst_, false));
    skip_->setVisible(bad > 0 && checked_->size() > 0);
}

void ImportDialog::refreshOpenButton() {
    open_->setEnabled(checked_ && !checked_->inference.question && checked_->size() > 0 &&
                      (checked_->findings.badRows.empty() || skip_->isChecked()));
}

void ImportDialog::accept() {
    if (open_->isEnabled()) {
        checked_->source.reading.skipInvalid = !checked_->findings.badRows.empty();
        QDialog::accept();
        onRead_(checked_);
    }
}

} // namespace calibrant
