#include "contract/signed_contract_panel.h"

#include "document/edits.h"
#include "document/study_document.h"
#include "plots/reliability_plot.h"
#include "signing/export.h"
#include "widgets/controls.h"
#include "widgets/plot_card.h"
#include "widgets/summary_view.h"
#include "widgets/text_table.h"

namespace calibrant {
namespace {

TableRows signerRows(const Envelope& envelope, const Trust& trust, const std::string& policy) {
    TableRows rows;
    std::set<std::string> inRoles;
    for (const RoleStatus& role : rolesOf(envelope, trust, policy)) {
        inRoles.insert(role.signedBy.begin(), role.signedBy.end());
        const std::string missing = "✗ Needs " + std::to_string(role.needed - std::ssize(role.signedBy)) +
                                    " more of: " + (role.yetToSign.empty() ? "no one is left" : join(role.yetToSign));
        rows.push_back({role.role,
                        {qs(role.isMet() ? "✓ Signed by " + join(role.signedBy) : missing),
                         role.isMet() ? Tone::Good : Tone::Bad}});
    }
    std::set<std::string> known;
    for (const auto& [name, key] : trust.signers) {
        if (envelope.isSignedBy(key) && known.insert(key.fingerprint()).second && !inRoles.contains(name)) {
            rows.push_back({"none",
                            {qs(name) + (trust.revokedKeys.contains(key.fingerprint())
                                             ? " signed with a revoked key"
                                             : " signed, and has no role in your trust file"),
                             Tone::Warning}});
        }
    }
    for (const Envelope::Signature& signature : envelope.signatures()) {
        if (known.insert(signature.keyId).second) {
            rows.push_back({"none", {"Not confirmed: " + qs(signature.keyId), Tone::Warning}});
        }
    }
    return rows;
}

} // namespace

QStringList signersOf(const Envelope& envelope, const Trust& trust, const std::string& policy) {
    const std::vector<RoleStatus> roles = rolesOf(envelope, trust, policy);
    const auto roleOf = [&](const std::string& name) {
        const auto role = std::ranges::find_if(
            roles, [&](const RoleStatus& each) { return std::ranges::count(each.signedBy, name) > 0; });
        return role != roles.end() ? role->role : "no role, so not counted";
    };
    QStringList names;
    for (const auto& [name, key] : trust.signers) {
        if (!trust.revokedKeys.contains(key.fingerprint()) && envelope.isSignedBy(key)) {
            names.append(qs(name + " (" + roleOf(name) + ')'));
        }
    }
    if (const qsizetype others = std::ssize(envelope.signatures()) - names.size(); others > 0) {
        names.append(QString("%1 unconfirmed").arg(others));
    }
    return names;
}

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

void SignedContractPanel::display(const std::string& path, const std::string& text, const Trust& trust) {
    std::string policy;
    try {
        const UntrustedContract file = UntrustedContract::parse(text);
        std::vector<SummaryLine> lines = summarize(file.contract);
        lines.insert(lines.end(), {{"Contract id", file.id}, {"File", path}});
        terms_->display(std::move(lines));
        const Report& report = file.contract.report;
        plot_->display(report, shownTerms({file.contract.terms, report, {}}),
                       logarithmicFloor(report, file.contract.terms));
        policy = file.contract.terms.policy;
    } catch (const InputError& error) {
        terms_->display({{"Unreadable", error.what()}});
    }
    plot_->setVisible(!policy.empty());
    signers_->display({{"Role", false}, {"Signers", false, {}, true}},
                      signerRows(Envelope::parse(text), trust, policy));
}

} // namespace calibrant
