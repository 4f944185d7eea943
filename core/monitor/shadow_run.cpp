#include "monitor/shadow_run.h"

#include "contract/capacity_slots.h"
#include "contract/server.h"
#include "files/small_files.h"
#include "signing/export.h"
#include "table/cells.h"

namespace calibrant {
namespace {

void requireReplayable(const Contract& live, const Contract& candidate) {

    if (candidate.settings.scale != live.settings.scale) {
        throw InputError("The candidate reads scores as " + kScaleNames(candidate.settings.scale) +
                         ", but the log's are " + kScaleNames(live.settings.scale) + ". Give it the same scale.");
    }
    if (const std::string& column = candidate.terms.groupColumn;
        !column.empty() && columnKey(live.terms.groupColumn) != columnKey(column)) {
        throw InputError("The candidate decides by " + inQuotes(column) +
                         ", which the log does not record. Try one without groups.");
    }
}

/// Other holds were for the call or the contract, and say nothing of a policy.
bool isReplayed(const LiveCase& one) {
    return !std::isnan(one.score) &&
           (!one.isHeld() || one.reason == Reason::Unsupported || one.reason == Reason::BelowResolution);
}

/// The candidate's rulings on the logged cases. They are one batch, with any capacity scaled to their number.
class Rerun {
public:
    Rerun(const LiveLog& log, const Contract& candidate, Progress& progress)
        : log_(log), engine_(candidate), scoreIds_(candidate) {
        if (const auto& capacity = candidate.terms.capacity) {
            slots_.emplace(std::round(capacity->limit * static_cast<double>(log.cases.size()) / capacity->batchSize))
                .shareAmong([&](const auto& visit) {
                    for (std::size_t i = 0; i < log.cases.size(); ++i) {
                        progress.throwIfCancelled();
                        if (const auto claim = isReplayed(log.cases[i]) ? unlimited(i).claim : std::nullopt) {
                            visit(*claim, [&] { return lotAt(i); }, 1);
                        }
                    }
                });
        }
    }

    [[nodiscard]] const GroupRules& groupRules() const { return engine_.groupRules(); }

    /// Once for each case.
    CaseDecision decide(std::size_t index) {
        CaseDecision decision = unlimited(index);
        if (decision.claim && slots_ && !slots_->take(*decision.claim, [&] { return lotAt(index); })) {
            decision.turnAway();
        }
        return decision;
    }

private:
    [[nodiscard]] CaseDecision unlimited(std::size_t index) const { return engine_.decide(caseAt(index)); }
    [[nodiscard]] std::uint64_t lotAt(std::size_t index) const { return lotOf(scoreIds_.digestOf(caseAt(index))); }
    [[nodiscard]] serving::Case caseAt(std::size_t index) const {
        return {log_.id(index), log_.cases[index].score, log_.groupNames[log_.cases[index].group]};
    }

    const LiveLog& log_;
    DecisionEngine engine_;
    ScoreIds scoreIds_;
    std::optional<Slots> slots_;
};

} // namespace

Contract loadCandidate(const std::string& path, Progress& progress) {
    if (kindOfFile(path) == FileKind::Contract) {
        return UntrustedContract::load(path).contract;
    }
    const Study study = loadStudy(path);
    const Evidence evidence =
        measure(std::make_shared<Cohort>(readCohort(study.cohort, progress, {})), study.calibrator, progress);
    if (const auto candidate = contractOf(evidence, price(evidence, study.terms, now()))) {
        return *candidate;
    }
    throw InputError("The candidate has no costs, and so no policy to try. Give it a cost table.");
}

Shadow replay(const LiveLog& log, const Contract& candidate, Instant at, Progress& progress) {
    requireReplayable(log.contract, candidate);
    Rerun rerun(log, candidate, progress);
    const FairSample sample(log, at);
    const std::vector<CostTable> liveCosts = log.costsByGroup();
    Shadow shadow;
    shadow.isOneBatch = candidate.terms.capacity.has_value();
    for (std::size_t i = 0; i < log.cases.size(); ++i) {
        progress.throwIfCancelled();
        const LiveCase& one = log.cases[i];
        if (!isReplayed(one)) {
            continue;
        }
        const CaseDecision decision = rerun.decide(i);
        const GroupRule* groupRule = rerun.groupRules().forGroup(log.groupNames[one.group]);
        const CostTable& costs = groupRule != nullptr ? groupRule->costs : candidate.terms.costs;
        const std::uint8_t after = decision.action ? static_cast<std::uint8_t>(*decision.action) : LiveCase::kHold;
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
