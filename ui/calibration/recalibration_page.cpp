#include "calibration/recalibration_page.h"

#include "base/format.h"
#include "document/preferences.h"
#include "import/import_dialog.h"
#include "insight/advice.h"
#include "plots/charts.h"
#include "views/verdict_look.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/number_box.h"
#include "widgets/plot_card.h"
#include "widgets/prompts.h"
#include "widgets/text_table.h"

#include <QComboBox>

namespace calibrant {
namespace {

Cell nameOf(const Candidate& candidate, bool isInUse) {
    constexpr std::array explanations{"A straight line in the log-odds. It needs few rows.",
                                      "Only softens or sharpens the scores. It cannot move the base rate.",
                                      "Like Platt, but can bend the two ends differently.",
                                      "Any rising shape. It needs many rows."};
    Cell cell((candidate.method ? capitalized(qs(kMethodNames(*candidate.method))) : "None") +
                  (isInUse ? " (in use)" : ""),
              Tone::Plain, isInUse);
    cell.tip =
        candidate.method ? explanations.at(static_cast<std::size_t>(*candidate.method)) : "The scores as they are.";
    return cell;
}

} // namespace

RecalibrationPage::RecalibrationPage(StudyDocument& document)
    : DocumentView(document), rows_(comboBox("Fit on", {"A share of this cohort", "A second cohort…"},
                                             [this](int choice) { chooseRows(choice); })),
      share_(new NumberBox("Share to fit on", 4)), status_(new ElidedLabel(Tone::Muted)), advice_(paragraph()),
      retry_(button("Try again", [this] { tryAll(); })),
      use_(button(
          "Use this calibrator", [this] { use(); }, ButtonKind::Primary)),
      table_(new TextTable("Calibrators")), map_(new ChartPlot("The map")), before_(new ChartPlot("Before")),
      after_(new ChartPlot("After")) {
    status_->setObjectName("fitStatus");
    advice_->setObjectName("fitAdvice");
    rows_->setMinimumContentsLength(18);
    table_->fixHeight(5);
    connect(share_, &NumberBox::refused, &document, &StudyDocument::refused);
    connect(share_, &NumberBox::entered, this, [this, &document](double share) {
        if (share > 0 && share < 1) {
            plan_.fitShare = share;
            refresh();
        } else {
            Q_EMIT document.refused("The share to fit on must be between 0 and 1, such as 0.5 or 50%.");
        }
    });
    connect(table_, &TextTable::rowPicked, this, [this](std::size_t row) {
        selected_ = row;
        showPictures();
    });
    connect(&job_, &Job::runningChanged, this, [this](bool running) {
        status_->setText(running ? "Fitting each calibrator…" : "Stopped.");
        retry_->setVisible(!running);
    });
    connect(&document, &StudyDocument::opened, this, [this] {
        job_.cancel();
        plan_ = {};
        tried_ = {};
        followed_ = {};
        candidates_.clear();
    });
    setLayout(column(
        {card(column({row({heading("Fit on"), rows_, share_, Grow{status_}, retry_, use_}), new ProgressStrip(job_),
                      table_, advice_})),
         Grow{evenly({plotCard(map_, "The probability that the selected calibrator gives each score."),
                      plotCard(before_, "The scores as they are, on the rows that the calibrator was not fitted on."),
                      plotCard(after_, "The same rows through the selected calibrator.")})}},
        10));
}

void RecalibrationPage::chooseRows(int choice) {
    if (choice == 0) {
        plan_.fit.reset();
    } else {
        chooseFile(this, "The cohort to fit on", kTableFilter, preferences::lastFolder(), [this](const QString& path) {
            present(new ImportDialog(this,
                                     {path.toStdString(), settingsForAnotherFile(document().study().cohort.settings)},
                                     [this](const CohortPtr& cohort) {
                                         plan_.fit = cohort->source;
                                         refresh();
                                     }));
        });
    }
    refresh();
}

void RecalibrationPage::tryAll() {
    candidates_.clear();
    showCandidates();
    job_.start([cohort = document().evidence()->source,
                plan = plan_](Progress& progress) { return tryCalibrators(cohort, plan, progress); },
               [this](std::vector<Candidate> candidates) {
                   candidates_ = std::move(candidates);
                   for (Candidate& each : candidates_) {
                       each.evidence = Job::freedOnWorker(each.evidence);
                   }
                   showCandidates();
                   const auto inUse = std::ranges::find_if(
                       candidates_, [&](const Candidate& each) { return each.method && isInUse(each); });
                   selected_ = inUse != candidates_.end() ? inUse - candidates_.begin() : choice().candidate;
                   status_->setText(qs("Judged on " + format::counted(candidates_[0].evidence->cohort->rows, "row") +
                                       (plan_.fit ? "" : " that no fit saw") + ", in the same bins" +
                                       (plan_.fit ? "; fitted on " + fileNameOf(plan_.fit->path) : "") + "."));
                   retry_->hide();
                   showCandidates();
               },
               [this](const QString& message) {
                   status_->setText("No calibrator could be tried.");
                   Q_EMIT document().refused(message);
               });
}

bool RecalibrationPage::isInUse(const Candidate& candidate) const {
    return document().study().calibrator ==
           (candidate.method ? std::optional(CalibratorPlan{*candidate.method, plan_.fit, plan_.fitShare})
                             : std::nullopt);
}

CalibratorChoice RecalibrationPage::choice() const {
    return chooseCalibrator(candidates_, analyses_, analysis(), document().study().calibrator.has_value());
}

void RecalibrationPage::showCandidates() {
    analyses_ = priceCandidates(candidates_, document().terms(), now());
    TableRows rows;
    for (const Candidate& candidate : candidates_) {
        const Analysis& result = analyses_[rows.size()];
        const Metrics& metrics = result.report.metrics;
        Cell logLoss = format::metric(metrics.logLoss.value);
        logLoss.tip = std::isinf(metrics.logLoss.value) ? "A forecast of exactly 0 or 1 was wrong." : "";
        Cell verdict = verdictCell(result.qualification);
        if (const std::string caveat = caveatOnCandidate(result, analysis()); !caveat.empty()) {
            verdict.text += qs(caveat);
            verdict.tone = Tone::Muted;
        }
        rows.push_back({nameOf(candidate, isInUse(candidate)), format::metric(metrics.brier.value), logLoss,
                        format::probability(result.report.largestOpenGap()), format::amount(result.totalCost()),
                        candidate.evidence ? verdict : Cell(qs(candidate.fault), Tone::Muted)});
    }
    table_->display({{"Calibrator", false},
                     {"Brier score", true, "Mean squared error. Lower is better."},
                     {"Log loss", true, "Lower is better."},
                     {"Largest gap", true, "Of the bins that are not held."},
                     {"Cost", true, "Of the judged rows, under the present costs and rule."},
                     {"Verdict", false, {}, true}},
                    std::move(rows));
    advice_->setText(candidates_.empty() ? QString() : qs(choice().reason));
    table_->markRow(candidates_.empty() ? std::nullopt : std::optional(selected_));
    showPictures();
}

void RecalibrationPage::showPictures() {
    const Candidate chosen = selected_ < candidates_.size() ? candidates_[selected_] : Candidate{};
    const auto draw = [&](ChartPlot* plot, std::size_t index) {
        Picture picture = charts::diagram(logFloor());
        if (index < analyses_.size()) {
            picture.dots.push_back(charts::binDots({}, analyses_[index].report.bins));
        }
        plot->display(std::move(picture));
    };
    draw(before_, 0);
    draw(after_, selected_);
    map_->display(chosen.evidence && chosen.evidence->calibrator
                      ? charts::calibratorMap(*chosen.evidence->calibrator, logFloor())
                      : charts::blank("Select a calibrator, to see how it changes each score."));
    use_->setEnabled(chosen.evidence && !isInUse(chosen));
    use_->setText(chosen.method || !chosen.evidence ? "Use this calibrator" : "Use no calibrator");
}

void RecalibrationPage::use() {
    const Candidate chosen = candidates_.at(selected_);
    Study study = document().study();
    study.calibrator.reset();
    if (chosen.method) {
        study.calibrator = {*chosen.method, plan_.fit, plan_.fitShare};
        document().change("use a calibrator", study, chosen.evidence);
    } else {
        document().change("use no calibrator", study);
    }
}

void RecalibrationPage::refresh() {
    const auto& own = document().study().calibrator;
    if (followed_.renew(own) && own) {
        plan_ = *own;
    }
    rows_->setCurrentIndex(plan_.fit ? 1 : 0);
    share_->setVisible(!plan_.fit);
    share_->display(plan_.fitShare);
    if (tried_.renew(document().evidence()->source, plan_.fit, plan_.fitShare)) {
        tryAll();
    }
    if (!document().isInGesture() &&
        shown_.renew(document().terms(), logFloor(), own, analysis().qualification.verdict())) {
        showCandidates();
    }
}

} // namespace calibrant
