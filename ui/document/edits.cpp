#include "document/edits.h"

#include "policy/cutoffs.h"
#include "policy/decision.h"
#include "study/bin_edits.h"

namespace calibrant {

Terms shownTerms(const Analysis& analysis) {
    return pricedTerms(analysis.terms, analysis.report);
}

std::vector<double> thresholdsToEdit(const Analysis& analysis) {
    std::vector<double> thresholds = analysis.terms.rule.thresholds;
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
        terms.setRule({terms.rule.isChosen() ? terms.rule.source : Source::Override, terms.rule.tie, thresholds,
                       terms.rule.reason});
    });
}

void followSource(StudyDocument& document, Source source) {
    document.edit(source == Source::CostModel ? "use the cost model's threshold" : "use the cohort minimum",
                  [&](Terms& terms) { terms.setRule({source, terms.rule.tie, {}, {}}); });
}

void moveEdge(StudyDocument& document, std::size_t edge, double value) {
    document.edit("move an edge",
                  [&](Terms& terms) { terms = withEdgeMoved(terms, document.analysis().terms, edge, value); });
}

void toggleHold(StudyDocument& document, std::size_t bin) {
    const Terms& resolved = document.analysis().terms;
    const bool hold = !resolved.heldBins.contains(bin);
    document.edit(hold ? "hold a bin" : "release a bin",
                  [&](Terms& terms) { terms = withBinsHeld(terms, resolved, {bin}, hold); });
}

namespace {

double floorUnder(double lowScore, const Terms& resolved) {
    double lowest = std::min(1e-3, lowScore);
    for (const double threshold : resolved.rule.thresholds) {
        lowest = threshold > 0 ? std::min(lowest, threshold) : lowest;
    }
    return std::pow(10, std::floor(std::log10(std::max(lowest, 1e-9)) + 1e-9));
}

} // namespace

double logarithmicFloor(const StudyDocument& document) {
    const Tally& tally = document.evidence()->whole.tally;
    const double zeros = tally.sum({0, tally.firstAbove(0)}).rows;
    return floorUnder(tally.scoreOfRow(zeros + 0.01 * (tally.total().rows - zeros)), document.analysis().terms);
}

double logarithmicFloor(const Report& report, const Terms& resolved) {
    const auto first = std::ranges::find_if(report.bins, [](const Bin& bin) { return bin.sums.meanScore() > 0; });
    return isRareEvent(report.all) && first != report.bins.end() ? floorUnder(first->sums.meanScore() / 2, resolved)
                                                                 : 0;
}

} // namespace calibrant
