#include "calibrant/serving.h"

#include "base/digest.h"
#include "contract/capacity_slots.h"
#include "contract/scale_check.h"
#include "contract/server.h"

namespace calibrant::serving {
namespace {

Instant instantOf(Policy::Clock::time_point time) {
    return {std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count()};
}

Decision decisionOf(const CaseDecision& decided) {
    Decision decision{"hold",
                      decided.reason ? kReasonNames.spellings.at(static_cast<std::size_t>(*decided.reason)) : "",
                      decided.probability};
    decision.expectedCosts.fill(kUndefined);
    if (decided.action) {
        decision.action = decided.groupRule->costs.actions[*decided.action].name;
        for (std::size_t i = 0; i < decided.groupRule->costs.actions.size(); ++i) {
            decision.expectedCosts.at(i) = decided.expectedCost(i);
        }
    }
    return decision;
}

} // namespace

struct Policy::Served {
    Server server;

    [[nodiscard]] const Contract& contract() const { return server.verification().contract().value(); }
    [[nodiscard]] std::string digestOf(const Case& scored) const { return server.scoreIds().digestOf(scored); }

    void fillSlots(std::span<const Case> cases, std::vector<CaseDecision>& pending, double limit) const {
        const auto lotAt = [&](std::size_t i) { return [&, i] { return lotOf(digestOf(cases[i])); }; };
        Slots slots(limit);
        slots.shareAmong([&](const auto& visit) {
            for (std::size_t i = 0; i < pending.size(); ++i) {
                if (const auto& claim = pending[i].claim) {
                    visit(*claim, lotAt(i), 1);
                }
            }
        });
        for (std::size_t i = 0; i < pending.size(); ++i) {
            if (const auto& claim = pending[i].claim; claim && !slots.take(*claim, lotAt(i))) {
                pending[i].turnAway();
            }
        }
    }
};

Policy Policy::verify(std::string_view contract, std::string_view trust, std::string_view scope,
                      Clock::time_point now) {
    auto served = std::make_shared<const Served>(
        Served{{calibrant::verify(contract, Trust::parse(trust), instantOf(now)), scope}});
    const Verification& verification = served->server.verification();
    if (const auto reason = verification.rejection()) {
        throw Refused(kReasonNames(*reason), verification.message());
    }
    return Policy(std::move(served));
}

Decision Policy::decide(const Case& scored, Clock::time_point now) const {
    const CaseDecision decided = served_->server.decide(scored, instantOf(now));
    return decisionOf(decided.claim ? CaseDecision{.reason = Reason::Capacity, .probability = decided.probability}
                                    : decided);
}

std::vector<Decision> Policy::decideBatch(std::span<const Case> cases, Clock::time_point now) const {
    ScaleCheck scale(served_->contract());
    std::ranges::for_each(cases, [&](const Case& scored) { scale.add(scored.score); });
    std::vector<CaseDecision> pending;
    std::ranges::transform(cases, std::back_inserter(pending), [&](Case scored) {
        scored.score = scale.vetted(scored.score);
        return served_->server.decide(scored, instantOf(now));
    });
    if (const auto& capacity = served_->contract().terms.capacity) {
        served_->fillSlots(cases, pending, capacity->limit);
    }
    std::vector<Decision> decisions;
    std::ranges::transform(pending, std::back_inserter(decisions), decisionOf);
    return decisions;
}

std::string Policy::scoreId(const Case& scored) const {
    return idFromDigest(served_->digestOf(scored));
}

bool Policy::isAudited(const Case& scored) const {
    return served_->server.isAudited(served_->digestOf(scored));
}

const std::string& Policy::contractId() const {
    return served_->server.verification().contractId();
}

std::vector<std::string> Policy::actions() const {
    std::vector<std::string> names;
    std::ranges::transform(served_->contract().terms.costs.actions, std::back_inserter(names), &Action::name);
    return names;
}

} // namespace calibrant::serving
