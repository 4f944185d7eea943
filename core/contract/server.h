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

/// From a score, through its scale and calibrator, to a ruling, under any terms. It vouches for nothing: the window
/// tries drafts with it, and a service reaches it only through a Server.
class Judge {
public:
    Judge(const Terms& resolved, Scale scale, std::optional<Calibrator> calibrator);
    [[nodiscard]] Ruling rule(double score, std::string_view group) const;

private:
    Rulebook rulebook_;
    Numeric numeric_;
    Scale scale_;
    std::optional<Calibrator> calibrator_;
};

/// What a caller must state of what it serves, each as text: `policy`, `scale` and the scope but for its window.
FieldTexts servedScopeOf(const Contract& contract);
std::string scopeFileText(const Contract& contract);

/// Decides under a contract that has verified, for a caller whose scope matches; otherwise it holds every case. It
/// never changes, so any number of threads may share it.
class Server {
public:
    /// Throws InputError if `scopeText` is not a JSON object.
    Server(Verification verification, std::string_view scopeText);

    [[nodiscard]] const Verification& verification() const { return verification_; }
    /// Why every case is held at this moment, if they are.
    [[nodiscard]] std::optional<Reason> refusalAt(Instant time) const;
    [[nodiscard]] Ruling rule(double score, std::string_view group, Instant time) const;

    /// The 32 bytes of a case's `score_id`. `score` is its JSON: a number, or a string for what is not one.
    [[nodiscard]] std::string scoreDigest(std::string_view id, std::string_view score,
                                          std::optional<std::string_view> group) const;
    [[nodiscard]] bool isAudited(std::string_view scoreDigest) const;

private:
    Verification verification_;
    std::optional<Judge> judge_;
    std::string scopeId_;
    Instant notBefore_;
    Instant freshUntil_;
    Instant expires_;
    double auditShare_ = 0;
};

/// A case's place in the queue for capacity: the largest saving first, and then the least `score_id`.
struct Claim {
    double saving = 0;
    std::string scoreDigest;

    bool operator<(const Claim& other) const {
        return saving != other.saving ? saving > other.saving : scoreDigest < other.scoreDigest;
    }
    bool operator==(const Claim&) const = default;
};

} // namespace calibrant
