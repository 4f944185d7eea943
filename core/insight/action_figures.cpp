#include "insight/action_figures.h"

namespace calibrant {

ActionRates actionRatesOf(const Report& report) {
    const double held = report.held.weight() / report.all.weight();
    if (report.ranges.size() < 2) {
        return {.heldShare = held};
    }
    const Sums decided = report.decided();
    const Sums& unacted = report.actions()[0];
    return {decided.rows - unacted.rows, held, std::max(0.0, decided.weight() - unacted.weight()) / report.all.weight(),
            std::max(0.0, decided.nonEventWeight - unacted.nonEventWeight) / decided.nonEventWeight,
            unacted.eventWeight / decided.eventWeight};
}

std::vector<BillLine> billLinesOf(const ResolvedPolicy& policy, const Report& report) {
    const Bill bill = report.bill(policy);
    std::vector<BillLine> lines;
    for (const Action& action : policy.costs.actions) {
        const Price& cost = bill.actions[lines.size()];
        lines.push_back({action.name, action.price, report.actions()[lines.size()], cost.ifEvent + cost.ifNoEvent});
    }
    lines.push_back({"hold", policy.costs.holdPrice(), report.held, bill.held});
    return lines;
}

MoveToMinimum moveToMinimumOf(const Report& report) {
    const Sums& now = report.actions().at(0);
    const Sums& best = report.minimum.actions.at(0);
    return {now.rows - best.rows, now.events - best.events};
}

} // namespace calibrant
