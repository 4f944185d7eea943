#include "costs/cost_table_panel.h"

#include "costs/action_grid.h"
#include "insight/cost_questions.h"
#include "plots/charts.h"
#include "plots/cost_charts.h"
#include "study/cost_edits.h"
#include "widgets/controls.h"
#include "widgets/number_box.h"
#include "widgets/plot_card.h"

#include <QCheckBox>
#include <QComboBox>

namespace calibrant {

CostTablePanel::CostTablePanel(StudyDocument& document)
    : DocumentView(document),
      start_(comboBox("Starting point", {"Start from an illustration…"}, [this](int index) { startFrom(index); })),
      unit_(textBox("Unit", "e.g. USD")),
      add_(link("Add an action, such as abstaining",
                [&document] { document.edit("add an action", calibrant::addAction); })),
      pricesHold_(new QCheckBox("A held case has its own price")),
      hold_{new NumberBox("Cost of holding if the event happens", 9),
            new NumberBox("Cost of holding if it does not", 9)},
      remarks_(paragraph()), plot_(new ChartPlot("Expected cost of each action")) {
    remarks_->setObjectName("costRemarks");
    start_->setMinimumContentsLength(20);
    unit_->setMaximumWidth(90);
    for (const StartingPoint& point : startingPoints()) {
        start_->addItem(qs(point.name) + " (illustrative)");
    }
    pricesHold_->setToolTip(asTooltip("Otherwise it costs as much as the dearest action for its outcome, so that "
                                      "holding never looks like a saving."));
    connect(pricesHold_, &QCheckBox::clicked, this, [this](bool own) {
        editCosts("price held cases",
                  [own](CostTable& costs) { costs.hold = own ? std::optional(costs.holdPrice()) : std::nullopt; });
    });
    connect(unit_, &QLineEdit::editingFinished, this, [this] {
        unit_->setModified(false);
        editCosts("change the unit", [this](CostTable& costs) { costs.unit = unit_->text().trimmed().toStdString(); });
    });
    for (const auto& [box, outcome] : {std::pair(hold_[0], &Price::ifEvent), {hold_[1], &Price::ifNoEvent}}) {
        connect(box, &NumberBox::refused, &document, &StudyDocument::refused);
        connect(box, &NumberBox::entered, this, [this, cell = outcome](double cost) {
            editCosts("price held cases",
                      [&](CostTable& costs) { costs.hold.emplace(costs.holdPrice()).*cell = cost; });
        });
    }
    editor_ =
        widgetOf(column({new ActionGrid(document), add_, row({pricesHold_, Stretch{}, hold_[0], hold_[1]}),
                         row({label("Unit"), unit_, Grow{paragraph("Enter a gain as a negative cost.", Tone::Muted)}})},
                        8));
    setLayout(evenly(
        {card(column({scrolling(column(
             {row({heading("What each action costs"), Stretch{}, start_}), editor_, remarks_, Stretch{}}, 10))})),
         plotCard(
             plot_,
             "The policy takes whichever action's line is lowest. A threshold is where the lowest line changes.")}));
}

void CostTablePanel::editCosts(const QString& name, const std::function<void(CostTable&)>& change) {
    if (document().isOpen() && document().terms().costs) {
        document().edit(name, [&](Terms& terms) { change(costsToEdit(terms)); });
    }
}

void CostTablePanel::startFrom(int index) {
    start_->setCurrentIndex(0);
    if (index > 0) {
        document().edit("start from an illustration", [&](Terms& terms) {
            terms = withScenario(terms, {{}, startingPoints().at(index - 1).costs, {}, {}});
        });
        Q_EMIT document().finished("The illustration has replaced your costs and threshold. Undo brings them back.");
    }
}

void CostTablePanel::refresh() {
    const auto costs = policy() != nullptr ? std::optional(policy()->costs) : std::nullopt;
    const CostTable table = costs.value_or(CostTable::ofErrors(0, 0));
    editor_->setVisible(costs.has_value());
    add_->setEnabled(table.actions.size() < kMaxActions);
    pricesHold_->setChecked(table.hold.has_value());
    hold_[0]->display(table.holdPrice().ifEvent);
    hold_[1]->display(table.holdPrice().ifNoEvent);
    std::ranges::for_each(hold_, [&](NumberBox* box) { box->setEnabled(table.hold.has_value()); });
    if (!unit_->isModified()) {
        unit_->setText(qs(table.unit));
    }
    std::vector<std::string> remarks = remarksOnCosts(analysis());
    if (table.version == startingPoints()[0].costs.version) {
        remarks.emplace_back("This table began as an illustration. Replace each figure with your own; its version says "
                             "\"illustrative\" until you name one for the contract.");
    }
    remarks_->setText(costs ? qs(join(remarks, "\n\n"))
                            : "No costs are declared. Set the two in the sidebar, or start from an illustration.");
    setTone(remarks_, costs ? Tone::Warning : Tone::Muted);
    if (drawn_.renew(costs, logFloor())) {
        plot_->display(costs ? charts::expectedCosts(*costs, logFloor())
                             : charts::blank("Once there are costs, this shows where each action is the cheapest."));
    }
    plot_->setMarks(charts::thresholdGuides(costs ? costs->thresholds() : std::vector<double>(),
                                            analysis().terms.hasCapacity() ? "With no limit" : "Cost model"));
}

} // namespace calibrant
