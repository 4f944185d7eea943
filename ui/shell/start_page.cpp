#include "shell/start_page.h"

#include "document/preferences.h"
#include "import/query_dialog.h"
#include "widgets/controls.h"

#include <QFileInfo>

namespace calibrant {

StartPage::StartPage() : recent_(column({}, 3)) {
    const auto panel = [](QLayout* layout) {
        QFrame* frame = card(layout);
        padded(layout, 18, 16);
        return frame;
    };
    const auto example = [&](Example which, const QString& name, const QString& description) {
        QHBoxLayout* buttons =
            row({button("Open the " + name.toLower(), [this, which] { Q_EMIT exampleChosen(which); }), Stretch{}});
        if (which == Example::Lab) {
            buttons->insertWidget(0, button("Take the tour", [this] { Q_EMIT tourRequested(); }));
        }
        return Grow{panel(column({heading(name), paragraph(description, Tone::Muted), Stretch{}, buttons}, 8))};
    };
    QLabel* logo = label();
    logo->setPixmap(QIcon(":/icons/calibrant.svg").pixmap(QSize(52, 52), devicePixelRatioF()));
    QWidget* body =
        widgetOf(column({row({logo, Grow{column({heading("Calibrant", 2),
                                                 paragraph("See whether a model's probabilities can be trusted, find "
                                                           "the threshold that costs least, and sign the policy.",
                                                           Tone::Muted)},
                                                2)}},
                             16),
                         8,
                         panel(row({Grow{column({heading("Your own file"),
                                                 paragraph("A table with a score and an outcome for each case, a saved "
                                                           "study, or a contract. You can also drop it on this window.",
                                                           Tone::Muted)})},
                                    button(
                                        "Open a file…", [this] { Q_EMIT openRequested(); }, ButtonKind::Primary)},
                                   24)),
                         row({example(Example::Lab, "Lab cohort",
                                      "900 synthetic cases with perfect probabilities. A needless review costs 12 and "
                                      "a missed event 80. Is 0.5 the cheapest threshold?"),
                              example(Example::Fraud, "Fraud cohort",
                                      "150,000 synthetic card payments with channels and dates, 1% of them fraud. The "
                                      "model ranks well, but has a flaw worth finding.")},
                             12),
                         row({link("Monitor a policy that is already live", [this] { Q_EMIT monitorRequested(); }),
                              link("Use a table that is in a database", [this] { showQueryDialog(this); }), Stretch{}},
                             24),
                         panel(column({heading("Recent files"), recent_}))},
                        12));
    body->setMaximumWidth(780);
    setLayout(column({scrolling(
        padded(column({Stretch{}, row({Stretch{}, Grow{body, 20}, Stretch{}}), Stretch{}, Stretch{}}), 16, 16))}));
}

void StartPage::showEvent(QShowEvent* /*event*/) {
    clear(recent_);
    for (const QString& path : preferences::recentFiles()) {
        const QFileInfo file(path);
        auto* folder = new ElidedLabel(Tone::Muted);
        folder->setText(file.path());
        recent_->addLayout(row({link(asButtonText(fontMetrics().elidedText(file.fileName(), Qt::ElideMiddle, 380)),
                                     [this, path] { Q_EMIT fileChosen(path); }),
                                Grow{folder}},
                               12));
    }
    if (recent_->count() == 0) {
        recent_->addWidget(label("The files that you open will be listed here.", Tone::Muted));
    }
}

} // namespace calibrant
