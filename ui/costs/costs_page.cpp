#include "costs/costs_page.h"

#include "contract/save_memo.h"
#include "costs/capacity_panel.h"
#include "costs/cost_table_panel.h"
#include "costs/group_costs_panel.h"
#include "costs/noise_panel.h"
#include "costs/scenarios_panel.h"
#include "costs/sensitivity_panel.h"
#include "document/edits.h"
#include "insight/cost_questions.h"
#include "widgets/controls.h"
#include "widgets/sub_tabs.h"

#include <QComboBox>
#include <QLineEdit>

namespace calibrant {

CostsPage::CostsPage(StudyDocument& document)
    : DocumentView(document),
      // In the order of Source. A capacity is a limit on any of them, and is set under Capacity.
      source_(comboBox("Source of the threshold",
                       {"The cost model", "The cohort minimum", "A regulation", "An experiment", "Set by hand"},
                       [this](int index) { chooseSource(static_cast<Source>(index)); })),
      reason_(textBox("Reason", "Why? A contract needs it")), price_(paragraph({}, Tone::Muted)) {
    price_->setObjectName("origin");
    source_->setMinimumContentsLength(15);
    connect(reason_, &QLineEdit::editingFinished, this, [this, &document] {
        if (reason_->isModified()) {
            reason_->setModified(false);
            document.edit("give the reason",
                          [this](Terms& terms) { terms.rule.reason = reason_->text().trimmed().toStdString(); });
        }
    });
    auto* parts =
        new SubTabs("Questions about costs",
                    {{"Cost table", lazilyOn<CostTablePanel>(document)},
                     {"Capacity", lazilyOn<CapacityPanel>(document)},
                     {"If costs are wrong", lazilyOn<SensitivityPanel>(document)},
                     {"How sure we are", lazilyOn<NoisePanel>(document)},
                     {"By group", lazilyOn<GroupCostsPanel>(document)},
                     {"Scenarios", lazilyOn<ScenariosPanel>(document)}},
                    button("Save a decision memo…", [this, &document] { saveMemo(this, document, std::nullopt); }));
    setLayout(column(
        {card(row({heading("The threshold comes from"), source_, Grow{reason_, 2}, Grow{price_, 3}})), Grow{parts}},
        6));
}

void CostsPage::chooseSource(Source source) {
    const RuleSource next = ruleSourceOf(source, thresholdsToEdit(analysis()));
    document().edit("change the threshold's source", [&](Terms& terms) {
        terms.setRule(next, std::holds_alternative<ChosenRule>(next) ? terms.rule.reason : "");
    });
}

void CostsPage::refresh() {
    const ResolvedRule& rule = analysis().terms->rule;
    source_->setEnabled(policy() != nullptr);
    source_->setCurrentIndex(static_cast<int>(rule.followsCosts() ? Source::CostModel : rule.source));
    reason_->setVisible(rule.isChosen());
    if (!reason_->isModified() && reason_->text() != qs(rule.reason)) {
        reason_->setText(qs(rule.reason));
    }
    price_->setText(qs(describeOrigin(analysis())));
}

} // namespace calibrant
