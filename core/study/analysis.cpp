#include "study/analysis.h"

#include "evidence/allocation.h"
#include "evidence/binning.h"
#include "table/cells.h"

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

/// A raw score is never read as a probability, so nothing is binned or priced.
Terms withoutPolicy(const Terms& terms) {
    Terms bare = oneForAll(terms);
    bare.bins = {};
    bare.heldBins.clear();
    bare.costs.reset();
    bare.rule = {};
    return bare;
}

void deriveThresholds(Terms& terms, const Partition& partition) {
    if (terms.costs && terms.rule.source == Source::Empirical) {
        terms.rule.thresholds = partition.cheapestCuts(*terms.costs).thresholds;
        terms.rule.tie = Tie::Upper;
        terms.numeric.tieTolerance = 0;
    } else if (terms.costs && !terms.rule.isChosen()) {
        terms.rule.thresholds = terms.costs->thresholds();
    }
}

Report figuresOf(const Evidence& evidence, const Partition& partition, const Terms& resolved) {
    const Population& population = partition.population();
    Report report;
    report.all = population.tally.total();
    report.spread = population.spread;
    report.metrics = population.metrics;
    report.checks = checksOf(evidence, population.tally, resolved);
    if (evidence.isRankingOnly()) {
        report.held = report.all;
        report.ranges = {{}};
        return report;
    }
    report.setBins(partition.bins(), resolved);
    report.held = partition.held();
    report.tenths = partition.tenths();
    report.ranges = partition.byAction(resolved);
    if (resolved.costs) {
        Terms modelled = resolved;
        modelled.rule.thresholds = resolved.costs->thresholds();
        report.costModelRanges = partition.byAction(modelled);
        report.minimum = partition.cheapestCuts(*resolved.costs);
    }
    return report;
}

/// Over the corners of the costs' ranges, where it must lie, since the avoidable cost is convex in the costs.
std::optional<WorstCase> worstCaseOf(const Report& report, const Partition& partition, const CostTable& costs) {
    const std::vector<CostTable> corners = costs.corners();
    const std::vector<Block> hull = corners.empty() ? std::vector<Block>() : partition.hull();
    std::optional<WorstCase> worst;
    for (const CostTable& corner : corners) {
        const double avoidable =
            report.costOf(report.actions(), corner) -
            report.costOf(partition.between(cheapestCuts(hull, corner, partition.tally().size())), corner);
        if (!worst || avoidable > worst->avoidableCost) {
            worst = {{}, std::max(0.0, avoidable), report.costOf(report.actions(), corner)};
            std::ranges::transform(corner.actions, std::back_inserter(worst->prices), &Action::price);
        }
    }
    return worst;
}

void addMembers(const Evidence& evidence, Analysis& analysis, PolicyGroups& groups) {
    std::vector<std::pair<std::string, Terms>> parts = partsOf(analysis.terms);
    std::vector<Partition> partitions;
    partitions.reserve(parts.size());
    std::vector<Claimant> claimants;
    std::vector<Report> members;
    for (auto& [name, terms] : parts) {
        const Partition& partition = partitions.emplace_back(groupNamed(evidence, name), terms);
        deriveThresholds(terms, partition);
        groups.members[name] = {terms.costs.value().actions, terms.heldBins, terms.rule.thresholds};
        claimants.push_back({partition, terms});
        members.push_back(figuresOf(evidence, partition, terms));
    }
    if (const auto& capacity = analysis.terms.capacity) {
        const std::vector<Allocation> allocations = allocate(claimants, *capacity, analysis.report.all.weight());
        for (std::size_t i = 0; i < members.size(); ++i) {
            members[i].allocation = allocations[i];
        }
    }
    Sums others;
    for (const Population& group : evidence.groups) {
        others += groups.members.contains(group.name) ? Sums{} : group.tally.total();
    }
    analysis.report.pool(std::move(members), others, analysis.terms);
}

} // namespace

const Population& groupNamed(const Evidence& evidence, const std::string& name) {
    static const Population absent;
    const auto found = std::ranges::lower_bound(evidence.groups, name, {}, &Population::name);
    return found != evidence.groups.end() && found->name == name ? *found : absent;
}

Analysis price(const Evidence& evidence, const Terms& terms, Instant now) {
    terms.check();
    Analysis analysis{evidence.isRankingOnly() ? withoutPolicy(terms) : terms, {}, {}};
    Terms& resolved = analysis.terms;
    std::vector<const Population*> members;
    if (const auto& groups = resolved.groups) {
        if (columnKey(groups->column) != columnKey(evidence.cohort->source.reading.by)) {
            throw InputError("The terms have costs by " + inQuotes(groups->column) +
                             ", so the cohort cannot be grouped by another column, or by none.");
        }
        std::ranges::transform(groups->members, std::back_inserter(members),
                               [&](const auto& member) { return &groupNamed(evidence, member.first); });
    }
    resolved = withEdges(resolved, evidence.whole, members);
    const Partition partition(evidence.whole, resolved);
    deriveThresholds(resolved, partition);
    analysis.report = figuresOf(evidence, partition, resolved);
    if (resolved.groups) {
        addMembers(evidence, analysis, *resolved.groups);
    } else if (resolved.costs) {
        if (resolved.capacity) {
            analysis.report.allocation =
                allocate({{partition, resolved}}, *resolved.capacity, analysis.report.all.weight())[0];
        }
        analysis.report.worstCase = worstCaseOf(analysis.report, partition, *resolved.costs);
    }
    analysis.qualification = qualify(analysis.report, resolved, now);
    return analysis;
}

Analysis priceGroup(const Evidence& evidence, const Population& group, const Analysis& whole, Instant now) {
    Analysis part{oneForAll(whole.terms), {}, {}};
    const bool isOfTheTerms = whole.terms.groups && &groupNamed(evidence, group.name) == &group;
    if (isOfTheTerms && whole.terms.groups->members.contains(group.name)) {
        part.terms = memberTerms(whole.terms, group.name);
        part.report = whole.report.members.at(memberIndex(whole.terms, group.name));
    } else {
        for (std::size_t bin = 0; isOfTheTerms && bin < part.terms.bins.count; ++bin) {
            part.terms.heldBins.insert(bin);
        }
        const Partition partition(group, part.terms);
        part.report = figuresOf(evidence, partition, part.terms);
        if (const auto& allocation = whole.report.allocation; allocation && !whole.terms.groups) {
            part.report.allocation = allocateAt({partition, whole.terms}, *allocation);
        }
    }
    part.qualification = qualify(part.report, part.terms, now);
    return part;
}

Terms prefilled(Terms terms, const Evidence& evidence) {
    if (!terms.scope.window) {
        terms.scope.window = evidence.checks.dates;
    }
    return terms;
}

} // namespace calibrant
