#pragma once

#include "contract/verification.h"
#include "policy/rulebook.h"

namespace calibrant {

/// What happens to one case.
struct Ruling {
    /// Absent if the case is held.
    std::optional<std::size_t> action = {};
    std::optional<Reason> reason = {};
    /// Undefined until the score has been found sound.
    double probability = kUndefined;
    /// Null if the case is held.
    const Rulebook::Page* page = nullptr;
    /// Set where the action is limited and the case is worth a slot. It keeps the action only if it wins one.
    std::optional<double> claim = {};

    [[nodiscard]] double expectedCost(std::size_t of) const {
        return page->costs.actions[of].price.expected(probability);
    }
    /// For a case that does not win its claim.
    void turnAway();
};

/// What a cohort holds for a score that a service sends: a probability or a raw score, reversed if the reading says so.
double scoreAsRead(double sent, Scale scale, bool reverse);

/// The scores that a service may send: all of the scale or, for raw scores, those that the evidence saw.
Interval rangeOfScores(const Reading& reading, const std::optional<Calibrator>& calibrator);

/// The one rule: from a score, through its scale and calibrator, to a ruling, under any terms. It vouches for nothing:
/// drafts and replays use it, and a service reaches it only through a Server.
class Judge {
public:
    Judge(const Terms& resolved, const Reading& reading, std::optional<Calibrator> calibrator);
    explicit Judge(const Contract& contract) : Judge(contract.terms, contract.reading, contract.calibrator) {}

    [[nodiscard]] Ruling rule(double score, std::string_view group) const;
    [[nodiscard]] const Rulebook& rulebook() const { return rulebook_; }

private:
    Rulebook rulebook_;
    Numeric numeric_;
    Scale scale_;
    bool reverse_;
    Interval range_;
    std::optional<Calibrator> calibrator_;
};

} // namespace calibrant
