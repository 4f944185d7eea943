#include "policy/slices.h"

#include "policy/report.h"

namespace calibrant {

double costOf(const Slice& slice, const Report& report, const ResolvedPolicy& policy) {
    double cost = 0;
    for (std::size_t i = 0; i < slice.misplaced.size(); ++i) {
        const ResolvedPolicy& part = policy.parts()[i];
        for (std::size_t action = 0; action < part.costs.actions.size(); ++action) {
            cost += part.costs.actions[action].price.of(slice.misplaced[i][action]);
        }
        if (const auto& allocation = report.parts()[i].costModelAllocation) {
            cost += allocation->slotValue * slice.misplaced[i].at(part.limitedAction()).weight();
        }
    }
    return std::max(0.0, cost);
}

} // namespace calibrant
