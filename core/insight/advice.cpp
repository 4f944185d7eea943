#include "insight/advice.h"

#include "base/format.h"
#include "policy/cutoffs.h"
#include "policy/decision.h"

namespace calibrant {
namespace {

using format::amount;

const Failure* failureOf(const Analysis& analysis, Gate gate) {
    const auto& failures = analysis.qualification.failures;
    const auto found = std::ranges::find(failures, gate, &Failure::gate);
    return found == failures.end() ? nullptr : &*found;
}

} // namespace

Advice adviceOn(const Analysis& analysis) {
    using enum Advice::Kind;
    const Report& report = analysis.report;
    const Figure& auc = report.metrics.auc;
    const auto has = [&](BinStatus status) { return std::ranges::count(report.bins, status, &Bin::status) > 0; };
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
    if (failureOf(analysis, Gate::Bias) != nullptr || has(BinStatus::Miscalibrated)) {
        return {Recalibrate,
                failureOf(analysis, Gate::Events) != nullptr
                    ? "Recalibrate on more rows: the probabilities are off by more than chance explains, but these are "
                      "too few to fit a calibrator on."
                    : "Recalibrate: the probabilities are off by more than chance explains, so a threshold "
                      "derived from costs will be off too."};
    }
    if (failureOf(analysis, Gate::Events) != nullptr) {
        return {CollectLabels,
                "Collect more labels: there are too few rows to tell whether the probabilities are right."};
    }
    const auto isUnsure = [](const Bin& bin) {
        return bin.status == BinStatus::Inconclusive || bin.status == BinStatus::Thin;
    };
    if (const auto first = std::ranges::find_if(report.bins, isUnsure); first != report.bins.end()) {
        const auto others = static_cast<double>(std::ranges::count_if(report.bins, isUnsure) - 1);
        return {CollectLabels, "Collect more labels, or widen the bins: there are too few rows to judge " +
                                   first->label() + (others > 0 ? " and " + format::counted(others, "more bin") : "") +
                                   '.'};
    }
    if (failureOf(analysis, Gate::Brier) != nullptr) {
        return {ImproveModel,
                "Improve the model: its probabilities are about right, but tell little more than the base rate does."};
    }
    if (const ResolvedPolicy* policy = analysis.policy()) {
        const Bill bill = report.bill(*policy);
        const double saving = bill.total() - bill.costModelTotal;
        if (saving > 0.01 * std::abs(bill.total())) {
            return {MoveThreshold,
                    "Move the threshold: the probabilities hold, and the cost model's threshold would save " +
                        amount(saving) + " on this cohort."};
        }
    }
    return {Keep,
            "The probabilities hold overall, so follow the cost model; to lower the cost further, improve the model."};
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
