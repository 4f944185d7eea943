#include "insight/calibrator_choice.h"

#include "policy/verdict.h"

namespace calibrant {
namespace {

/// Wrong in a way that a map of the scores could mend.
bool needsCalibrator(const Analysis& analysis) {
    const auto& failures = analysis.qualification.failures;
    return analysis.report.bins.empty() || std::ranges::any_of(failures, [](const Failure& failure) {
               return failure.showsError() && failure.gate != Gate::Slices;
           });
}

/// For scores that are unproven: whether the calibrator qualifies them, by a gain in likelihood that is not luck.
bool settlesIt(const Analysis& without, const Analysis& with) {
    const Report& report = without.report;
    const double gain = (report.metrics.logLoss.value - with.report.metrics.logLoss.value) *
                        report.weighting.effectiveCount(report.all, report.all.eventRate());
    return !without.qualification.qualified() && with.qualification.qualified() && gain > std::log(500);
}

std::string verdictOn(const Analysis& analysis) {
    const Qualification& qualification = analysis.qualification;
    return asciiLower(titleOf(qualification.verdict())) + ". " +
           (qualification.qualified() ? describeVerdict(qualification, analysis.terms)
                                      : qualification.failures[0].finding);
}

} // namespace

std::string caveatOnCandidate(const Analysis& candidate, const Analysis& current) {
    return current.qualification.hasFailed(Gate::Slices) && candidate.qualification.verdict() != Verdict::Wrong
               ? " (slices not judged)"
               : "";
}

CalibratorChoice chooseCalibrator(const std::vector<Candidate>& candidates, const std::vector<Analysis>& analyses,
                                  const Analysis& current, bool hasCalibrator) {
    const auto standing = [&](std::size_t i) {
        return candidates[i].evidence ? std::tuple(needsCalibrator(analyses[i]), !analyses[i].qualification.qualified(),
                                                   analyses[i].report.metrics.logLoss.value)
                                      : std::tuple(true, true, kInfinity);
    };
    std::size_t best = 1;
    for (std::size_t i = 2; i < candidates.size(); ++i) {
        best = standing(i) < standing(best) ? i : best;
    }
    if (!needsCalibrator(current) &&
        (hasCalibrator || current.qualification.qualified() || !settlesIt(analyses[0], analyses[best]))) {
        const bool differs = !hasCalibrator && analyses[0].qualification.verdict() != current.qualification.verdict();
        return {0, (hasCalibrator ? "With the calibrator in use, the evidence is "
                                  : "Nothing shows that a calibrator is needed. The evidence is ") +
                       verdictOn(current) +
                       (differs ? " The table's verdicts differ because they rest on fewer rows, and leave out your "
                                  "edges, holds and slices."
                                : "")};
    }
    if (analyses[0].qualification.hasFailed(Gate::Events)) {
        return {0, "The probabilities are wrong, but these are too few rows to choose a calibrator by. Collect more."};
    }
    if (std::get<0>(standing(best))) {
        return {best, "With every calibrator, the probabilities are still wrong. Improve the model, or hold the scores "
                      "that are wrong."};
    }
    return {best, "The best is " + kMethodNames(candidates[best].method.value()) + ". With it, the evidence is " +
                      verdictOn(analyses[best]) +
                      (current.qualification.hasFailed(Gate::Slices)
                           ? " That leaves out the slice that is wrong, which one map for all seldom mends."
                           : "")};
}

} // namespace calibrant
