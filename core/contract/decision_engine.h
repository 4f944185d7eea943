#pragma once

#include "calibrant/serving.h"
#include "contract/verification.h"
#include "policy/group_rules.h"

namespace calibrant {

/// What happens to one case.
struct CaseDecision {
    /// Absent if the case is held.
    std::optional<std::size_t> action = {};
    std::optional<Reason> reason = {};
    /// Undefined until the score has been found sound.
    double probability = kUndefined;
    /// Null if the case is held.
    const GroupRule* groupRule = nullptr;
    /// Set where the action is limited and the case is worth a slot. It keeps the action only if it wins one.
    std::optional<double> claim = {};

    [[nodiscard]] double expectedCost(std::size_t of) const {
        return groupRule->costs.actions[of].price.expected(probability);
    }
    /// For a case that does not win its claim.
    void turnAway();
};

/// What a cohort holds for a score that a service sends: a probability or a raw score, reversed if the settings say so.
double scoreAsRead(double sent, Scale scale, bool reverse);

/// The scores that a service may send: all of the scale or, for raw scores, those that the evidence saw.
Interval rangeOfScores(const ImportSettings& settings, const std::optional<Calibrator>& calibrator);

/// The one rule: from a score, through its scale and calibrator, to a decision, under any terms. It vouches for
/// nothing: drafts and replays use it, and a service reaches it only through a Server.
class DecisionEngine {
public:
    DecisionEngine(const ResolvedPolicy& policy, const ImportSettings& settings, std::optional<Calibrator> calibrator);
    explicit DecisionEngine(const Contract& contract)
        : DecisionEngine(contract.terms, contract.settings, contract.calibrator) {}

    [[nodiscard]] CaseDecision decide(const serving::Case& scored) const;
    [[nodiscard]] const GroupRules& groupRules() const { return groupRules_; }

private:
    GroupRules groupRules_;
    Numeric numeric_;
    Scale scale_;
    bool reverse_;
    Interval range_;
    std::optional<Calibrator> calibrator_;
};

} // namespace calibrant
