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

std::string verdictOn(const Analysis& analysis) {
    const Qualification& qualification = analysis.qualification;
    return asciiLower(titleOf(qualification.verdict())) + ". " +
           (qualification.qualified() ? describeVerdict(qualification, analysis.terms)
                                      : qualification.failures[0].finding);
}

} // namespace

CalibratorChoice chooseCalibrator(const std::vector<Candidate>& candidates, const std::vector<Analysis>& analyses,
                                  const Analysis& current, bool hasCalibrator) {
    if (!needsCalibrator(current)) {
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

    const auto standing = [&](std::size_t i) {
        return candidates[i].evidence ? std::tuple(needsCalibrator(analyses[i]), !analyses[i].qualification.qualified(),
                                                   analyses[i].report.metrics.logLoss.value)
                                      : std::tuple(true, true, kInfinity);
    };
    std::size_t best = 1;
    for (std::size_t i = 2; i < candidates.size(); ++i) {
        best = standing(i) < standing(best) ? i : best;
    }
    if (std::get<0>(standing(best))) {
        return {best, "With every calibrator, the probabilities are still wrong. Improve the model, or hold the scores "
                      "that are wrong."};
    }
    return {best, "The best is " + kMethodNames(candidates[best].method.value()) + ". With it, the evidence is " +
                      verdictOn(analyses[best])};
}

} // namespace calibrant
