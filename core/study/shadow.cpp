#include "study/shadow.h"

#include "contract/server.h"
#include "evidence/repeats.h"
#include "study/export.h"
#include "study/files.h"
#include "table/cells.h"

namespace calibrant {
namespace {

void requireReplayable(const Contract& live, const Contract& candidate) {
    if (!candidate.terms.costs) {
        throw InputError("The candidate has no costs, and so no policy to try. Give it a cost table.");
    }
    if (candidate.reading.scale != live.reading.scale) {
        throw InputError("The candidate reads scores as " + kScaleNames(candidate.reading.scale) +
                         ", but the log's are " + kScaleNames(live.reading.scale) + ". Give it the same scale.");
    }
    if (const auto& groups = candidate.terms.groups;
        groups && (!live.terms.groups || columnKey(live.terms.groups->column) != columnKey(groups->column))) {
        throw InputError("The candidate decides by " + inQuotes(groups->column) +
                         ", which the log does not record. Try one without groups.");
    }
}

/// Other holds were for the call or the contract, and say nothing of a policy.
bool isReplayed(const LiveCase& one) {
    return !std::isnan(one.score) &&
           (!one.isHeld() || one.reason == Reason::Unsupported || one.reason == Reason::BelowResolution);
}

/// Equal savings are shared out by a hash of the id, which sees neither the order nor the outcome.
using Place = std::pair<double, std::uint64_t>;
Place placeOf(double saving, std::string_view id) {
    return {-saving, stableHash(id)};
}

Place firstTurnedAway(const LiveLog& log, const Judge& judge, const Capacity& capacity, Progress& progress) {
    std::vector<Place> places;
    for (std::size_t i = 0; i < log.cases.size(); ++i) {
        progress.throwIfCancelled();
        const LiveCase& one = log.cases[i];
        if (const auto claim =
                isReplayed(one) ? judge.rule(one.score, log.groupNames[one.group]).claim : std::nullopt) {
            places.push_back(placeOf(*claim, log.id(i)));
        }
    }
    const double slots = std::round(capacity.limit * static_cast<double>(log.cases.size()) / capacity.batchSize);
    if (slots >= static_cast<double>(places.size())) {
        return {kInfinity, 0};
    }
    const auto first = places.begin() + static_cast<std::ptrdiff_t>(slots);
    std::ranges::nth_element(places, first);
    return *first;
}

} // namespace

Contract loadCandidate(const std::string& path, Progress& progress) {
    if (kindOfFile(path) == FileKind::Contract) {
        return UntrustedContract::load(path).contract;
    }
    const Study study = loadStudy(path);
    const Evidence evidence =
        measure(std::make_shared<Cohort>(readCohort(study.cohort, progress, {})), study.calibrator, progress);
    return contractOf(evidence, price(evidence, study.terms, now()));
}

Shadow replay(const LiveLog& log, const Contract& candidate, Instant at, Progress& progress) {
    requireReplayable(log.contract, candidate);
    const Judge judge(candidate.terms, candidate.reading.scale, candidate.calibrator);
    const Rulebook rulebook(candidate.terms);
    const FairSample sample(log, at);
    const std::vector<CostTable> liveCosts = log.costsByGroup();
    const Place cutoff =
        candidate.terms.capacity ? firstTurnedAway(log, judge, *candidate.terms.capacity, progress) : Place();
    Shadow shadow;
    for (std::size_t i = 0; i < log.cases.size(); ++i) {
        progress.throwIfCancelled();
        const LiveCase& one = log.cases[i];
        if (!isReplayed(one)) {
            continue;
        }
        Ruling ruling = judge.rule(one.score, log.groupNames[one.group]);
        if (ruling.claim && placeOf(*ruling.claim, log.id(i)) >= cutoff) {
            ruling.turnAway();
        }
        const Rulebook::Page* page = rulebook.pageFor(log.groupNames[one.group]);
        const CostTable& costs = page != nullptr ? page->costs : candidate.terms.costs.value();
        const std::uint8_t after = ruling.action ? static_cast<std::uint8_t>(*ruling.action) : LiveCase::kHold;
        std::optional<std::uint8_t> before = LiveCase::kHold;
        if (!one.isHeld()) {
            const auto same =
                std::ranges::find(costs.actions, liveCosts[one.group].actions[one.action].name, &Action::name);
            before = same == costs.actions.end()
                         ? std::nullopt
                         : std::optional(static_cast<std::uint8_t>(same - costs.actions.begin()));
        }
        ++shadow.replayed;
        shadow.changed += before != after ? 1 : 0;
        if (sample.contains(one)) {
            const Price was = before ? priceOf(costs, *before) : priceOf(liveCosts[one.group], one.action);
            const Price would = priceOf(costs, after);
            shadow.difference.add({would.ifEvent - was.ifEvent, would.ifNoEvent - was.ifNoEvent}, one.outcome == 1);
        }
    }
    return shadow;
}

} // namespace calibrant
