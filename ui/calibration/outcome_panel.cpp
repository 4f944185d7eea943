#include "calibration/outcome_panel.h"

#include "base/format.h"
#include "insight/action_figures.h"
#include "widgets/controls.h"
#include "widgets/text_table.h"

namespace calibrant {
namespace {

using format::amount;
using format::counted;

class OutcomeRows {
public:
    OutcomeRows(const Analysis& analysis, bool isWeighted) : policy_(analysis.policy()), isWeighted_(isWeighted) {
        const Report& report = analysis.report;
        const std::vector<Sums>& taken = report.actions();
        const bool hasCosts = policy_ != nullptr;
        const Bill bill = hasCosts ? report.bill(*policy_) : Bill{std::vector<Price>(taken.size())};
        const auto add = [&](const QString& name, std::size_t action, bool isEvent, const QString& tip) {
            Cell title(name);
            title.tip = tip;
            const auto cell = isEvent ? &Price::ifEvent : &Price::ifNoEvent;
            const Sums& sums = taken[action];
            push(title, isEvent ? sums.events : sums.nonEvents(), isEvent ? sums.eventWeight : sums.nonEventWeight,
                 analysis.terms.hasGroups()
                     ? "by group"
                     : amount(hasCosts ? policy_->costs.actions[action].price.*cell : kUndefined),
                 bill.actions[action].*cell);
        };
        if (taken.size() == 2) {
            add("True positive", 1, true, "Acted on, and the event happened.");
            add("False positive", 1, false, "Acted on, but there was no event.");
            add("False negative", 0, true, "Not acted on, and the event happened.");
            add("True negative", 0, false, "Not acted on, and there was no event.");
        }
        for (std::size_t i = 0; taken.size() != 2 && i < taken.size(); ++i) {
            add(hasCosts ? qs(policy_->costs.actions[i].name) + ", event" : "Events", i, true, {});
            add(hasCosts ? qs(policy_->costs.actions[i].name) + ", no event" : "Non-events", i, false, {});
        }
        if (report.held.rows > 0) {
            Cell held("Held");
            held.tip = "No decision. Unless holding has a declared price, a held case costs as much as the dearest "
                       "action for its outcome.";
            push(held, report.held.rows, report.held.weight(),
                 amount(hasCosts ? bill.held / report.held.weight() : kUndefined), bill.held);
        }
        push({"Total", Tone::Plain, true}, report.all.rows, report.all.weight(), {}, bill.total());
    }

    TableRows rows;

private:
    void push(const Cell& title, double count, double weight, const Cell& unit, double cost) {
        const auto figure = [&](double value) { return Cell(qs(amount(value)), Tone::Plain, title.bold); };
        std::vector<Cell>& row =
            rows.emplace_back(std::vector{title, figure(count), unit, figure(policy_ != nullptr ? cost : kUndefined)});
        if (isWeighted_) {
            row.insert(row.begin() + 2, figure(weight));
        }
    }

    const ResolvedPolicy* policy_;
    bool isWeighted_;
};

std::string answerOf(const Report& report, const ResolvedPolicy& policy) {
    const double saving = report.bill(policy).avoidable();
    if (saving == 0) {
        return std::string("Yes. No other threshold ") + (report.allocation ? "within the limit " : "") +
               "costs less on this cohort.";
    }
    if (policy.costs.actions.size() > 2 || policy.hasGroups()) {
        return "No. The cohort minimum saves " + amount(saving) + (report.allocation ? " within the limit." : ".");
    }
    const auto [cases, events] = moveToMinimumOf(report);
    const double best = report.minimum.thresholds[0];
    return "No. " + (std::isinf(best) ? "Never acting" : "Moving it to " + format::probability(best)) +
           (cases > 0 ? " acts on " + counted(cases, "more case") + ", catches " + counted(events, "more event")
                      : " acts on " + counted(-cases, "fewer case") + ", misses " + counted(-events, "more event")) +
           " and saves " + amount(saving) + ".";
}

} // namespace

OutcomePanel::OutcomePanel(StudyDocument& document)
    : DocumentView(document), table_(new TextTable("Outcomes and costs")), answer_(paragraph({}, Tone::Muted)) {
    setObjectName("outcomeCard");
    answer_->setObjectName("cheapestAnswer");
    // Two lines, whatever it says, so that nothing shifts during a drag.
    answer_->setMinimumHeight(2 * answer_->fontMetrics().lineSpacing() + 2);
    answer_->setAlignment(Qt::AlignTop);
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    styleAsCard(this, column({Grow{table_}, answer_}, 4));
}

void OutcomePanel::refresh() {
    const bool isWeighted = document().evidence()->whole.tally.isWeighted();
    std::vector<TableColumn> columns{{"Outcome", false}, {"Count"}, {"Unit cost"}, {"Cohort cost"}};
    if (isWeighted) {
        columns.insert(columns.begin() + 2,
                       {"Weighted", true, "The cases that these rows stand for. Costs are counted on these."});
    }
    table_->display(columns, OutcomeRows(analysis(), isWeighted).rows);
    const std::string answer =
        policy() != nullptr ? answerOf(report(), *policy()) : "That depends on the costs, which are not declared yet.";
    answer_->setText("Is this the cheapest threshold? " + qs(document().isCheapestHidden() ? "" : answer));
}

} // namespace calibrant
