#include "insight/advice.h"

#include "base/format.h"
#include "policy/cutoffs.h"
#include "policy/decision.h"
#include "policy/verdict.h"

namespace calibrant {
namespace {

using format::amount;

Advice adviceOnWrong(const Qualification& verdict) {
    if (verdict.failures[0].gate == Gate::Slices) {
        return {Advice::Kind::ImproveModel,
                "Improve the model: it is wrong for one kind of case, which one calibrator for all cannot mend. Check "
                "first that the slice's columns are known before the outcome."};
    }
    return {Advice::Kind::Recalibrate, verdict.hasFailed(Gate::Events)
                                           ? "Recalibrate on more rows: the probabilities are shown to be wrong, but "
                                             "these rows are too few to fit a calibrator on."
                                           : "Recalibrate: the probabilities are shown to be wrong, by more than the "
                                             "limits allow and chance explains."};
}

Advice adviceOnUnproven(const Qualification& verdict, const Gates& gates) {
    using enum Advice::Kind;
    const std::string lead = "nothing is shown to be wrong, but ";
    if (verdict.hasFailed(Gate::Events) || verdict.hasFailed(Gate::Regret)) {
        // With groups, it is each one's own events that count, and its failure says how many.
        const bool isKnown =
            verdict.regret && verdict.regret->moreEvents(gates.maxRegret) > 0 && !verdict.failures[0].group;
        return {CollectLabels, "Collect more labels: " + lead +
                                   (isKnown ? "it takes " + describeMoreEvents(*verdict.regret, gates.maxRegret) +
                                                  " to show that the probabilities are right."
                                            : "there are too few events to show that the probabilities are right.")};
    }
    if (verdict.hasFailed(Gate::Brier)) {
        return {ImproveModel, "Improve the model: " + lead + "it tells little more than the base rate does."};
    }
    if (verdict.hasFailed(Gate::Support) || verdict.hasFailed(Gate::Gap)) {
        return {CollectLabels,
                "Mend the bins, or collect more labels: " + lead + "some scores have too few rows to be judged."};
    }
    return {MendEvidence, "Mend the evidence: the probabilities are not shown to be wrong, but a check fails. " +
                              verdict.failures[0].finding};
}

} // namespace

Advice adviceOn(const Analysis& analysis) {
    using enum Advice::Kind;
    const Report& report = analysis.report;
    const Figure& auc = report.metrics.auc;

    if (auc.interval.high < 0.55) {
        return {
            ImproveModel,
            auc.interval.high < 0.5
                ? "Improve the model: it ranks events below non-events, so check first that the score is not reversed."
                : "Improve the model: it ranks cases hardly better than chance, which no calibrator or threshold can "
                  "mend."};
    }
    if (report.bins.empty()) {
        return {Recalibrate,
                "Recalibrate: these raw scores rank cases, but need a calibrator to become probabilities."};
    }
    switch (analysis.qualification.verdict()) {
    case Verdict::Wrong: return adviceOnWrong(analysis.qualification);
    case Verdict::Unproven: return adviceOnUnproven(analysis.qualification, analysis.terms->gates);
    case Verdict::Qualified: break;
    }
    if (const ResolvedPolicy* policy = analysis.policy()) {
        const Bill bill = report.bill(*policy);
        const double saving = bill.total() - bill.costModelTotal;
        if (saving > 0.01 * std::abs(bill.total())) {
            return {MoveThreshold,
                    "Move the threshold: the probabilities qualify, and the cost model's threshold would save " +
                        amount(saving) + " on this cohort."};
        }
    }
    return {Keep, "The probabilities qualify, so follow the cost model; to lower the cost further, improve the model."};
}

std::optional<BinNeeds> needsOf(const Bin& bin, const Analysis& analysis) {
    if (bin.status != BinStatus::Empty && bin.status != BinStatus::Thin && bin.status != BinStatus::Inconclusive) {
        return std::nullopt;
    }
    const Gates& gates = analysis.terms->gates;
    const Sums& sums = bin.sums;
    double rows = gates.minSupport;
    if (bin.status == BinStatus::Inconclusive) {
        // As for automatic bins: enough that three standard errors are within the allowed gap.
        const double rate =
            std::ranges::min({sums.meanScore(), sums.eventRate()}, {}, [](double p) { return std::abs(p - 0.5); });
        rows = std::max(sums.rows + 1, std::ceil(9 * rate * (1 - rate) / (gates.maxGap * gates.maxGap) * sums.rows /
                                                 analysis.report.weighting.effectiveCount(sums, rate)));
    }
    // With no row in n, the bin's share is under 3/n, 19 times in 20.
    BinNeeds needs{rows - sums.rows,
                   format::significant(analysis.report.all.rows * rows / (sums.rows > 0 ? sums.rows : 3), 2),
                   std::nullopt};
    if (!analysis.terms->rule.thresholds.empty()) {
        const Decider decider =
            analysis.terms.hasGroups() ? Decider(*analysis.terms) : pricedDecider(*analysis.terms, analysis.report);
        const Interval rates = sums.rows > 0 ? Interval{std::min(bin.interval.low, sums.meanScore()),
                                                        std::max(bin.interval.high, sums.meanScore())}
                                             : Interval{0, 1};
        needs.couldChangeAction = decider.actionFor(rates.low) != decider.actionFor(rates.high);
    }
    return needs;
}

std::string describe(const BinNeeds& needs, const Bin& bin) {
    std::string text = "It needs " + format::counted(needs.moreRows, "more labelled row") +
                       ", which takes a cohort of " + (bin.sums.rows > 0 ? "about " : "at least ") +
                       format::counted(needs.cohortRows, "row") +
                       (bin.sums.rows > 0 ? ". " : ", if they occur at all. ");
    if (!needs.couldChangeAction) {
        return text + "Set costs to see whether that matters to the decision.";
    }
    return text +
           (*needs.couldChangeAction
                ? "Its uncertainty could change the action here: the true rate may lie on either side of the threshold."
                : "Its uncertainty would not change the action here: every plausible rate is on the same side of the "
                  "threshold.");
}

} // namespace calibrant
