#include "insight/capacity_questions.h"

namespace calibrant {

double demandOf(const ResolvedPolicy& policy, const Report& report, const Capacity& capacity) {
    const std::vector<Action>& actions = policy.costs.actions;
    const Sums& wanting =
        report.ranges.at(std::ranges::find(actions, capacity.action, &Action::name) - actions.begin());
    return std::ceil(wanting.weight() / report.all.weight() * capacity.batchSize - 1e-9);
}

double limitCostPerBatch(const ResolvedPolicy& policy, const Report& report, const Capacity& capacity) {
    return report.bill(policy).limitCost() * capacity.batchSize / report.all.weight();
}

double highestLimitOf(const ResolvedPolicy& policy, const Report& report, const Capacity& capacity) {
    return std::max(1.0, std::min(capacity.batchSize, 1.25 * demandOf(policy, report, capacity)));
}

std::vector<CurvePoint> costByLimit(const Evidence& evidence, const ResolvedPolicy& policy, const Report& report,
                                    Capacity capacity, Progress& progress) {
    constexpr int steps = 50;
    const double highest = highestLimitOf(policy, report, capacity);
    Terms terms = editable(policy);
    std::vector<CurvePoint> curve;
    for (int step = 0; step <= steps; ++step) {
        progress.throwIfCancelled();
        capacity.limit = std::round(highest * step / steps);
        terms.capacity = capacity;
        curve.push_back({capacity.limit, price(evidence, terms, now()).totalCost()});
    }
    return curve;
}

} // namespace calibrant
