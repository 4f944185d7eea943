#include "shell/help_dialog.h"

#include "widgets/controls.h"
#include "widgets/prompts.h"
#include "widgets/summary_view.h"

#include <QDialog>

namespace calibrant {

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
    words->display({
        {"Row", "One past case in the cohort."},
        {"Event", "What the model forecasts, such as a chargeback."},
        {"Threshold", "The probability from which a case is acted on."},
        {"False positive", "A needless action: the case was acted on, and there was no event."},
        {"False negative", "A missed event: the case was not acted on, and the event happened."},
        {"Cost model", "The threshold that follows from your costs, if the probabilities are right."},
        {"Cohort minimum", "The threshold that would have cost least on these very rows, with hindsight."},
        {"Hold", "To give no decision. The service passes the case to a person or a fallback."},
        {"Bin", "A range of scores. [0.1, 0.2) is from 0.1 up to, but not including, 0.2."},
        {"Gap", "How far a bin's forecast is from the share of events that it really had."},
        {"Thin", "Of a bin: too few rows to judge it."},
        {"Miscalibrated", "Of a bin: its gap is too large, and more than chance explains. If it may be chance, the bin "
                          "is inconclusive."},
        {"Biased", "Of a wider range of scores: its risk is understated or overstated beyond chance, even where each "
                   "gap is small."},
        {"Brier score", "The mean squared error of the probabilities. Lower is better."},
        {"Calibrator", "A map that mends the probabilities. It is fitted on rows that are then set aside."},
        {"Entity", "The person, card or account behind a row. None may count twice."},
        {"Final", "Of an outcome: enough days have passed that it cannot change."},
        {"Batch", "The cases that share one capacity, such as a day's."},
        {"Study", "Your saved work: which cohort, and the costs, bins and other terms."},
        {"Trust file", "The list of whose signatures count, and which versions may serve."},
    });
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
