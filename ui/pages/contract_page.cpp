#include "pages/contract_page.h"

#include "document/preferences.h"
#include "document/study_document.h"
#include "panels/plot_card.h"
#include "panels/prompts.h"
#include "panels/summary_view.h"
#include "panels/widgets.h"
#include "plots/reliability_plot.h"
#include "study/export.h"
#include "study/files.h"

#include <QFileInfo>

namespace calibrant {

ContractPage::ContractPage()
    : verdict_(heading({})), explanation_(paragraph()), terms_(new SummaryView("The contract's terms")),
      plot_(new ReliabilityPlot(ReliabilityPlot::Drags::Nothing)), signers_(column({})) {
    verdict_->setObjectName("contractVerdict");
    QPushButton* trust = button("Trust a public key…", [this] {
        chooseFile(this, "The signer's public key", "Public keys (*.pub *.pem)", QFileInfo(path_).path(),
                   [this](const QString& path) { trustKey(path); });
    });
    trust->setToolTip(
        asTooltip("Get the .pub file from the signer, by a way that you trust. A contract cannot vouch for itself."));
    banner_ = card(row({verdict_, Grow{explanation_}, trust}, 10));
    connect(plot_, &ReliabilityPlot::binPicked, plot_, &ReliabilityPlot::setSelectedBin);
    QWidget* evidence = widgetOf(column({Grow{plotCard(heading("Reliability and support, as signed"), plot_)},
                                         card(column({heading("Signers"), signers_}))},
                                        10));
    setLayout(column({banner_, Grow{evenly({card(column({heading("Terms"), Grow{terms_}})), evidence})}}, 10));
}

void ContractPage::open(const QString& path) {
    std::string text = readSmallFile(path.toStdString());
    try {
        Envelope::parse(text);
    } catch (const InputError& error) {
        throw inFile(path.toStdString(), InputError(std::string("This is not a signed contract. ") + error.what()));
    }
    path_ = path;
    text_ = std::move(text);
    refresh();
}

void ContractPage::trustKey(const QString& path) {
    try {
        const PublicKey key = loadPublicKey(path.toStdString());
        if (!Envelope::parse(text_).isSignedBy(key)) {
            tell(this, "This key did not sign this contract",
                 "Another key did, or the contract was changed afterwards. The key was not added to those that you "
                 "trust.");
            return;
        }
        preferences::trustKey(QFileInfo(path).fileName(), key);
        refresh();
    } catch (const InputError& error) {
        tell(this, "The key cannot be read", error.what());
    }
}

void ContractPage::showVerdict(const Verification& verification) {
    constexpr std::array verdicts{"✗ Not trusted",   "✗ Not valid",        "✗ Not qualified",
                                  "✗ Not valid yet", "✗ Evidence too old", "✗ Expired"};
    const Tone tone = verification.valid() ? Tone::Good : Tone::Bad;
    setTone(banner_, tone);
    setTone(verdict_, tone);
    verdict_->setText(verification.rejection ? verdicts.at(static_cast<std::size_t>(*verification.rejection))
                                             : "✓ Trusted and valid");
    QString explanation = verification.valid()
                              ? "A key that you trust signed exactly these terms, and they are in force."
                              : qs(verification.message);
    if (verification.rejection == Rejection::Untrusted) {
        explanation += " What follows is only what the file claims.";
    }
    explanation_->setText(explanation);
}

void ContractPage::showSigners(const Envelope& envelope) {
    clear(signers_);
    const auto addLine = [&](const QString& verdict, Tone tone, const std::string& fingerprint, QWidget* action) {
        auto* name = new ElidedLabel(tone);
        auto* id = new ElidedLabel(Tone::Muted);
        name->setText(verdict);
        id->setText(qs(fingerprint));
        signers_->addLayout(row({Grow{column({name, id}, 0)}, action}));
    };
    std::set<std::string> shown;
    for (const preferences::TrustedKey& trusted : preferences::trustedKeys()) {
        if (envelope.isSignedBy(trusted.key)) {
            shown.insert(trusted.key.fingerprint());
            addLine("✓ Trusted: " + trusted.name, Tone::Good, trusted.key.fingerprint(),
                    link("Stop trusting", [this, key = trusted.key] {
                        preferences::distrustKey(key);
                        refresh();
                    }));
        }
    }
    for (const Envelope::Signature& signature : envelope.signatures()) {
        if (shown.size() < 8 && shown.insert(signature.keyId).second) {
            addLine("✗ Not trusted: an unconfirmed signature that claims this key", Tone::Bad, signature.keyId,
                    label());
        }
    }
    if (shown.empty()) {
        signers_->addWidget(label("No one has signed this contract.", Tone::Bad));
    }
}

void ContractPage::refresh() {
    std::vector<PublicKey> keys;
    std::ranges::transform(preferences::trustedKeys(), std::back_inserter(keys), &preferences::TrustedKey::key);
    showVerdict(verify(text_, keys, now()));
    showSigners(Envelope::parse(text_));
    try {
        const UntrustedContract file = UntrustedContract::parse(text_);
        std::vector<SummaryLine> lines = summarize(file.contract);
        lines.insert(lines.end(), {{"Contract id", file.id}, {"File", path_.toStdString()}});
        terms_->display(std::move(lines));
        const Report& report = file.contract.report;
        plot_->display(report, file.contract.terms, isRareEvent(report.all) ? 1e-5 : 0);
        plot_->show();
    } catch (const InputError& error) {
        terms_->display({{"Unreadable", error.what()}});
        plot_->hide();
    }
}

} // namespace calibrant
