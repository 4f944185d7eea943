#include "contract/draft_terms_panel.h"

#include "contract/audit_panel.h"
#include "contract/term_fields.h"
#include "policy/signing_rules.h"
#include "widgets/controls.h"

#include <QCheckBox>

namespace calibrant {

DraftTermsPanel::DraftTermsPanel(StudyDocument& document)
    : DocumentView(document), fields_(new TermFields), missing_(paragraph({}, Tone::Muted)) {
    fields_->addHeading("What it covers");
    fields_->addScope();
    fields_->addHeading("Costs and actions");
    fields_->addCostTerms();
    fields_->addHeading("Who answers for it");
    fields_->addOwners();
    connect(fields_, &TermFields::edited, this, &DraftTermsPanel::commit);
    QVBoxLayout* layout = column({missing_, fields_, 4, heading("I confirm that")});
    for (const TermField& attestation : kAttestations) {
        auto* box = attestations_.emplace_back(new QCheckBox(qs(attestation.label)));
        connect(box, &QCheckBox::clicked, this, [&document, key = std::string(attestation.key)](bool confirmed) {
            document.edit("change an attestation", [&](Terms& terms) {
                confirmed ? void(terms.attest.insert(key)) : void(terms.attest.erase(key));
            });
        });
        layout->addWidget(box);
    }
    layout->addSpacing(4);
    layout->addWidget(new AuditPanel(document));
    layout->addStretch();
    layout->setContentsMargins(0, 0, 8, 0);
    styleAsCard(this, column({scrolling(layout)}));
}

void DraftTermsPanel::commit() {
    if (!fields_->isTypedIn() || !document().isOpen()) {
        return;
    }
    Terms terms = document().terms();
    const QString fault = fields_->read(terms, false);
    document().edit("edit the terms", [&](Terms& edited) { edited = terms; });
    if (!fault.isEmpty()) {
        Q_EMIT document().refused(fault);
    } else if (!fields_->hasHalfAWindow()) {
        fields_->forgetTyping();
    }
}

void DraftTermsPanel::refresh() {
    fields_->display(document().terms());
    for (std::size_t i = 0; i < attestations_.size(); ++i) {
        attestations_[i]->setChecked(document().terms().attest.contains(kAttestations.at(i).key));
        attestations_[i]->setVisible(needsAttestation(kAttestations.at(i), analysis().qualification));
    }
    const bool isComplete = missingForSigning(analysis().terms, analysis().qualification).empty();
    missing_->setText(
        !analysis().qualification.qualified()
            ? "The evidence is " + qs(kVerdictNames(analysis().qualification.verdict())) + "; the Overview says why."
            : (isComplete ? "✓ The draft is complete, and can be exported."
                          : "To be signed, it needs costs, each box that is not optional, and each statement below."));
}

} // namespace calibrant
