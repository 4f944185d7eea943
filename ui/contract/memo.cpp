#include "contract/memo.h"

#include "base/format.h"
#include "contract/signed_contract_panel.h"
#include "contract/standing.h"
#include "contract/summary.h"
#include "document/edits.h"
#include "document/own_trust.h"
#include "document/preferences.h"
#include "document/qt_text.h"
#include "files/small_files.h"
#include "insight/cost_questions.h"
#include "plots/cost_charts.h"
#include "plots/cost_plot.h"
#include "plots/reliability_plot.h"
#include "policy/report_json.h"
#include "signing/contract_files.h"
#include "signing/diff.h"
#include "widgets/prompts.h"

#include <QApplication>
#include <QBuffer>
#include <QPdfWriter>
#include <QTextDocument>

namespace calibrant {
namespace {

using format::amount;
using Rows = std::vector<std::vector<std::string>>;

struct Facts {
    /// Null for a contract whose cohort is not open. What takes the rows is then left out.
    EvidencePtr evidence;
    Analysis analysis;
    /// A contract of exactly these terms and this evidence.
    std::optional<ContractFile> signedAs;
    std::optional<SamplingNoise> noise = {};
    std::optional<Sensitivity> sensitivity = {};
    std::string changes = {};
};

std::string describeStanding(const ContractFile& file) {
    const Trust trust = own_trust::load();
    const Verification verification = verify(file.text, trust, now());
    const QString verdict = standingOf(verification, &file.claims.contract, trust).verdict.section(' ', 1);
    return "By the trust file of whoever saved this memo, it is " + verdict.toLower().toStdString() +
           (verification.signers().empty() ? ", so what follows is only what the file claims." : ".");
}

/// All text goes in through escaped().
class Memo {
public:
    Memo(const Facts& facts, double logFloor)
        : facts_(facts), terms_(facts.analysis.terms), report_(facts.analysis.report), costs_(terms_.costs.value()),
          logFloor_(logFloor) {
        const LightTheme onPaper;
        policy();
        costs();
        sensitivity();
        gates();
        accountability();
    }

    QByteArray pdf() {
        QBuffer buffer;
        buffer.open(QIODevice::WriteOnly);
        QPdfWriter writer(&buffer);
        writer.setTitle("Decision memo: " + qs(terms_.policy));
        writer.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, {}});
        QFont font(QApplication::font().family());
        font.setPointSizeF(9);
        document_.setDefaultFont(font);
        document_.setHtml("<body style='color:#1b2230'>" + html_ + "</body>");
        document_.print(&writer);
        return buffer.data();
    }

private:
    static QString escaped(const std::string& text) { return qs(text).toHtmlEscaped(); }
    void title(const char* text, bool onNewPage = false) {
        html_ += QString("<h3 style='color:#1c66a8;%1'>%2</h3>").arg(onNewPage ? "page-break-before:always" : "", text);
    }
    void paragraph(const std::string& text) { html_ += "<p>" + escaped(text) + "</p>"; }

    void table(const Rows& rows, bool hasFigures) {
        html_ += "<table width='100%' cellpadding='2' cellspacing='0'>";
        for (const auto& row : rows) {
            html_ += hasFigures && &row == rows.data() ? "<tr bgcolor='#e1edf8'>" : "<tr>";
            for (const std::string& cell : row) {
                const bool isFirst = &cell == row.data();
                html_ += QString(isFirst ? "<td style='white-space:nowrap; color:#5d6675; padding-right:10px'>"
                                         : (hasFigures ? "<td align='right'>" : "<td>")) +
                         escaped(cell) + "</td>";
            }
            html_ += "</tr>";
        }
        html_ += "</table>";
    }

    void pictures(const QString& images) { html_ += "<p>" + images + "</p>"; }
    QString image(PlotView& plot, QSize size, int width) {
        const QString name = "plot" + QString::number(++pictures_);
        document_.addResource(QTextDocument::ImageResource, QUrl(name), QImage::fromData(plot.exportedAt(size)));
        return QString("<img src='%1' width='%2'>").arg(name).arg(width);
    }
    QString image(const Picture& shown) {
        ChartPlot plot("");
        plot.display(shown);
        return image(plot, {400, 270}, 310);
    }

