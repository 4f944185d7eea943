#include "panels/outcome_panel.h"

#include "base/format.h"
#include "panels/text_table.h"
#include "panels/widgets.h"

namespace calibrant {
namespace {

using format::amount;
using format::counted;

class OutcomeRows {
public:
    OutcomeRows(const Analysis& analysis, bool isWeighted) : costs_(analysis.terms.costs), isWeighted_(isWeighted) {
        const Report& report = analysis.report;
        const CostTable table = costs_.value_or(CostTable::ofErrors(0, 0));
        if (report.ranges.size() == 2) {
            add("True positive", report.ranges[1], table.actions[1].price, true, "Acted on, and the event happened.");
            add("False positive", report.ranges[1], table.actions[1].price, false, "Acted on, but there was no event.");
            add("False negative", report.ranges[0], table.actions[0].price, true,
                "Not acted on, and the event happened.");
            add("True negative", report.ranges[0], table.actions[0].price, false,
                "Not acted on, and there was no event.");
        }
        for (std::size_t i = 0; report.ranges.size() > 2 && i < report.ranges.size(); ++i) {
            const Action& action = table.actions[i];
            add(qs(action.name) + ", event", report.ranges[i], action.price, true, {});
            add(qs(action.name) + ", no event", report.ranges[i], action.price, false, {});
        }
        if (report.ranges.size() == 1) {
            add("Events", report.ranges[0], {}, true, {});
            add("Non-events", report.ranges[0], {}, false, {});
        }
        if (report.held.rows > 0) {
            Cell held("Held");
            held.tip = "No decision. Unless holding has a declared price, a held case costs as much as the dearest "
                       "action for its outcome.";
            const double cost = table.holdPrice().of(report.held);
            push(held, report.held.rows, report.held.weight(),
                 amount(costs_ ? cost / report.held.weight() : kUndefined), cost);
        }
        push({"Total", Tone::Plain, true}, report.all.rows, report.all.weight(), {},
             costs_ ? report.totalCost(table) : 0);
    }

    TableRows rows;

private:
    void add(const QString& name, const Sums& sums, const Price& price, bool isEvent, const QString& tip) {
        Cell title(name);
        title.tip = tip;
        const double weight = isEvent ? sums.eventWeight : sums.nonEventWeight;
        const double unit = isEvent ? price.ifEvent : price.ifNoEvent;
        push(title, isEvent ? sums.events : sums.nonEvents(), weight, amount(costs_ ? unit : kUndefined),
             weight * unit);
    }

    void push(const Cell& title, double count, double weight, const Cell& unit, double cost) {
        const auto figure = [&](double value) { return Cell(qs(amount(value)), Tone::Plain, title.bold); };
        std::vector<Cell>& row =
            rows.emplace_back(std::vector{title, figure(count), unit, figure(costs_ ? cost : kUndefined)});
        if (isWeighted_) {
            row.insert(row.begin() + 2, figure(weight));
        }
    }

    const std::optional<CostTable>& costs_;
    bool isWeighted_;
};

std::string answerOf(const Report& report, const CostTable& costs) {
    const double saving = report.avoidableCost(costs);
    if (saving == 0) {
        return "Yes. No other threshold costs less on this cohort.";
    }
    if (costs.actions.size() > 2) {
        return "No. The cohort minimum saves " + amount(saving) + ".";
    }
    const double cases = report.minimum.actions[1].rows - report.ranges[1].rows;
    const double events = report.minimum.actions[1].events - report.ranges[1].events;
    const double best = report.minimum.thresholds[0];
    return "No. " + (std::isinf(best) ? "Never acting" : "Moving it to " + format::probability(best)) +
           (cases > 0 ? " acts on " + counted(cases, "more case") + ", catches " + counted(events, "more event")
                      : " acts on " + counted(-cases, "fewer case") + ", misses " + counted(-events, "more event")) +
           " and saves " + amount(saving) + ".";
}

} // namespace

OutcomePanel::OutcomePanel(StudyDocument& document)
    : DocumentView(document), table_(new TextTable("Outcomes and costs")), answer_(paragraph({}, Tone::Muted)) {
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
    const auto& costs = analysis().terms.costs;
    answer_->setText("Is this the cheapest threshold? " +
                     qs(costs ? answerOf(report(), *costs) : "That depends on the costs, which are not declared yet."));
}

} // namespace calibrant
