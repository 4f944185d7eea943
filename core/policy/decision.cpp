#include "policy/decision.h"

namespace calibrant {
namespace {

std::vector<std::size_t> fallbacksOf(const CostTable& costs, std::size_t limited, bool followsCosts) {
    std::vector<std::size_t> fallbacks;
    for (std::size_t i = 0; i < costs.actions.size(); ++i) {
        if (i + 1 == limited || i == limited + 1 || (followsCosts && i != limited)) {
            fallbacks.push_back(i);
        }
    }
    return fallbacks;
}

EvaluationTerms withOnly(const ResolvedPolicy& policy, const std::vector<std::size_t>& actions) {
    CostTable costs;
    std::ranges::transform(actions, std::back_inserter(costs.actions),
                           [&](std::size_t i) { return policy.costs.actions[i]; });
    EvaluationTerms terms = policy;
    terms.rule.thresholds = costs.thresholds();
    return terms;
}

} // namespace

Decider::Decider(const EvaluationTerms& terms)
    : edges_(terms.edges), held_(terms.binCount()), thresholds_(terms.rule.thresholds), tie_(terms.rule.tie),
      numeric_(terms.numeric) {
    for (const std::size_t bin : terms.heldBins) {
        held_.at(bin) = true;
    }
}

std::optional<std::size_t> Decider::decide(double probability) const {
    if (!within(probability, 0, 1) || holds(binOf(probability))) {
        return std::nullopt;
    }
    return actionFor(probability);
}

std::ptrdiff_t Decider::binOf(double probability) const {
    if (probability == edges_.back()) {
        return std::ssize(held_) - 1;
    }
    return std::ranges::upper_bound(edges_, probability) - edges_.begin() - 1;
}

bool Decider::holds(std::ptrdiff_t bin) const {
    return bin < 0 || bin >= std::ssize(held_) || held_[static_cast<std::size_t>(bin)];
}

double Decider::effective(double probability) const {
    return numeric_.belowResolution == BelowResolution::Zero && probability < numeric_.resolution ? 0 : probability;
}

bool Decider::ties(double probability, double threshold) const {
    return std::abs(probability - threshold) <= (probability == 0 || probability == 1 ? 0 : numeric_.tieTolerance);
}

std::size_t Decider::actionFor(double probability) const {
    const double p = effective(probability);
    return static_cast<std::size_t>(std::ranges::count_if(
        thresholds_, [&](double threshold) { return ties(p, threshold) ? tie_ == Tie::Upper : p > threshold; }));
}

bool Decider::isTie(double probability) const {
    return std::ranges::any_of(thresholds_, [&](double threshold) { return ties(effective(probability), threshold); });
}

CapacityRule::CapacityRule(const ResolvedPolicy& policy)
    : limited_(policy.limitedAction()), followsCosts_(policy.rule.followsCosts()),
      fallbacks_(fallbacksOf(policy.costs, limited_, followsCosts_)), others_(withOnly(policy, fallbacks_)) {
    const std::vector<Action>& actions = policy.costs.actions;
    for (const std::size_t i : fallbacks_) {
        const Price saving{actions[i].price.ifEvent - actions[limited_].price.ifEvent,
                           actions[i].price.ifNoEvent - actions[limited_].price.ifNoEvent};
        (saving.ifEvent >= saving.ifNoEvent ? rising_ : falling_).push_back(saving);
    }
}

double CapacityRule::leastOf(const std::vector<Price>& savings, double probability) {
    double least = kInfinity;
    for (const Price& saving : savings) {
        // In this form rounding cannot make it turn back.
        least = std::min(least, saving.ifNoEvent + probability * (saving.ifEvent - saving.ifNoEvent));
    }
    return least;
}

std::size_t CapacityRule::nextBest(double probability) const {
    return fallbacks_[others_.actionFor(probability)];
}

} // namespace calibrant
