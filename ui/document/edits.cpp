#include "document/edits.h"

#include "policy/cutoffs.h"
#include "policy/decision.h"
#include "study/bin_edits.h"

namespace calibrant {

std::vector<double> thresholdsToEdit(const Analysis& analysis) {
    std::vector<double> thresholds = analysis.terms->rule.thresholds;
    for (double& threshold : thresholds) {
        threshold = std::clamp(threshold, 0.0, 1.0);
    }
    return thresholds;
}

void moveThreshold(StudyDocument& document, std::size_t index, double value) {
    std::vector<double> thresholds = thresholdsToEdit(document.analysis());
    thresholds.resize(std::max(thresholds.size(), index + 1));
    if (within(value, 0, 1)) {
        value = std::clamp(value, index > 0 ? thresholds[index - 1] : 0,
                           index + 1 < thresholds.size() ? thresholds[index + 1] : 1);
    }
    thresholds[index] = value;
    document.edit("move the threshold", [&](Terms& terms) {
        const ChosenRule* chosen = terms.rule.chosen();
        terms.setRule(ChosenRule{thresholds, chosen != nullptr ? chosen->by : ChosenRule::By::Hand}, terms.rule.reason);
    });
}

void followCostModel(StudyDocument& document) {
    document.edit("use the cost model's threshold", [](Terms& terms) { terms.setRule(CostModelRule{}); });
}

void followCohortMinimum(StudyDocument& document) {
    document.edit("use the cohort minimum", [](Terms& terms) { terms.setRule(CohortMinimumRule{}); });
}

void moveEdge(StudyDocument& document, std::size_t edge, double value) {
    document.edit("move an edge",
                  [&](Terms& terms) { terms = withEdgeMoved(terms, document.analysis().terms, edge, value); });
}

void toggleHold(StudyDocument& document, std::size_t bin) {
    const ResolvedTerms& resolved = document.analysis().terms;
    const bool hold = !resolved->heldBins.contains(bin);
    document.edit(hold ? "hold a bin" : "release a bin",
                  [&](Terms& terms) { terms = withBinsHeld(terms, resolved, {bin}, hold); });
}

} // namespace calibrant