    void policy() {
        const Qualification& verdict = facts_.analysis.qualification;
        html_ += "<h1>Decision memo: " + escaped(terms_.policy.empty() ? "unnamed policy" : terms_.policy) + "</h1>";
        paragraph(toText(dayOf(now())) +
                  (facts_.signedAs ? ". Signed as version " + std::to_string(facts_.signedAs->claims.contract.version) +
                                         ". " + describeStanding(*facts_.signedAs)
                                   : ". A draft: these terms are not signed."));
        const auto event = terms_.scope.names.find("event");
        const Sums decided = report_.decided();
        paragraph(
            "The model estimates the probability of " +
            (event != terms_.scope.names.end() ? event->second : "the event") + ". The policy is: " +
            (terms_.groups ? "each group has its own threshold, as listed below." : describeRule(terms_, report_)) +
            " On " + format::counted(report_.all.rows, "past case") + " it would have acted on " +
            amount(decided.rows - report_.actions()[0].rows) + ", held " + amount(report_.held.rows) +
            " without a decision, and cost " + amount(report_.totalCost(costs_)) +
            (costs_.unit.empty() ? "" : ' ' + costs_.unit) + ". The threshold comes from " +
            describeSource(terms_.rule.source) +
            (terms_.rule.reason.empty() ? ". " : " (" + terms_.rule.reason + "). ") + describeOrigin(facts_.analysis) +
            (verdict.qualified()
                 ? " The evidence qualifies: no check fails" +
                       std::string(verdict.unchecked.empty() ? "." : ", though some had nothing to go on.")
                 : " The evidence does NOT qualify, so this cannot be signed; see the checks."));
        if (terms_.capacity) {
            paragraph(describeLimit(terms_, report_));
        }
        if (!facts_.changes.empty()) {
            paragraph("Changed since the version before: " + facts_.changes);
        }
        title("Can the probabilities be trusted?");
        paragraph("Each point compares what the model predicted with what happened; on the diagonal they agree. The "
                  "bars show how many cases each point rests on.");
        ReliabilityPlot plot(ReliabilityPlot::Drags::Nothing);
        plot.display(report_, shownTerms(facts_.analysis), logFloor_);
        pictures(image(plot, {760, 400}, 630));
    }

    void costs() {
        title("What it costs");
        const Bill bill = report_.bill(costs_);
        Rows rows{{"Action", "If the event happens", "If it does not", "Cases", "Events", "Cost"}};
        const auto add = [&](const std::string& name, const Price& price, const Sums& cases, double cost) {
            rows.push_back({name, terms_.groups ? "by group" : amount(price.ifEvent),
                            terms_.groups ? "by group" : amount(price.ifNoEvent), amount(cases.rows),
                            amount(cases.events), amount(cost)});
        };
        for (std::size_t i = 0; i < costs_.actions.size(); ++i) {
            add(costs_.actions[i].name, costs_.actions[i].price, report_.actions()[i],
                bill.actions[i].ifEvent + bill.actions[i].ifNoEvent);
        }
        add("held", costs_.holdPrice(), report_.held, bill.held);
        rows.push_back({"Total", "", "", amount(report_.all.rows), amount(report_.all.events), amount(bill.total())});
        table(rows, true);
        if (!costs_.hold) {
            paragraph("No price was set for a held case, so it counts as the dearest action would.");
        }
        if (const auto& noise = facts_.noise) {
            paragraph("Another cohort of this size would cost " + format::interval(noise->totalCost, amount) +
                      ", 19 times in 20. " + join(describe(*noise, facts_.analysis), " "));
        }
    }

    void sensitivity() {
        title("What if the costs are wrong?", true);
        if (!facts_.sensitivity) {
            paragraph(std::string(facts_.evidence
                                      ? "This is worked out only for a table of two actions for all groups."
                                      : "Working this out takes the cohort's rows, which a contract does not hold.") +
                      " Below, the cheapest action at each probability is the one whose line is lowest" +
                      (terms_.capacity ? ", before the limit is applied." : "."));
            pictures(image(charts::expectedCosts(costs_, logFloor_)));
            return;
        }
        paragraph(
            join(describe(*facts_.sensitivity, facts_.analysis), " ") +
            " Left: the cost of each threshold. Right: the avoidable cost, were the two errors to cost more or less.");
        CostPlot plot;
        plot.display(facts_.evidence, facts_.analysis, logFloor_);
        pictures(image(plot, {400, 270}, 310) + image(charts::avoidableMap(*facts_.sensitivity, costs_)));
    }

    void gates() {
        title("Checks");
        const Qualification& verdict = facts_.analysis.qualification;
        std::vector<std::string> passed;
        std::vector<std::string> unchecked;
        Rows rows;
        for (std::size_t i = 0; i < kGateTitles.size(); ++i) {
            if (const auto gate = static_cast<Gate>(i); !verdict.hasFailed(gate)) {
                const std::string claim(kGateTitles.at(i));
                if (!verdict.isUnchecked(gate)) {
                    passed.push_back(claim + '.');
                } else {
                    unchecked.push_back(gate == Gate::HeldOut ? "How a calibrator was fitted, since none is used."
                                                              : "Whether " + asciiLower(claim) + '.');
                }
            }
        }
        std::ranges::transform(verdict.failures, std::back_inserter(rows), [](const Failure& failure) {
            return std::vector<std::string>{"FAILED", failure.message()};
        });
        rows.insert(rows.end(), {{"Passed", passed.empty() ? "None." : join(passed, " ")},
                                 {"Could not check", unchecked.empty() ? "None." : join(unchecked, " ")}});
        table(rows, false);
    }

