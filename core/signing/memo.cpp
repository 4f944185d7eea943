#include "signing/memo.h"

#include "base/format.h"
#include "insight/action_figures.h"
#include "insight/cost_questions.h"
#include "policy/report_json.h"
#include "policy/verdict.h"
#include "signing/diff.h"

namespace calibrant {
namespace {

using format::amount;

class MemoWriter {
public:
    MemoWriter(const MemoSubject& subject, const MemoTrust& trust, Instant now)
        : subject_(subject), trust_(trust), policy_(subject.contract.terms), report_(subject.contract.report),
          now_(now),
          verdict_(qualify(report_, policy_, subject.signedAs ? subject.signedAs->claims.contract.notBefore : now)) {}

    [[nodiscard]] ReportSections sections() const {
        return {opening(), reliability(), costs(), sensitivity(), checks(), accountability()};
    }

private:
    [[nodiscard]] std::string standing() const {
        if (!subject_.signedAs) {
            return "A draft: these terms are not signed.";
        }
        return "Signed as version " + std::to_string(subject_.signedAs->claims.contract.version) +
               ". By the trust file of whoever saved this memo, it is " + trust_.standing +
               (trust_.isConfirmed ? "." : ", so what follows is only what the file claims.");
    }

    [[nodiscard]] ReportSection opening() const {
        ReportSection section;
        section.say(toText(dayOf(now_)) + ". " + standing());
        const auto event = policy_.scope.names.find("event");
        section.say("The model estimates the probability of " +
                    (event != policy_.scope.names.end() ? event->second : "the event") + ". The policy is: " +
                    (policy_.hasGroups() ? "each group has its own threshold, as listed below."
                                         : describeRule(policy_, report_)) +
                    " On " + format::counted(report_.all.rows, "past case") + " it would have acted on " +
                    amount(actionRatesOf(report_).actedRows) + ", held " + amount(report_.held.rows) +
                    " without a decision, and cost " + amount(report_.bill(policy_).total()) +
                    (policy_.costs.unit.empty() ? "" : ' ' + policy_.costs.unit) + ". The threshold comes from " +
                    describeSource(policy_.rule.source) +
                    (policy_.rule.reason.empty() ? ". " : " (" + policy_.rule.reason + "). ") +
                    describeOrigin({policy_, report_, verdict_}));
        section.say("The verdict on the evidence: " + asciiLower(titleOf(verdict_.verdict())) + ". " +
                    describeVerdict(verdict_, policy_) +
                    (!verdict_.qualified() ? " So this cannot be signed; see the checks."
                                           : (verdict_.unchecked.empty() ? "" : " Some checks had nothing to go on.")));
        if (policy_.capacity) {
            section.say(describeLimit(policy_, report_));
        }
        if (!subject_.changes.empty()) {
            section.say("Changed since the version before: " + subject_.changes);
        }
        return section;
    }

    static ReportSection reliability() {
        return {"Can the probabilities be trusted?",
                {Paragraph{"Each point compares what the model predicted with what happened; on the diagonal they "
                           "agree. The bars show how many cases each point rests on."},
                 ReportFigure{{ReportFigure::Plot::Reliability}}}};
    }

    [[nodiscard]] ReportSection costs() const {
        ReportTable table{"lrrrrr", {"Action", "If the event happens", "If it does not", "Cases", "Events", "Cost"}};
        const auto unitCost = [&](double cost) { return policy_.hasGroups() ? "by group" : amount(cost); };
        for (const BillLine& line : billLinesOf(policy_, report_)) {
            table.rows.push_back({line.action, unitCost(line.price.ifEvent), unitCost(line.price.ifNoEvent),
                                  amount(line.cases.rows), amount(line.cases.events), amount(line.cost)});
        }
        table.rows.push_back({"Total", "", "", amount(report_.all.rows), amount(report_.all.events),
                              amount(report_.bill(policy_).total())});
        ReportSection section{"What it costs", {table}};
        if (!policy_.costs.hold) {
            section.say("No price was set for a held case, so it counts as the dearest action would.");
        }
        if (const auto& noise = subject_.noise) {
            section.say("Another cohort of this size would cost " + format::interval(noise->totalCost, amount) +
                        ", 19 times in 20. " + join(describe(*noise, policy_, report_), " "));
        }
        return section;
    }

