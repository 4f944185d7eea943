#include "contract/signed_contract_panel.h"

#include "document/edits.h"
#include "document/log_scale.h"
#include "document/study_document.h"
#include "plots/reliability_plot.h"
#include "signing/export.h"
#include "widgets/controls.h"
#include "widgets/plot_card.h"
#include "widgets/summary_view.h"
#include "widgets/text_table.h"

namespace calibrant {

SignedContractPanel::SignedContractPanel()
    : terms_(new SummaryView("The contract's terms")), plot_(new ReliabilityPlot(ReliabilityPlot::Drags::Nothing)),
      signers_(new TextTable("Signers")) {
    signers_->setMaximumHeight(signers_->heightFor(3));
    connect(plot_, &ReliabilityPlot::binPicked, plot_, &ReliabilityPlot::setSelectedBin);
    setLayout(evenly(
        {card(column({terms_})),
         widgetOf(column(
             {card(column({signers_})), Grow{plotCard(heading("Reliability and support, as signed"), plot_)}}, 10))}));
}

void SignedContractPanel::display(const CheckedContract& checked) {
    if (const auto& file = checked.claims) {
        const Contract& contract = file->contract;
        std::vector<SummaryLine> lines = summarize(contract);
        lines.insert(lines.end(), {{"Contract id", file->id}, {"File", checked.path}});
        terms_->display(std::move(lines));
        plot_->display(contract.report, contract.terms, usualLogFloor(contract.report, contract.terms));
    } else {
        terms_->display({{"Unreadable", checked.fault}});
    }
    plot_->setVisible(checked.claims.has_value());
    signers_->display({{"Role", false}, {"Signers", false, {}, true}}, checked.signerRows);
}

} // namespace calibrant
