#include "shell/help_dialog.h"

#include "widgets/controls.h"
#include "widgets/prompts.h"
#include "widgets/summary_view.h"

#include <QDialog>
#include <QFile>
#include <QRegularExpression>

namespace calibrant {

namespace {

/// The rows of the table in docs/glossary.md, but for its head.
std::vector<SummaryLine> glossary() {
    QFile file(":/glossary.md");
    const QString text = file.open(QIODevice::ReadOnly) ? file.readAll() : "";
    std::vector<SummaryLine> lines;
    for (const QRegularExpressionMatch& row :
         QRegularExpression(R"(\n\| ([A-Z][^|]*) \| ([^|]+) \|)").globalMatch(text)) {
        lines.push_back({row.captured(1).toStdString(), row.captured(2).toStdString()});
    }
    return lines;
}

} // namespace

void showHelp(QWidget* parent) {
    auto* steps = new SummaryView("From a cohort to a contract");
    steps->display({
        {"1", "Open a cohort: past cases, each with the model's score and what really happened."},
        {"2", "Read the verdict. It says whether the probabilities can be trusted, and offers a remedy for each check "
              "that fails."},
        {"3", "Set what a false positive and a false negative cost. The threshold follows; drag it to see what another "
              "would cost."},
        {"4", "Export the contract. A service that verifies it decides by these terms, and holds any case that they do "
              "not cover."},
    });
    auto* words = new SummaryView("What the words mean");
    words->display(glossary());
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("How it works");
    dialog->setLayout(padded(column({Grow{row({Grow{column({heading(steps->accessibleName(), 1.15), Grow{steps}}), 1},
                                               Grow{column({heading(words->accessibleName(), 1.15), Grow{words}}), 2}},
                                              24)},
                                     row({Stretch{}, button("Close", [dialog] { dialog->accept(); })})}),
                             20, 16));
    dialog->resize(1000, 640);
    present(dialog);
}

} // namespace calibrant
