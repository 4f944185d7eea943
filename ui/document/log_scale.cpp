#include "document/log_scale.h"

namespace calibrant {

bool isRareEvent(const Sums& all) {
    return all.meanScore() < 0.05;
}

double logFloorOf(const Report& report, const EvaluationTerms& terms, const Tally* rows) {
    std::vector<double> shown = terms.rule.thresholds;
    if (rows != nullptr) {
        const double zeros = rows->sum({0, rows->firstAbove(0)}).rows;
        shown.push_back(rows->scoreOfRow(zeros + 0.01 * (rows->total().rows - zeros)));
    } else {
        std::ranges::transform(report.bins, std::back_inserter(shown),
                               [](const Bin& bin) { return bin.sums.meanScore() / 2; });
    }
    double lowest = 1e-3;
    for (const double probability : shown) {
        lowest = probability > 0 ? std::min(lowest, probability) : lowest;
    }
    return std::pow(10, std::floor(std::log10(std::max(lowest, 1e-9)) + 1e-9));
}

} // namespace calibrant
