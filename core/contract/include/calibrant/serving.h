#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// All that a service needs. Link Calibrant::serving.
namespace calibrant::serving {

/// A contract that must not be served.
class Refused : public std::runtime_error {
public:
    Refused(std::string reason, const std::string& message) : std::runtime_error(message), reason_(std::move(reason)) {}

    /// As `calibrant-cli verify` gives it: "untrusted", "expired", "scope-mismatch" and so on.
    [[nodiscard]] const std::string& reason() const { return reason_; }

private:
    std::string reason_;
};

struct Case {
    /// A key of several columns is their texts joined by `|`, with a backslash before any `|` or backslash in them.
    std::string_view id;
    /// The model's own score, on the contract's scale. The policy reverses it, if the signed cohort's were.
    double score = 0;
    /// In Unicode form C, where the contract has groups.
    std::string_view group = {};
};

/// Its texts last as long as any copy of the Policy that made it.
struct Decision {
    /// "hold" if the policy takes no action.
    std::string_view action;
    /// Why it holds; or "tie", "capacity" or empty for a case that is decided.
    std::string_view reason;
    /// NaN for a score that is not sound.
    double probability = 0;
    /// In the order of Policy::actions(). NaN if the case is held.
    std::array<double, 8> expectedCosts{};

    [[nodiscard]] bool isHeld() const { return action == "hold"; }
};

/// A verified contract. It never changes, so any number of threads may share it.
class Policy {
public:
    using Clock = std::chrono::system_clock;

    /// Takes the files' contents. Throws Refused, or another std::runtime_error for a malformed trust or scope file.
    /// Revocation takes effect when the policy is verified again, with the new trust file.
    static Policy verify(std::string_view contract, std::string_view trust, std::string_view scope,
                         Clock::time_point now = Clock::now());

    /// Holds once the contract has ended. Under a capacity a case cannot be decided alone, so there this holds it with
    /// the reason "capacity": use decideBatch().
    [[nodiscard]] Decision decide(const Case& scored, Clock::time_point now = Clock::now()) const;
    [[nodiscard]] Decision decide(double score, std::string_view group = {},
                                  Clock::time_point now = Clock::now()) const {
        return decide(Case{{}, score, group}, now);
    }
    /// One call is one batch. If so many of its scores are out of range that it must be on another scale than the
    /// contract's, every case is held; those in range as "invalid-score".
    [[nodiscard]] std::vector<Decision> decideBatch(std::span<const Case> cases,
                                                    Clock::time_point now = Clock::now()) const;

    /// For the decision log.
    [[nodiscard]] std::string scoreId(const Case& scored) const;
    /// Whether the case's outcome must be collected whatever its action.
    [[nodiscard]] bool isAudited(const Case& scored) const;
    [[nodiscard]] const std::string& contractId() const;
    [[nodiscard]] std::vector<std::string> actions() const;

private:
    struct Served;
    explicit Policy(std::shared_ptr<const Served> served) : served_(std::move(served)) {}

    std::shared_ptr<const Served> served_;
};

} // namespace calibrant::serving
