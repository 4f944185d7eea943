#include "import/query_dialog.h"

#include "document/preferences.h"
#include "document/qt_text.h"
#include "files/small_files.h"
#include "sql/reducing_query.h"
#include "widgets/controls.h"
#include "widgets/prompts.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace calibrant {
namespace {

std::vector<std::string> listIn(const QLineEdit* box, QChar separator) {
    std::vector<std::string> items;
    for (const QString& item : box->text().split(separator)) {
        if (!item.trimmed().isEmpty()) {
            items.push_back(item.trimmed().toStdString());
        }
    }
    return items;
}

class QueryDialog final : public QDialog {
public:
    explicit QueryDialog(QWidget* parent) : QDialog(parent) {
        setWindowTitle("A table in a database");
        addFields();
        query_ = new QPlainTextEdit;
        query_->setAccessibleName("The query");
        query_->setReadOnly(true);
        query_->setTabChangesFocus(true);
        query_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
        query_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        status_ = paragraph();
        status_->setObjectName("queryStatus");
        status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        copy_ = button("Copy the query", [this] {
            QApplication::clipboard()->setText(query_->toPlainText());
            say(Tone::Good, "✓ Copied. " + nextStep());
        });
        save_ = button("Save the query…", [this] { save(); }, ButtonKind::Primary);
        setLayout(padded(
            column({heading("Too many rows to load? Leave them in the database", 1.15),
                    paragraph("This query groups the table's rows by score. Run it there, or send it to someone who "
                              "can, then open its result like any cohort.",
                              Tone::Muted),
                    Grow{row({Grow{scrolling(form_), 4}, Grow{query_, 5}}, 14)}, status_,
                    row({button("Close", [this] { reject(); }), Stretch{}, copy_, save_})},
                   10),
            16, 14));
        resize(1040, 640);
        refresh();
        table_->setFocus();
    }

private:
    QComboBox* addChoice(const QString& name, const QStringList& items, const QString& explanation) {
        QComboBox* box = comboBox(name, items, [this](int /*index*/) { refresh(); });
        box->setToolTip(asTooltip(explanation));
        form_->addRow(label(name), box);
        return box;
    }

    QLineEdit* addText(const QString& name, const QString& placeholder, const QString& explanation) {
        QLineEdit* box = textBox(name, placeholder);
        box->setToolTip(asTooltip(explanation));
        connect(box, &QLineEdit::textChanged, this, &QueryDialog::refresh);
        form_->addRow(label(name), box);
        return box;
    }

    void addRole(const QString& name, std::string ImportSettings::* role, const QString& placeholder,
                 const QString& explanation) {
        roles_.emplace_back(addText(name, placeholder, explanation), role);
    }

    void addFields() {
        form_->setContentsMargins({});
        form_->setVerticalSpacing(5);
        // In the order of Engine, and of Scale.
        engine_ = addChoice("Database", {"Spark SQL", "PostgreSQL", "DuckDB"}, "The engine that holds the table.");
        engine_->setCurrentIndex(static_cast<int>(QueryRequest().engine));
        table_ = addText("Table", "e.g. risk.scores", "A table or a view. Spell every name as the database does.");
        addRole("Score", &ImportSettings::score, "score", "The column of the model's output.");
        scale_ = addChoice("Scores are", {"Probabilities, 0 to 1", "Percentages, 0 to 100", "Log-odds (logits)"},
                           "The result has probabilities, whichever these are.");
        addRole("Outcome", &ImportSettings::label, "label", "The column of what really happened.");
        addRole("Event is", &ImportSettings::positive, "1, true or yes",
                "The outcome that means that the event happened.");
        addRole("No event is", &ImportSettings::negative, "the commonest other outcome",
                "Any third outcome is a bad row.");
        ids_ =
            addText("Case id", "none, so repeats go unchecked", "Several columns may be given, with commas between.");
        addRole("Entity", &ImportSettings::entity, "none",
                "The person, card or account behind a row. None may count twice.");
        addRole("Date", &ImportSettings::time, "none",
                "When the case was scored. The result keeps the first and the last.");
        addRole("Weight", &ImportSettings::weight, "none",
                "Sampling weights. The result has rows for each distinct weight.");
        addRole("Group", &ImportSettings::by, "none", "A column such as region. The result has rows for each group.");
        filters_ = addText("Only where", "e.g. split=test; date>=2027-01-01", "Conditions, with semicolons between.");
        QStringList digits;
        for (std::int64_t count = kFewestScoreDigits; count <= kMostScoreDigits; ++count) {
            digits.append(QString("%1 significant digits").arg(count));
        }
        digits_ = addChoice("Scores keep", digits,
                            "Scores are rounded down. Counts are exact for edges and thresholds with no more digits.");
        digits_->setCurrentIndex(kDefaultScoreDigits - kFewestScoreDigits);
    }

    [[nodiscard]] QueryRequest request() const {
        ImportSettings settings;
        for (const auto& [box, role] : roles_) {
            settings.*role = box->text().trimmed().toStdString();
        }
        settings.id = listIn(ids_, ',');
        settings.where = listIn(filters_, ';');
        settings.scale = static_cast<Scale>(scale_->currentIndex());
        return {static_cast<Engine>(engine_->currentIndex()), table_->text().toStdString(), settings,
                kFewestScoreDigits + digits_->currentIndex()};
    }

    [[nodiscard]] QString nextStep() const { return "To run it: " + qs(SqlDialect(request().engine).howToRun()); }

    void say(Tone tone, const QString& text) {
        status_->setText(text);
        setTone(status_, tone);
    }

    void refresh() {
        query_->clear();
        try {
            const bool isNamed = !table_->text().trimmed().isEmpty();
            query_->setPlainText(isNamed ? qs(reductionQuery(request())) : QString());
            say(Tone::Muted, isNamed ? nextStep() : "Name the table, and the query appears.");
        } catch (const InputError& error) {
            say(Tone::Bad, QString("✗ ") + error.what());
        }
        copy_->setDisabled(query_->document()->isEmpty());
        save_->setDisabled(query_->document()->isEmpty());
    }

    void save() {
        chooseNewFile(this, "Save the query", unusedPath(preferences::lastFolder(), "query", ".sql"),
                      Existing::AskToReplace, [this](const QString& path) {
                          try {
                              replaceFile(path.toStdString(), reductionQuery(request()));
                              say(Tone::Good, "✓ Saved as " + path + ". " + nextStep());
                          } catch (const InputError& error) {
                              say(Tone::Bad, QString("✗ ") + error.what());
                          }
                      });
    }

    QFormLayout* form_ = new QFormLayout;
    std::vector<std::pair<QLineEdit*, std::string ImportSettings::*>> roles_;
    QComboBox* engine_ = nullptr;
    QLineEdit* table_ = nullptr;
    QComboBox* scale_ = nullptr;
    QLineEdit* ids_ = nullptr;
    QLineEdit* filters_ = nullptr;
    QComboBox* digits_ = nullptr;
    QPlainTextEdit* query_;
    QLabel* status_;
    QPushButton* copy_;
    QPushButton* save_;
};

} // namespace

void showQueryDialog(QWidget* parent) {
    // Kept with what was typed, since a query often needs a second try.
    auto* dialog = parent->findChild<QDialog*>("queryDialog");
    if (dialog == nullptr) {
        dialog = new QueryDialog(parent);
        dialog->setObjectName("queryDialog");
    }
    present(dialog);
    dialog->setAttribute(Qt::WA_DeleteOnClose, false);
}

} // namespace calibrant
