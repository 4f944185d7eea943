#include "study/analysis.h"

#include "policy/cutoffs.h"
#include "policy/private_filters.h"
#include "stats/binning.h"
#include "stats/capacity_projection.h"
#include "study/priced_parts.h"
#include "table/cells.h"

namespace calibrant {
namespace {

RowChecks checksOf(const Evidence& evidence, const Tally& tally, const Declarations& terms) {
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
Terms withoutPolicy(const Declarations& declared) {
    Terms bare;
    static_cast<Declarations&>(bare) = declared;
    return bare;
}

/// All that needs no costs.
void addFigures(const Evidence& evidence, const Partition& partition, const EvaluationTerms& resolved, Report& report) {
    const Population& population = partition.population();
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
    report.setBands(partition.bands(resolved.gates), resolved.gates);
    report.ranges = partition.byAction(resolved);
}

Report figuresWithoutCosts(const Evidence& evidence, const Population& population, const EvaluationTerms& terms,
                           double peers = 1) {
    Report report;
    report.peers = peers;
    addFigures(evidence, {population, terms}, terms, report);
    report.cutoffs = terms.rule.thresholds;
    return report;
}

/// All but what settleRules() gives.
void addFigures(const Evidence& evidence, PricedPart& part) {
    addFigures(evidence, part.partition, part.policy, part.report);
    part.report.costModelRanges = part.partition.byAction(underCostModel(part.policy));
    if (part.policy.gates.version > 1) {
        // Thousands of groups are priced only once, and their cells would fill the memory.
        part.report.cells =
            part.report.peers <= kMaxMembers ? part.partition.rememberedCells() : part.partition.cells();
    }
}

/// Over the corners of the costs' ranges, where it must lie, since the avoidable cost is convex in the costs.
std::optional<WorstCase> worstCaseOf(const PricedPart& whole) {
    const Report& report = whole.report;
    const Partition& partition = whole.partition;
    const std::vector<CostTable> corners = whole.policy.costs.corners();
    const std::optional<Limit> limit = limitOf(whole.policy, report.all.weight());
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

void addMembers(const Evidence& evidence, ResolvedPolicy& policy, Report& report) {
    std::vector<PricedPart> parts;
    for (ResolvedPolicy& member : policy.members) {
        parts.push_back({{groupNamed(evidence, member.group), member}, member});
    }
    settleRules(parts, report.all.weight());
    std::vector<Report> members;
    for (PricedPart& part : parts) {
        part.report.peers = static_cast<double>(parts.size());
        addFigures(evidence, part);
        policy.members[members.size()] = std::move(part.policy);
        members.push_back(std::move(part.report));
    }
    Sums others;
    for (const Population& group : evidence.groups) {
        others += policy.memberIndex(group.name) ? Sums{} : group.tally.total();
    }
    report.pool(std::move(members), others, policy);
}

/// All but the qualification.
Analysis pricePolicy(const Evidence& evidence, ResolvedPolicy policy) {
    // With groups, the capacity is the members' to share.
    std::vector<PricedPart> whole{
        {{evidence.whole, policy}, policy.hasGroups() ? policy.withoutGroupsOrCapacity() : policy}};
    settleRules(whole, evidence.whole.tally.total().weight());
    addFigures(evidence, whole[0]);
    policy.rule.thresholds = whole[0].policy.rule.thresholds;
    policy.rule.tie = whole[0].policy.rule.tie;
    policy.numeric = whole[0].policy.numeric;
    Report report = whole[0].report;
    if (policy.hasGroups()) {
        addMembers(evidence, policy, report);
    } else {
        report.worstCase = worstCaseOf(whole[0]);
    }
    return {std::move(policy), std::move(report), {}};
}

/// The rows take the slots that the whole's policy gives them, and their own minimum may take no more.
Report figuresOfSome(const Evidence& evidence, PricedPart part, const ResolvedPolicy& policy, const Report& whole) {
    addFigures(evidence, part);
    Report& report = part.report;
    report.cutoffs = policy.hasGroups() ? part.policy.rule.thresholds : whole.cutoffs;
    std::optional<Limit> limit;
    if (whole.allocation && !policy.hasGroups()) {
        report.allocation = allocateAt({part.partition, policy}, *whole.allocation);
        report.costModelAllocation =
            allocateAt({part.partition, underCostModel(policy)}, whole.costModelAllocation.value());
        const std::size_t action = policy.limitedAction();
        limit =
            whole.allocation->binds() ? std::optional(Limit{action, report.actions()[action].weight()}) : std::nullopt;
    }
    report.minimum = cheapestWithin(part.partition, part.policy.costs, limit);
    return report;
}

Analysis priceSome(const Evidence& evidence, const Population& group, const ResolvedPolicy& policy, const Report& whole,
                   double peers) {
    ResolvedPolicy own = policy.withoutGroupsOrCapacity();
    const bool isUnlisted = policy.hasGroups() && &groupNamed(evidence, group.name) == &group;
    for (std::size_t bin = 0; isUnlisted && bin < own.binCount(); ++bin) {
        own.heldBins.insert(bin);
    }
    PricedPart part{{group, own}, own};
    part.report.peers = peers;
    return {own, figuresOfSome(evidence, std::move(part), policy, whole), {}};
}

} // namespace

const Population& groupNamed(const Evidence& evidence, const std::string& name) {
    static const Population absent;
    const auto found = std::ranges::lower_bound(evidence.groups, name, {}, &Population::name);
    return found != evidence.groups.end() && found->name == name ? *found : absent;
}

Analysis price(const Evidence& evidence, const Terms& terms, Instant now, const SliceSearch* search) {
    terms.check();
    const Terms judged = evidence.isRankingOnly() ? withoutPolicy(terms) : terms;
    std::vector<const Population*> members;
    if (const auto& groups = judged.groups) {
        if (columnKey(groups->column) != columnKey(evidence.cohort->source.settings.by)) {
            throw InputError("The terms have costs by " + inQuotes(groups->column) +
                             ", so the cohort cannot be grouped by another column, or by none.");
        }
        std::ranges::transform(groups->members, std::back_inserter(members),
                               [&](const auto& member) { return &groupNamed(evidence, member.first); });
    }
    const ResolvedTerms resolved = resolve(withEdges(judged, evidence.whole, members));
    Analysis analysis = resolved.policy() != nullptr
                            ? pricePolicy(evidence, *resolved.policy())
                            : Analysis{resolved, figuresWithoutCosts(evidence, evidence.whole, *resolved), {}};
    if (search != nullptr && search->afterOutcome == terms.slices.afterOutcome) {
        analysis.report.slices = priceSlices(*search, analysis.terms, analysis.report);
    }
    analysis.qualification = qualify(analysis.report, analysis.terms, now);
    return analysis;
}

Analysis priceGroup(const Evidence& evidence, const Population& group, const Analysis& whole, std::size_t peers) {
    const ResolvedPolicy* policy = whole.policy();
    if (const auto member = policy != nullptr ? policy->memberIndex(group.name) : std::nullopt;
        member && &groupNamed(evidence, group.name) == &group) {
        return {policy->members[*member], whole.report.members.at(*member),
                qualificationOfMember(whole.qualification, group.name), true};
    }
    const auto tried = static_cast<double>(peers);
    Analysis part = policy != nullptr
                        ? priceSome(evidence, group, *policy, whole.report, tried)
                        : Analysis{whole.terms, figuresWithoutCosts(evidence, group, *whole.terms, tried), {}};
    part.qualification = qualifyGroup(part.report, part.terms);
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
