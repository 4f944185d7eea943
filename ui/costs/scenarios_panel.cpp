#include "costs/scenarios_panel.h"

#include "base/format.h"
#include "contract/summary.h"
#include "document/edits.h"
#include "insight/cost_questions.h"
#include "plots/cost_charts.h"
#include "views/verdict_look.h"
#include "widgets/controls.h"
#include "widgets/plot_card.h"
#include "widgets/text_table.h"

#include <QLineEdit>

namespace calibrant {

ScenariosPanel::ScenariosPanel(StudyDocument& document)
    : DocumentView(document), name_(textBox("Scenario name", "Name it, e.g. finance's view")),
      pin_(button("Pin the present costs and threshold", [this] { pin(); })),
      use_(button("Make it current",
                  [this] {
                      editSelected("use a scenario", [](Study& study, std::size_t i) {
                          study.terms = withScenario(study.terms, study.scenarios[i]);
                      });
                  })),
      remove_(button("Remove",
                     [this] {
                         editSelected("remove a scenario", [](Study& study, std::size_t i) {
                             study.scenarios.erase(study.scenarios.begin() + static_cast<std::ptrdiff_t>(i));
                         });
                     })),
      table_(new TextTable("Scenarios")), plot_(new ChartPlot("Cost curves")) {
    connect(name_, &QLineEdit::returnPressed, this, &ScenariosPanel::pin);
    connect(table_, &TextTable::rowPicked, this, &ScenariosPanel::refreshIfShown);
    setLayout(column({Grow{card(column({row({Grow{name_}, pin_, 20, use_, remove_}), Grow{table_}})), 2},
                      Grow{plotCard(plot_, "Each scenario's total cost by threshold, with a point at its own. One with "
                                           "more than two actions has no single curve."),
                           3}},
                     10));
}

void ScenariosPanel::pin() {
    Study study = document().study();
    const std::string typed = name_->text().trimmed().toStdString();
    const std::string name = typed.empty() ? "Scenario " + std::to_string(study.scenarios.size() + 1) : typed;
    if (!study.terms.costs || study.terms.groups || study.scenarios.size() == kMaxScenarios ||
        std::ranges::count(study.scenarios, name, &Scenario::name) > 0) {
        Q_EMIT document().refused(
            QString(
                "A scenario needs a name of its own and one cost table for all groups, and a study keeps at most %1.")
                .arg(kMaxScenarios));
        return;
    }
    study.scenarios.push_back({name, *study.terms.costs, study.terms.rule, study.terms.capacity});
    name_->clear();
    document().change("pin a scenario", study);
}

void ScenariosPanel::editSelected(const QString& name, const std::function<void(Study&, std::size_t)>& change) {
    Study study = document().study();
    change(study, table_->currentIndex().row() - 1);
    document().change(name, study);
}

void ScenariosPanel::refresh() {
    const Study& study = document().study();
    pin_->setEnabled(policy() != nullptr);
    if (!document().isInGesture() &&
        shown_.renew(document().evidenceRevision(), study.terms, study.scenarios, logFloor(), document().slices())) {
        TableRows rows;
        Picture picture{{probabilityAxis("Threshold", logFloor()), {}}};
        const auto add = [&](const QString& name, const Analysis& priced) {
            const ResolvedPolicy* own = priced.policy();
            const std::vector<double>& thresholds = priced.report.cutoffs;
            const auto ofCosts = [&](const auto& figure) {
                return format::amount(own != nullptr ? figure() : kUndefined);
            };
            rows.push_back({{name, Tone::Plain, rows.empty()},
                            ofCosts([&] { return own->costs.actions.back().price.ifNoEvent; }),
                            ofCosts([&] { return own->costs.actions.front().price.ifEvent; }),
                            describeThresholds(thresholds),
                            describeSource(priced.terms->rule.source),
                            format::amount(priced.totalCost()),
                            ofCosts([&] { return priced.report.bill(*own).avoidable(); }),
                            verdictCell(priced.qualification)});
            if (own != nullptr && thresholds.size() == 1) {
                const Series& line = picture.chart.series.emplace_back(
                    charts::costCurve(charts::nthLine(name, rows.size() - 1), *document().evidence(), *own,
                                      priced.report, picture.chart.x));
                picture.dots.push_back({{}, {{{thresholds[0], priced.totalCost()}, Marker::Disc, line.tone}}});
            }
        };
        add("Current", analysis());
        for (const Scenario& scenario : study.scenarios) {
            add(qs(scenario.name),
                price(*document().evidence(), withScenario(study.terms, scenario), now(), document().slices().get()));
        }
        picture.chart.y = axisFor("Total cost", picture.chart.series, logFloor() > 0);
        table_->display({{"Scenario", false},
                         {"False positive"},
                         {"False negative"},
                         {"Threshold"},
                         {"From", false},
                         {"Total cost"},
                         {"Avoidable"},
                         {"Verdict", false, {}, true}},
                        std::move(rows));
        plot_->display(std::move(picture));
    }
    use_->setEnabled(table_->currentIndex().row() > 0);
    remove_->setEnabled(use_->isEnabled());
}

} // namespace calibrant
