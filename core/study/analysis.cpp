#include "study/analysis.h"

#include "evidence/binning.h"
#include "evidence/partition.h"

namespace calibrant {
namespace {

RowChecks checksOf(const Evidence& evidence, const Tally& tally, const Terms& terms) {
    RowChecks checks = evidence.checks;
    const double resolution = terms.numeric.resolution;
    checks.belowResolution =
        tally.sum({tally.firstAbove(0), tally.firstWhere([&](double score) { return !exceeds(resolution, score); })})
            .rows;

    if (const auto& window = terms.scope.window) {
        const auto& days = evidence.rowsByDay;
        const auto add = [&](const auto& entry) { checks.outsideWindow += entry.second; };
        std::for_each(days.begin(), days.lower_bound(window->from), add);
        std::for_each(days.upper_bound(window->to), days.end(), add);
    }
    return checks;
}

Terms withCostModelThresholds(Terms terms, const CostTable& costs) {
    terms.rule.thresholds = costs.thresholds();
    return terms;
}

/// A raw score is never read as a probability, so nothing is binned or priced.
Terms withoutPolicy(Terms terms) {
    terms.bins = {};
    terms.heldBins.clear();
    terms.costs.reset();
    terms.rule = {};
    return terms;
}

Analysis analyse(const Evidence& evidence, const Population& population, const Partition& partition, Terms resolved,
                 Instant now) {
    Report report;
    report.all = population.tally.total();
    report.spread = population.spread;
    report.metrics = population.metrics;
    report.checks = checksOf(evidence, population.tally, resolved);
    if (evidence.isRankingOnly()) {
        report.held = report.all;
        report.ranges = {{}};
    } else {
        report.setBins(partition.bins(), resolved);
        report.held = partition.held();
        report.tenths = partition.tenths();
        report.ranges = partition.byAction(resolved);
    }
    if (resolved.costs) {
        report.costModelRanges = partition.byAction(withCostModelThresholds(resolved, *resolved.costs));
        report.minimum = partition.cheapestCuts(*resolved.costs);
    }
    Qualification qualification = qualify(report, resolved, now);
    return {std::move(resolved), std::move(report), std::move(qualification)};
}

} // namespace

Analysis price(const Evidence& evidence, const Terms& terms, Instant now) {
    terms.check();
    Terms resolved = withEdges(evidence.isRankingOnly() ? withoutPolicy(terms) : terms, evidence.whole);
    const Partition partition(evidence.whole, resolved);
    if (resolved.costs && terms.rule.source == Source::CostModel) {
        resolved.rule.thresholds = resolved.costs->thresholds();
    } else if (resolved.costs && terms.rule.source == Source::Empirical) {
        resolved.rule.thresholds = partition.cheapestCuts(*resolved.costs).thresholds;
        resolved.rule.tie = Tie::Upper;
        resolved.numeric.tieTolerance = 0;
    }
    return analyse(evidence, evidence.whole, partition, std::move(resolved), now);
}

Analysis priceGroup(const Evidence& evidence, const Population& group, const Terms& resolved, Instant now) {
    return analyse(evidence, group, Partition(group, resolved), resolved, now);
}

Terms prefilled(Terms terms, const Evidence& evidence) {
    if (!terms.scope.window) {
        terms.scope.window = evidence.checks.dates;
    }
    return terms;
}

} // namespace calibrant
