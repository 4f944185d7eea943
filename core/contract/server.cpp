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

FieldTexts servedScopeOf(const Contract& contract) {
    FieldTexts scope = contract.terms.scope.names;
    scope.insert({{"policy", contract.terms.policyName},
                  {"scale", kScaleNames(contract.settings.scale)},
                  {kHorizon, std::to_string(contract.terms.scope.horizonDays.value_or(0))}});
    return scope;
}

std::string scopeFileText(const Contract& contract) {
    Json json = servedScopeOf(contract);
    json[kHorizon] = contract.terms.scope.horizonDays.value_or(0);
    return prettyJson(json);
}

ScoreIds::ScoreIds(const Contract& contract)
    : scopeId_(idOfJson(parseJson(scopeFileText(contract)))), hasGroups_(contract.terms.hasGroups()) {}

ScoreIds::ScoreIds(const Json& scope) : scopeId_(idOfJson(scope)) {
    if (!scope.is_object()) {
        JsonField(scope, "The scope").mustBe("an object");
    }
}

std::string ScoreIds::digestOf(const serving::Case& scored, std::string_view scoreText, bool hasGroup) const {
    // The RFC 8785 form, written out because this runs for every case.
    thread_local std::string json;
    json = R"({"group":)";
    hasGroup ? appendJsonString(json, scored.group) : void(json += "null");
    appendJsonString(json += R"(,"id":)", scored.id);
    json.append(R"(,"scope":")")
        .append(scopeId_)
        .append(R"(","score":)")
        .append(scoreText.empty() ? "null" : scoreText) += '}';
    return sha256(json);
}

std::string ScoreIds::digestOf(const serving::Case& scored) const {
    return digestOf(scored, std::isfinite(scored.score) ? format::exact(scored.score) : "", hasGroups_);
}

Server::Server(Verification verification, std::string_view scopeText)
    : verification_(std::move(verification)), scoreIds_(parseJson(scopeText)) {
    const auto& contract = verification_.contract();
    if (!contract || !verification_.valid()) {
        return;
    }
    if (const std::string mismatch = mismatchOf(parseJson(scopeText), parseJson(scopeFileText(*contract)));
        !mismatch.empty()) {
        verification_.reject(Reason::ScopeMismatch, mismatch);
        return;
    }
    engine_.emplace(*contract);
    scoreIds_ = ScoreIds(*contract);
    notBefore_ = contract->notBefore;
    freshUntil_ = freshUntil(contract->terms).value_or(Instant{});
    expires_ = contract->expires;
    auditShare_ = contract->terms.auditShare;
}

std::optional<Reason> Server::refusalAt(Instant time) const {
    if (!engine_) {
        return verification_.rejection();
    }
    if (time < notBefore_ || time > freshUntil_) {
        return time < notBefore_ ? Reason::NotYetValid : Reason::Stale;
    }
    return time >= expires_ ? std::optional(Reason::Expired) : std::nullopt;
}

CaseDecision Server::decide(const serving::Case& scored, Instant time) const {
    const auto refusal = refusalAt(time);
    return refusal || !engine_ ? CaseDecision{.reason = refusal} : engine_->decide(scored);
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