    void accountability() {
        title("Scope, owners and signers");
        Rows rows;
        Contract contract =
            facts_.signedAs ? facts_.signedAs->claims.contract : contractOf(*facts_.evidence, facts_.analysis);
        if (!facts_.signedAs) {
            contract.settings = statedSettingsOf(*facts_.evidence->cohort);
        }
        for (const SummaryLine& line : summarize(contract)) {
            if (line.heading != "Capacity" &&
                (facts_.signedAs || (line.heading != "Valid" && line.heading != "Policy"))) {
                rows.push_back({line.heading, line.text.empty() ? "None yet." : line.text});
            }
        }
        if (const auto& file = facts_.signedAs) {
            rows.insert(rows.end(), {{"Signers", signersOf(Envelope::parse(file->text), own_trust::load(),
                                                           file->claims.contract.terms.policy)
                                                     .join(", ")
                                                     .toStdString()},
                                     {"Contract id", file->claims.id}});
        } else {
            rows.push_back({"Signers", "None yet."});
        }
        const std::string& evidenceId =
            facts_.signedAs ? facts_.signedAs->claims.contract.evidenceId : facts_.evidence->id;
        rows.insert(rows.end(), {{"Evidence id", evidenceId}, {"Report id", reportId(evidenceId, terms_, report_)}});
        table(rows, false);
    }

    const Facts& facts_;
    const Terms& terms_;
    const Report& report_;
    const CostTable& costs_;
    double logFloor_;
    QTextDocument document_;
    QString html_;
    int pictures_ = 0;
};

Facts factsOfContract(const ContractFile& file, const EvidencePtr& open) {
    const Contract& contract = file.claims.contract;
    const bool isItsEvidence =
        open && open->id == contract.evidenceId && open->checks.calibratorId == contract.report.checks.calibratorId;
    return {isItsEvidence ? open : nullptr,
            {contract.terms, contract.report, qualify(contract.report, contract.terms, contract.notBefore)},
            file};
}

/// From the report as a contract would hold it, which names no case.
Facts factsOfDraft(const StudyDocument& document) {
    const Contract draft = contractOf(*document.evidence(), document.analysis());
    return {document.evidence(), {draft.terms, draft.report, qualify(draft.report, draft.terms, now())}, {}};
}

Facts completed(Facts facts, const std::vector<std::string>& recent, Progress& progress) {
    const std::vector<ContractFile> known = findContracts(recent, progress);
    if (const EvidencePtr& evidence = facts.evidence) {
        facts.noise = noiseOf(*evidence, facts.analysis, progress);
        facts.sensitivity = sensitivityOf(*evidence, facts.analysis);
        const std::string id = reportId(evidence->id, facts.analysis.terms, facts.analysis.report);
        for (const ContractFile& file : known) {
            const Contract& contract = file.claims.contract;
            if (!facts.signedAs && reportId(contract.evidenceId, contract.terms, contract.report) == id) {
                facts.signedAs = file;
            }
        }
    }
    for (const ContractFile& file : known) {
        if (facts.signedAs && file.claims.id == facts.signedAs->claims.contract.supersedes) {
            facts.changes = describeChanges(file.claims.contract, facts.signedAs->claims.contract);
        }
    }
    return facts;
}

} // namespace

void saveMemo(QWidget* parent, StudyDocument& document, const std::optional<ContractFile>& contract) {
    const Facts subject = contract ? factsOfContract(*contract, document.evidence()) : factsOfDraft(document);
    const Terms& terms = subject.analysis.terms;
    if (!terms.costs) {
        tell(parent, "A memo needs costs", "Set what a false positive and a false negative cost, in the sidebar.");
        return;
    }
    const double floor = contract ? logarithmicFloor(subject.analysis.report, terms)
                                  : (document.isLogarithmic() ? logarithmicFloor(document) : 0);
    const auto fail = [parent](const QString& message) { tell(parent, "The memo was not saved", message); };
    const QString stem = (terms.policy.empty() ? "decision" : qs(terms.policy)) +
                         (contract ? QString("-v%1").arg(contract->claims.contract.version) : "");
    chooseNewFile(parent, "Save the decision memo", unusedPath(preferences::lastFolder(), stem, "-memo.pdf"),
                  Existing::AskToReplace, [=, &document](const QString& path) {
                      const auto write = [=, &document](const Facts& facts) {
                          try {
                              replaceFile(path.toStdString(), Memo(facts, floor).pdf().toStdString());
                              Q_EMIT document.finished("The memo is saved as " + path + '.');
                          } catch (const InputError& error) {
                              fail(error.what());
                          }
                      };
                      document.loading().start([subject, recent = preferences::recentPaths()](
                                                   Progress& progress) { return completed(subject, recent, progress); },
                                               write, fail);
                  });
}

} // namespace calibrant
