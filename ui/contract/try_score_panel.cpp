#include "contract/try_score_panel.h"

#include "base/format.h"
#include "batch/decide.h"
#include "widgets/controls.h"
#include "widgets/text_table.h"

#include <QComboBox>
#include <QLineEdit>

namespace calibrant {
namespace {

std::string explain(const CaseDecision& decision, const Contract& contract) {
    const std::string probability = std::isnan(decision.probability)
                                        ? ""
                                        : "The probability is " + format::probability(decision.probability) + ". ";
    if (decision.reason == Reason::InvalidScore) {
        return "This is not a number on the contract's scale, which is " + kScaleNames(contract.settings.scale) + ".";
    }
    if (decision.reason == Reason::BelowResolution) {
        return probability + "That is too small to compute with.";
    }
    if (decision.reason == Reason::Unsupported) {
        return probability + "No evidence supports a decision there: it is in a held bin or group, or outside the "
                             "scores that the evidence covers.";
    }
    return probability + (decision.reason == Reason::Tie ? "That is just at a threshold. " : "") +
           (decision.claim ? "It gets this action only if it wins one of its batch's slots, for which it would save " +
                                 format::amount(*decision.claim) + "."
                           : "");
}

} // namespace

TryScorePanel::TryScorePanel()
    : score_(textBox("Score to try", "e.g. 0.35")),
      group_(comboBox("Group to try", {}, [this](int /*index*/) { refresh(); })), action_(heading({}, 1.7)),
      why_(paragraph()), caveat_(paragraph({}, Tone::Warning)), costs_(new TextTable("Expected costs")) {
    action_->setObjectName("triedAction");
    score_->setMaximumWidth(160);
    costs_->setMaximumWidth(460);
    connect(score_, &QLineEdit::textChanged, this, &TryScorePanel::refresh);
    styleAsCard(this, column({row({label("The model's score"), score_, group_, Stretch{}}), action_, why_, caveat_,
                              Grow{costs_}},
                             8));
}

void TryScorePanel::display(std::optional<Contract> contract, const QString& caveat) {
    contract_ = std::move(contract);
    QStringList groups;
    if (contract_) {
        std::ranges::transform(contract_->terms.members, std::back_inserter(groups),
                               [](const ResolvedPolicy& member) { return qs(member.group); });
    }
    setItems(group_, groups);
    group_->setVisible(!groups.isEmpty());
    caveat_->setText(caveat);
    refresh();
}

void TryScorePanel::refresh() {
    const std::string typed = score_->text().trimmed().toStdString();
    if (!contract_ || typed.empty()) {
        action_->clear();
        why_->setText(contract_ ? "Type a score, to see what these terms do with it."
                                : "There are no costs to decide by.");
        costs_->display({}, {});
        return;
    }
    NumberReader numbers;
    const Scale scale = contract_->settings.scale;
    const DecisionEngine engine(*contract_);
    const CaseDecision decision =
        engine.decide({{}, scoreInCell(typed, scale, numbers), group_->currentText().toStdString()});
    action_->setText(decision.action ? qs(decision.groupRule->costs.actions[*decision.action].name)
                                     : "Held: no decision");
    why_->setText(qs(explain(decision, *contract_)));
    TableRows rows;
    for (std::size_t i = 0; decision.action && i < decision.groupRule->costs.actions.size(); ++i) {
        rows.push_back({{qs(decision.groupRule->costs.actions[i].name), Tone::Plain, i == decision.action},
                        format::amount(decision.expectedCost(i))});
    }
    costs_->display(rows.empty() ? std::vector<TableColumn>()
                                 : std::vector<TableColumn>{{"Action", false}, {"Expected cost"}},
                    rows);
}

} // namespace calibrant
