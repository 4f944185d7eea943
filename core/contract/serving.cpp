#include "calibrant/serving.h"

#include "base/digest.h"
#include "base/format.h"
#include "contract/server.h"

namespace calibrant::serving {
namespace {

Instant instantOf(Policy::Clock::time_point time) {
    return {std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count()};
}

Decision decisionOf(const Ruling& ruling) {
    Decision decision{"hold", ruling.reason ? kReasonNames.spellings.at(static_cast<std::size_t>(*ruling.reason)) : "",
                      ruling.probability};
    decision.expectedCosts.fill(kUndefined);
    if (ruling.action) {
        decision.action = ruling.page->costs.actions[*ruling.action].name;
        for (std::size_t i = 0; i < ruling.page->costs.actions.size(); ++i) {
            decision.expectedCosts.at(i) = ruling.expectedCost(i);
        }
    }
    return decision;
}

} // namespace

struct Policy::Served {
    Server server;

    [[nodiscard]] const Terms& terms() const { return server.verification().contract().value().terms; }
    [[nodiscard]] std::string digestOf(const Case& scored) const {
        const std::string score = std::isfinite(scored.score) ? format::exact(scored.score) : "null";
        return server.scoreDigest(scored.id, score, terms().groups ? std::optional(scored.group) : std::nullopt);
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

Decision Policy::decide(double score, std::string_view group, Clock::time_point now) const {
    const Ruling ruling = served_->server.rule(score, group, instantOf(now));
    return decisionOf(ruling.claim ? Ruling{.reason = Reason::Capacity, .probability = ruling.probability} : ruling);
}

std::vector<Decision> Policy::decideBatch(std::span<const Case> cases, Clock::time_point now) const {
    std::vector<Ruling> rulings;
    std::vector<std::pair<Claim, std::size_t>> claims;
    for (const Case& scored : cases) {
        if (const auto saving =
                rulings.emplace_back(served_->server.rule(scored.score, scored.group, instantOf(now))).claim) {
            claims.emplace_back(Claim{*saving, served_->digestOf(scored)}, rulings.size() - 1);
        }
    }
    std::sort(claims.begin(), claims.end());
    for (auto i = static_cast<std::size_t>(served_->terms().capacity.value_or(Capacity{}).limit); i < claims.size();
         ++i) {
        rulings[claims[i].second].turnAway();
    }
    std::vector<Decision> decisions;
    std::ranges::transform(rulings, std::back_inserter(decisions), decisionOf);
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
    std::ranges::transform(served_->terms().costs.value().actions, std::back_inserter(names), &Action::name);
    return names;
}

} // namespace calibrant::serving