    [[nodiscard]] ReportSection sensitivity() const {
        using enum ReportFigure::Plot;
        ReportSection section{.title = "What if the costs are wrong?", .startsPage = true};
        if (const auto& found = subject_.sensitivity) {
            section.say(join(describe(*found, policy_, report_), " ") +
                        " Left: the cost of each threshold. Right: the avoidable cost, were the two errors to cost "
                        "more or less.");
            section.blocks.emplace_back(ReportFigure{{TotalCost, AvoidableCost}});
            return section;
        }
        section.say(std::string(subject_.evidence
                                    ? "This is worked out only for a table of two actions for all groups."
                                    : "Working this out takes the cohort's rows, which a contract does not hold.") +
                    " Below, the cheapest action at each probability is the one whose line is lowest" +
                    (policy_.capacity ? ", before the limit is applied." : "."));
        section.blocks.emplace_back(ReportFigure{{ExpectedCosts}});
        return section;
    }

    [[nodiscard]] ReportSection checks() const {
        std::vector<std::string> passed;
        std::vector<std::string> unchecked;
        for (std::size_t i = 0; i < kGateTitles.size(); ++i) {
            const auto gate = static_cast<Gate>(i);
            const std::string claim(kGateTitles.at(i));
            if (verdict_.isUnchecked(gate)) {
                unchecked.push_back(gate == Gate::HeldOut ? "How a calibrator was fitted, since none is used."
                                                          : "Whether " + asciiLower(claim) + '.');
            } else if (!verdict_.hasFailed(gate)) {
                passed.push_back(claim + '.');
            }
        }
        std::vector<SummaryLine> lines;
        for (const Failure& failure : verdict_.failures) {
            lines.push_back({"FAILED", failure.message()});
        }
        lines.insert(lines.end(), {{"Passed", passed.empty() ? "None." : join(passed, " ")},
                                   {"Could not check", unchecked.empty() ? "None." : join(unchecked, " ")}});
        return {"Checks", {tableOf(lines)}};
    }

    [[nodiscard]] ReportSection accountability() const {
        const auto& file = subject_.signedAs;
        const Contract& contract = file ? file->claims.contract : subject_.contract;
        std::vector<SummaryLine> lines;
        for (const SummaryLine& line : summarize(contract)) {
            if (line.topic != SummaryLine::Topic::Capacity && line.topic != SummaryLine::Topic::Verdict &&
                (file || line.topic != SummaryLine::Topic::VersionAndDates)) {
                lines.push_back({line.heading, line.text.empty() ? "None yet." : line.text});
            }
        }
        lines.push_back({"Signers", file ? trust_.signers : "None yet."});
        if (file) {
            lines.push_back({"Contract id", file->claims.id});
        }
        lines.insert(lines.end(), {{"Evidence id", contract.evidenceId},
                                   {"Report id", reportId(contract.evidenceId, policy_, report_)}});
        return {"Scope, owners and signers", {tableOf(lines)}};
    }

    const MemoSubject& subject_;
    const MemoTrust& trust_;
    const ResolvedPolicy& policy_;
    const Report& report_;
    Instant now_;
    Qualification verdict_;
};

} // namespace

MemoSubject MemoSubject::ofContract(const ContractFile& file, const EvidencePtr& open) {
    const Contract& contract = file.claims.contract;
    const bool isItsEvidence =
        open && open->id == contract.evidenceId && open->checks.calibratorId == contract.report.checks.calibratorId;
    return {contract, isItsEvidence ? open : nullptr, file};
}

std::optional<MemoSubject> MemoSubject::ofDraft(const EvidencePtr& evidence, const Analysis& analysis) {
    // As a contract would hold the report, it names no case.
    std::optional<Contract> draft = contractOf(*evidence, analysis);
    if (!draft) {
        return std::nullopt;
    }
    draft->settings = statedSettingsOf(*evidence->cohort);
    return MemoSubject{*draft, evidence, {}};
}

void MemoSubject::complete(const std::vector<ContractFile>& known, Progress& progress) {
    if (evidence) {
        noise = noiseOf(*evidence, contract.terms, contract.report, progress);
        sensitivity = sensitivityOf(*evidence, contract.terms, contract.report);
    }
    const auto idOf = [](const Contract& each) { return reportId(each.evidenceId, each.terms, each.report); };
    const std::string id = idOf(contract);
    for (const ContractFile& file : known) {
        if (!signedAs && idOf(file.claims.contract) == id) {
            signedAs = file;
        }
    }
    for (const ContractFile& file : known) {
        if (signedAs && file.claims.id == signedAs->claims.contract.supersedes) {
            changes = describeChanges(file.claims.contract, signedAs->claims.contract);
        }
    }
}

std::string memoTitle(const MemoSubject& subject) {
    const std::string& name = subject.contract.terms.policyName;
    return "Decision memo: " + (name.empty() ? "unnamed policy" : name);
}

ReportSections memoSections(const MemoSubject& subject, const MemoTrust& trust, Instant now) {
    return MemoWriter(subject, trust, now).sections();
}

} // namespace calibrant
