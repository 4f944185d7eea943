#include "contract/server.h"

#include "base/digest.h"
#include "base/format.h"

#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

constexpr const char* kHorizon = "horizon_days";

/// Empty if they agree.
std::string mismatchOf(const Json& stated, const Json& expected) {
    for (const auto& member : expected.items()) {
        if (!stated.contains(member.key())) {
            return "The scope does not state " + member.key() + ", which the contract has as " +
                   printable(member.value().dump()) + ".";
        }
        if (stated.at(member.key()) != member.value()) {
            return "The contract is for " + member.key() + ' ' + printable(member.value().dump()) +
                   ", and the scope states " + printable(stated.at(member.key()).dump()) + ".";
        }
    }
    for (const auto& member : stated.items()) {
        if (!expected.contains(member.key())) {
            return "The scope states " + inQuotes(member.key()) + ", which the contract cannot vouch for.";
        }
    }
    return {};
}

} // namespace

void Ruling::turnAway() {
    action = page->rationer.value().nextBest(probability);
    reason = claim ? Reason::Capacity : Reason::Tie;
}

Judge::Judge(const Terms& resolved, Scale scale, std::optional<Calibrator> calibrator)
    : rulebook_(resolved), numeric_(resolved.numeric), scale_(scale), calibrator_(std::move(calibrator)) {}

Ruling Judge::rule(double score, std::string_view group) const {
    const double value =
        scale_ == Scale::Percent ? format::hundredthOf(score) : (scale_ == Scale::Logit ? expit(score) : score + 0.0);
    if (!std::isfinite(score) || (scale_ != Scale::Raw && !within(value, 0, 1))) {
        return {.reason = Reason::InvalidScore};
    }
    if (scale_ == Scale::Raw && !(calibrator_ && within(value, calibrator_->seen.low, calibrator_->seen.high))) {
        return {.reason = Reason::Unsupported};
    }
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
    if (ruling.claim == 0) {
        ruling.claim.reset();
        ruling.turnAway();
    }
    return ruling;
}

FieldTexts servedScopeOf(const Contract& contract) {
    FieldTexts scope = contract.terms.scope.names;
    scope.insert({{"policy", contract.terms.policy},
                  {"scale", kScaleNames(contract.reading.scale)},
                  {kHorizon, std::to_string(contract.terms.scope.horizonDays.value_or(0))}});
    return scope;
}

std::string scopeFileText(const Contract& contract) {
    Json json = servedScopeOf(contract);
    json[kHorizon] = contract.terms.scope.horizonDays.value_or(0);
    return prettyJson(json);
}

Server::Server(Verification verification, std::string_view scopeText) : verification_(std::move(verification)) {
    const Json scope = parseJson(scopeText);
    if (!scope.is_object()) {
        JsonField(scope, "The scope").mustBe("an object");
    }
    scopeId_ = idOfJson(scope);
    const auto& contract = verification_.contract();
    if (!contract || !verification_.valid()) {
        return;
    }
    if (const std::string mismatch = mismatchOf(scope, parseJson(scopeFileText(*contract))); !mismatch.empty()) {
        verification_.reject(Reason::ScopeMismatch, mismatch);
        return;
    }
    judge_.emplace(contract->terms, contract->reading.scale, contract->calibrator);
    notBefore_ = contract->notBefore;
    freshUntil_ = freshUntil(contract->terms).value_or(Instant{});
    expires_ = contract->expires;
    auditShare_ = contract->terms.auditShare;
}

std::optional<Reason> Server::refusalAt(Instant time) const {
    if (!judge_) {
        return verification_.rejection();
    }
    if (time < notBefore_ || time > freshUntil_) {
        return time < notBefore_ ? Reason::NotYetValid : Reason::Stale;
    }
    return time >= expires_ ? std::optional(Reason::Expired) : std::nullopt;
}

Ruling Server::rule(double score, std::string_view group, Instant time) const {
    const auto refusal = refusalAt(time);
    return refusal || !judge_ ? Ruling{.reason = refusal} : judge_->rule(score, group);
}

std::string Server::scoreDigest(std::string_view id, std::string_view score,
                                std::optional<std::string_view> group) const {
    // The RFC 8785 form, written out because this runs for every case.
    thread_local std::string json;
    json = R"({"group":)";
    group ? appendJsonString(json, *group) : void(json += "null");
    appendJsonString(json += R"(,"id":)", id);
    json.append(R"(,"scope":")").append(scopeId_).append(R"(","score":)").append(score) += '}';
    return sha256(json);
}

bool Server::isAudited(std::string_view scoreDigest) const {
    // By the last bytes, since the first decide who wins a tie for capacity.
    double position = 0;
    for (const char byte : scoreDigest.substr(26)) {
        position = position * 256 + static_cast<unsigned char>(byte);
    }
    return position * 0x1p-48 < auditShare_;
}

} // namespace calibrant
