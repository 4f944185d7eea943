#include "study/cost_curve.h"

#include "evidence/limited_minimum.h"

namespace calibrant {

std::vector<CostStep> costCurveOf(const std::vector<CurveStep>& steps, const Analysis& analysis, std::size_t cut) {
    const Report& report = analysis.report;
    const CostTable& costs = analysis.terms.costs.value();
    const std::optional<Limit> limit = limitOf(analysis.terms, report.all.weight());
    const double lowest = cut == 0 ? 0 : std::max(0.0, report.cutoffs[cut - 1]);
    const double highest = cut + 1 == report.cutoffs.size() ? 1 : std::min(1.0, report.cutoffs[cut + 1]);

    // As if the two actions at this cut shared all the rows, corrected for the rows that other actions take.
    double correction = costs.holdPrice().of(report.held);
    std::array<double, 2> weightOfOthers{};
    for (std::size_t i = 0; i < costs.actions.size(); ++i) {
        const Sums& taken = report.actions()[i];
        const std::size_t nearest = std::clamp(i, cut, cut + 1);
        correction += costs.actions[i].price.of(taken) - costs.actions[nearest].price.of(taken);
        weightOfOthers.at(nearest - cut) += i == nearest ? 0 : taken.weight();
    }
    const auto fits = [&](std::size_t action, const Sums& side) {
        return !limit || limit->action != action ||
               !exceeds(side.weight(), limit->slots + weightOfOthers.at(action - cut));
    };

    std::vector<CostStep> curve;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const CurveStep& step = steps[i];
        const double from = std::max(lowest, step.score);
        const double to = std::min(highest, i + 1 < steps.size() ? steps[i + 1].score : 1);
        if (from <= to && fits(cut, step.below) && fits(cut + 1, step.above)) {
            curve.push_back(
                {from, to,
                 correction + costs.actions[cut].price.of(step.below) + costs.actions[cut + 1].price.of(step.above),
                 step.above.rows});
        }
    }
    return curve;
}

} // namespace calibrant
