#include "study/analysis.h"

#include "policy/cutoffs.h"
#include "policy/private_filters.h"
#include "stats/binning.h"
#include "stats/capacity_allocation.h"
#include "study/priced_parts.h"
#include "table/cells.h"

namespace calibrant {
namespace {

RowChecks checksOf(const Evidence& evidence, const Tally& tally, const Terms& terms) {
    RowChecks checks = evidence.checks;
    checks.belowResolution = tally.sum(belowResolution(tally, terms.numeric)).rows;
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
    Terms bare = withoutGroupsOrCapacity(terms);
    bare.bins = {};
    bare.heldBins.clear();
    bare.costs.reset();
    bare.rule = {};
    return bare;
}

/// All but what settleRules() gives.
void addFigures(const Evidence& evidence, PricedPart& part) {
    const Partition& partition = part.partition;
    const Terms& resolved = part.terms;
    const Population& population = partition.population();
    Report& report = part.report;
    report.all = population.tally.total();
    report.weighting = population.weighting;
    report.metrics = population.metrics;
    report.checks = checksOf(evidence, population.tally, resolved);
    if (evidence.isRankingOnly()) {
        report.held = report.all;
        report.ranges = {{}};
        return;
    }
    report.setBins(partition.bins(), resolved);
    report.held = partition.held();
    report.tenths = partition.tenths();
    report.ranges = partition.byAction(resolved);
    if (resolved.costs) {
        report.costModelRanges = partition.byAction(underCostModel(resolved));
    }
}

/// Over the corners of the costs' ranges, where it must lie, since the avoidable cost is convex in the costs.
std::optional<WorstCase> worstCaseOf(const PricedPart& whole) {
    const Report& report = whole.report;
    const Partition& partition = whole.partition;
    const std::vector<CostTable> corners = whole.terms.costs.value().corners();
    const std::optional<Limit> limit = limitOf(whole.terms, report.all.weight());
    const std::vector<Block> hull = corners.empty() || limit ? std::vector<Block>() : partition.hull();
    std::optional<WorstCase> worst;
    for (const CostTable& corner : corners) {
        const std::vector<Sums> best =
            limit ? cheapestWithin(partition, corner, limit, 2 * kSearchCells / corners.size()).actions
                  : partition.between(cheapestCuts(hull, corner, partition.tally().size()));
        const double avoidable = report.costOf(report.actions(), corner) - report.costOf(best, corner);
        if (!worst || avoidable > worst->avoidableCost) {
            worst = {{}, std::max(0.0, avoidable), report.costOf(report.actions(), corner)};
            std::ranges::transform(corner.actions, std::back_inserter(worst->prices), &Action::price);
        }
    }
    return worst;
}

void addMembers(const Evidence& evidence, Analysis& analysis, PolicyGroups& groups) {
    std::vector<PricedPart> parts;
    for (const auto& [name, terms] : partsOf(analysis.terms)) {
        parts.push_back({{groupNamed(evidence, name), terms}, terms});
    }
    settleRules(parts, analysis.report.all.weight());
    std::vector<Report> members;
    auto member = groups.members.begin();
    for (PricedPart& part : parts) {
        addFigures(evidence, part);
        (member++)->second = {part.terms.costs.value().actions, part.terms.heldBins, part.terms.rule.thresholds};
        members.push_back(std::move(part.report));
    }
    Sums others;
    for (const Population& group : evidence.groups) {
        others += groups.members.contains(group.name) ? Sums{} : group.tally.total();
    }
    analysis.report.pool(std::move(members), others, analysis.terms);
}

/// The rows take the slots that the whole's policy gives them, and their own minimum may take no more.
Report figuresOfSome(const Evidence& evidence, PricedPart part, const Analysis& whole) {
    addFigures(evidence, part);
    Report& report = part.report;
    report.cutoffs = whole.terms.groups ? part.terms.rule.thresholds : whole.report.cutoffs;
    std::optional<Limit> limit;
    if (whole.report.allocation && !whole.terms.groups) {
        report.allocation = allocateAt({part.partition, whole.terms}, *whole.report.allocation);
        report.costModelAllocation =
            allocateAt({part.partition, underCostModel(whole.terms)}, whole.report.costModelAllocation.value());
        const std::size_t action = limitedActionOf(whole.terms);
        limit = whole.report.allocation->binds() ? std::optional(Limit{action, report.actions()[action].weight()})
                                                 : std::nullopt;
    }
    if (part.terms.costs) {
        report.minimum = cheapestWithin(part.partition, *part.terms.costs, limit);
    }
    return report;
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
        if (columnKey(groups->column) != columnKey(evidence.cohort->source.settings.by)) {
            throw InputError("The terms have costs by " + inQuotes(groups->column) +
                             ", so the cohort cannot be grouped by another column, or by none.");
        }
        std::ranges::transform(groups->members, std::back_inserter(members),
                               [&](const auto& member) { return &groupNamed(evidence, member.first); });
    }
    resolved = withEdges(resolved, evidence.whole, members);
    // With groups, the capacity is the members' to share.
    std::vector<PricedPart> whole{
        {{evidence.whole, resolved}, resolved.groups ? withoutGroupsOrCapacity(resolved) : resolved}};
    settleRules(whole, evidence.whole.tally.total().weight());
    addFigures(evidence, whole[0]);
    resolved.rule.thresholds = whole[0].terms.rule.thresholds;
    resolved.rule.tie = whole[0].terms.rule.tie;
    resolved.numeric = whole[0].terms.numeric;
    analysis.report = whole[0].report;
    if (resolved.groups) {
        addMembers(evidence, analysis, *resolved.groups);
    } else if (resolved.costs) {
        analysis.report.worstCase = worstCaseOf(whole[0]);
    }
    analysis.qualification = qualify(analysis.report, resolved, now);
    return analysis;
}

Analysis priceGroup(const Evidence& evidence, const Population& group, const Analysis& whole, Instant now) {
    Analysis part{withoutGroupsOrCapacity(whole.terms), {}, {}};
    const bool isOfTheTerms = whole.terms.groups && &groupNamed(evidence, group.name) == &group;
    if (isOfTheTerms && whole.terms.groups->members.contains(group.name)) {
        part.terms = memberTerms(whole.terms, group.name);
        part.report = whole.report.members.at(memberIndex(whole.terms, group.name));
    } else {
        for (std::size_t bin = 0; isOfTheTerms && bin < part.terms.bins.count; ++bin) {
            part.terms.heldBins.insert(bin);
        }
        part.report = figuresOfSome(evidence, {{group, part.terms}, part.terms}, whole);
    }
    part.qualification = qualify(part.report, part.terms, now);
    return part;
}

ImportSettings statedSettingsOf(const Cohort& cohort) {
    ImportSettings settings = withoutPrivateValues(cohort.source.settings);
    const auto spellingOf = [&](const std::string& key, const std::string& otherwise) {
        const auto label = cohort.findings.labels.find(key);
        return label != cohort.findings.labels.end() ? label->second.spelling : otherwise;
    };
    if (settings.count.empty()) {
        const Conventions& conventions = cohort.inference.conventions;
        settings.positive = spellingOf(conventions.positive, conventions.positive);
        settings.negative = spellingOf(conventions.negative, settings.negative);
    }
    return settings;
}

Terms prefilled(Terms terms, const Evidence& evidence) {
    if (!terms.scope.window) {
        terms.scope.window = evidence.checks.dates;
    }
    return terms;
}

} // namespace calibrant
