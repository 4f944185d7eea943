#pragma once

#include "contract/decision_engine.h"

namespace calibrant {

/// What a caller must state of what it serves, each as text: `policy`, `scale` and the scope but for its window.
FieldTexts servedScopeOf(const Contract& contract);
std::string scopeFileText(const Contract& contract);

/// Makes the 32 bytes of each case's `score_id`, within one scope.
class ScoreIds {
public:
    /// For the scope under which a contract serves.
    explicit ScoreIds(const Contract& contract);
    /// For the one that a caller states. Throws InputError if it is not a JSON object.
    explicit ScoreIds(const Json& scope);

    /// The group counts only under a contract that has groups.
    [[nodiscard]] std::string digestOf(const serving::Case& scored) const;
    /// For a caller that has spelled the score already, or has an empty text for one that is no number.
    [[nodiscard]] std::string digestOf(const serving::Case& scored, std::string_view scoreText, bool hasGroup) const;

private:
    std::string scopeId_;
    bool hasGroups_ = false;
};

/// Decides under a contract that has verified, for a caller whose scope matches; otherwise it holds every case. It
/// never changes, so any number of threads may share it.
class Server {
public:
    /// Throws InputError if `scopeText` is not a JSON object.
    Server(Verification verification, std::string_view scopeText);

    [[nodiscard]] const Verification& verification() const { return verification_; }
    /// Why every case is held at this moment, if they are.
    [[nodiscard]] std::optional<Reason> refusalAt(Instant time) const;
    [[nodiscard]] CaseDecision decide(const serving::Case& scored, Instant time) const;

    [[nodiscard]] const ScoreIds& scoreIds() const { return scoreIds_; }
    [[nodiscard]] bool isAudited(std::string_view scoreDigest) const;

private:
    Verification verification_;
    std::optional<DecisionEngine> engine_;
    ScoreIds scoreIds_;
    Instant notBefore_;
    Instant freshUntil_;
    Instant expires_;
    double auditShare_ = 0;
};

} // namespace calibrant
