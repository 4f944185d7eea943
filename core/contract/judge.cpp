#include "contract/judge.h"

#include "base/format.h"

namespace calibrant {

void Ruling::turnAway() {
    action = page->rationer.value().nextBest(probability);
    reason = claim ? Reason::Capacity : Reason::Tie;
}

double scoreAsRead(double sent, Scale scale, bool reverse) {
    const double value =
        scale == Scale::Percent ? format::hundredthOf(sent) : (scale == Scale::Logit ? expit(sent) : sent + 0.0);
    return reverse ? reversedScore(value, scale) : value;
}

Interval rangeOfScores(const Reading& reading, const std::optional<Calibrator>& calibrator) {
    switch (reading.scale) {
    case Scale::Probability: return {0, 1};
    case Scale::Percent: return {0, 100};
    case Scale::Logit: return {-kInfinity, kInfinity};
    case Scale::Raw: break;
    }
    const Interval seen = calibrator ? calibrator->seen : Interval{};
    return reading.reverse ? Interval{reversedScore(seen.high, Scale::Raw), reversedScore(seen.low, Scale::Raw)} : seen;
}

Judge::Judge(const Terms& resolved, const Reading& reading, std::optional<Calibrator> calibrator)
    : rulebook_(resolved), numeric_(resolved.numeric), scale_(reading.scale), reverse_(reading.reverse),
      range_(rangeOfScores(reading, calibrator)), calibrator_(std::move(calibrator)) {}

Ruling Judge::rule(double score, std::string_view group) const {
    if (!std::isfinite(score) || !within(score, range_.low, range_.high)) {
        return {.reason = scale_ == Scale::Raw && std::isfinite(score) ? Reason::Unsupported : Reason::InvalidScore};
    }
    const double value = scoreAsRead(score, scale_, reverse_);
    const double probability = calibrator_ ? calibrator_->map.apply(value) : value;
    if (probability > 0 && exceeds(numeric_.resolution, probability) &&
        numeric_.belowResolution == BelowResolution::Hold) {
        return {.reason = Reason::BelowResolution, .probability = probability};
    }
    const Rulebook::Page* page = rulebook_.pageFor(group);
    const auto action = page != nullptr ? page->decider.decide(probability) : std::nullopt;
    if (!action) {
        return {.reason = Reason::Unsupported, .probability = probability};
    }
    Ruling ruling{action, page->decider.isTie(probability) ? std::optional(Reason::Tie) : std::nullopt, probability,
                  page, page->claimOf(*action, probability)};
    if (ruling.claim == 0 && page->rationer.value().followsCosts()) {
        ruling.claim.reset();
        ruling.turnAway();
    }
    return ruling;
}

} // namespace calibrant
