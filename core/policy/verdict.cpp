#include "policy/verdict.h"

#include "base/format.h"

namespace calibrant {

std::string titleOf(Verdict verdict) {
    return Names<Verdict, 3>{{"Qualified", "Unproven", "Wrong"}}(verdict);
}

std::string upperPercent(double share) {
    return format::fixed(std::ceil(1000 * share - 1e-9) / 10, 1) + '%';
}

std::string describeRegret(const Regret& regret, const ResolvedPolicy& policy) {
    const bool isCostly = regret.isCostly(policy.gates.maxRegret);
    const double cost = isCostly ? regret.lower : regret.upper;
    const std::string share = isCostly ? format::fixed(std::floor(1000 * regret.shareOf(cost)) / 10, 1) + '%'
                                       : upperPercent(regret.upperShare());
    const bool isOfFloor = regret.hasFewMistakes(cost);
    return std::string(policy.rule.followsCosts() ? "Its" : "At the cost model's threshold, its") + " mistakes cost " +
           (isCostly ? "at least " : "at most ") + (isOfFloor ? format::amount(cost) : share) +
           " more than the best threshold's would" + (policy.capacity ? " within the limit" : "") +
           (isCostly ? ", beyond chance; on this cohort it is " + format::amount(regret.onCohort) + " more."
                     : " (95% sure).") +
           (isOfFloor
                ? " It makes so few that this is measured against a quarter of what they would cost with no model: " +
                      share + '.'
                : "");
}

std::string describeMoreEvents(const Regret& regret, double limit) {
    return (regret.isFarFromPassing(limit) ? "at least " : "about ") +
           format::counted(regret.moreEvents(limit), "more event");
}

std::string describeLoss(const Regret& regret) {
    return regret.onCohort > 0
               ? "On this cohort, following its probabilities costs " + format::amount(regret.onCohort) +
                     " more than the best threshold would."
               : "At these costs no other threshold would do better, but the expected costs that it states are off.";
}

std::string describeVerdict(const Qualification& qualification, const ResolvedTerms& terms) {
    switch (qualification.verdict()) {
    case Verdict::Wrong: return "The evidence shows that these probabilities would mislead.";
    case Verdict::Unproven: return "Nothing is shown to be wrong, but too little is shown to be right.";
    case Verdict::Qualified: break;
    }
    if (terms->gates.version == 1) {
        return "No check of contract version 1 fails. Those checks do not bound what errors in the probabilities cost.";
    }
    const auto& regret = qualification.regret;
    const std::string slices = qualification.toleratedSlices == 0
                                   ? ""
                                   : " It is off for " +
                                         format::counted(static_cast<double>(qualification.toleratedSlices), "slice") +
                                         (regret ? " of cases, accepted or within the limit." : " of cases.");
    if (regret) {
        return describeRegret(*regret, *terms.policy()) +
               (std::isinf(terms->gates.maxRegret) ? " The limit on that is waived." : "") + slices;
    }
    return "Overall, the model shows no error beyond the limits." + slices + " What its errors cost is not known" +
           (terms.policy() == nullptr ? " until costs are set." : ", since there is no threshold to judge.");
}

std::string describeOdds(double predicted, double observed, const Gates& gates) {
    const double factor = std::exp(std::abs(logit(observed) - logit(predicted)));
    return std::string("The odds are ") + (observed > predicted ? "understated " : "overstated ") +
           (std::isfinite(factor) ? format::amount(format::significant(factor, 3)) + " times, where " +
                                        format::exact(gates.maxOddsRatio) + " is allowed."
                                  : "more than the " + format::exact(gates.maxOddsRatio) + " times that are allowed.");
}

std::string describeError(const Sums& sums, const Gates& gates) {
    return "the model predicts " + format::percent(sums.meanScore()) + " but " + format::percent(sums.eventRate()) +
           " were events" +
           (exceeds(sums.gap(), gates.maxGap) ? ": a gap of " + format::probability(sums.gap()) + ", where " +
                                                    format::exact(gates.maxGap) + " is allowed."
                                              : ". " + describeOdds(sums.meanScore(), sums.eventRate(), gates));
}

std::string describeSlice(const Slice& slice, const Report& report, const ResolvedPolicy* policy) {
    const double ratio = slice.sums.eventRate() / slice.sums.meanScore();
    return printable(slice.description) + ": " +
           (ratio > 0 && std::isfinite(ratio)
                ? format::exact(format::significant(ratio, 2)) + " times the predicted risk"
                : "a risk of " + format::percent(slice.sums.eventRate()) + " where " +
                      format::percent(slice.sums.meanScore()) + " is predicted") +
           (policy != nullptr ? ", costing " + format::amount(costOf(slice, report, *policy)) : "");
}

} // namespace calibrant
