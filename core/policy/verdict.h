#pragma once

#include "policy/gates.h"

namespace calibrant {

// The sentences about the evidence. The window, reports, memos and contracts all use these, and so agree.

/// "Qualified", "Unproven" or "Wrong".
std::string titleOf(Verdict verdict);

/// What the verdict means. Where the evidence qualifies, it gives the bound on regret, or says why there is none.
std::string describeVerdict(const Qualification& qualification, const ResolvedTerms& terms);

/// The sentence that an owner can repeat: the most that the cost model's mistakes cost over the best threshold's or,
/// where that is shown to be over the limit, the least.
std::string describeRegret(const Regret& regret, const ResolvedPolicy& policy);

/// "about 150 more events".
std::string describeMoreEvents(const Regret& regret, double limit);

/// What errors in the probabilities cost on this cohort.
std::string describeLoss(const Regret& regret);

/// "the model predicts 2.0% but 6.0% were events", and which limit that is over, to the end of the sentence.
std::string describeError(const Sums& sums, const Gates& gates);
std::string describeOdds(double predicted, double observed, const Gates& gates);

/// "region = north: 3.1 times the predicted risk, costing 14,200". `policy` is null without costs.
std::string describeSlice(const Slice& slice, const Report& report, const ResolvedPolicy* policy);

/// Rounded up, so that "at most" stays true.
std::string upperPercent(double share);

} // namespace calibrant
