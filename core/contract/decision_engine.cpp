#include "contract/decision_engine.h"

#include "base/format.h"

namespace calibrant {

void CaseDecision::turnAway() {
    action = groupRule->capacityRule.value().nextBest(probability);
    reason = claim ? Reason::Capacity : Reason::Tie;
}

double scoreAsRead(double sent, Scale scale, bool reverse) {
    const double value =
        scale == Scale::Percent ? format::hundredthOf(sent) : (scale == Scale::Logit ? expit(sent) : sent + 0.0);
    return reverse ? reversedScore(value, scale) : value;
}

Interval rangeOfScores(const ImportSettings& settings, const std::optional<Calibrator>& calibrator) {
    switch (settings.scale) {
    case Scale::Probability: return {0, 1};
    case Scale::Percent: return {0, 100};
    case Scale::Logit: return {-kInfinity, kInfinity};
    case Scale::Raw: break;
    }
    const Interval seen = calibrator ? calibrator->seen : Interval{};
    return settings.reverse ? Interval{reversedScore(seen.high, Scale::Raw), reversedScore(seen.low, Scale::Raw)}
                            : seen;
}

DecisionEngine::DecisionEngine(const ResolvedPolicy& policy, const ImportSettings& settings,
                               std::optional<Calibrator> calibrator)
    : groupRules_(policy), numeric_(policy.numeric), scale_(settings.scale), reverse_(settings.reverse),
      range_(rangeOfScores(settings, calibrator)), calibrator_(std::move(calibrator)) {}

CaseDecision DecisionEngine::decide(const serving::Case& scored) const {
    const double score = scored.score;
    if (!std::isfinite(score) || !within(score, range_.low, range_.high)) {
        return {.reason = scale_ == Scale::Raw && std::isfinite(score) ? Reason::Unsupported : Reason::InvalidScore};
    }
    const double value = scoreAsRead(score, scale_, reverse_);
    const double probability = calibrator_ ? calibrator_->map.apply(value) : value;
    if (probability > 0 && exceeds(numeric_.resolution, probability) &&
        numeric_.belowResolution == BelowResolution::Hold) {
        return {.reason = Reason::BelowResolution, .probability = probability};
    }
    const GroupRule* groupRule = groupRules_.forGroup(scored.group);
    const auto action = groupRule != nullptr ? groupRule->decider.decide(probability) : std::nullopt;
    if (!action) {
        return {.reason = Reason::Unsupported, .probability = probability};
    }
    CaseDecision decision{action, groupRule->decider.isTie(probability) ? std::optional(Reason::Tie) : std::nullopt,
                          probability, groupRule, groupRule->claimOf(*action, probability)};
    if (decision.claim == 0 && groupRule->capacityRule.value().followsCosts()) {
        decision.claim.reset();
        decision.turnAway();
    }
    return decision;
}

} // namespace calibrant
