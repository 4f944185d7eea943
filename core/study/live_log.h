#pragma once

#include "contract/verification.h"
#include "table/table.h"

namespace calibrant {

/// One decision, with what has become known of it since.
struct LiveCase {
    static constexpr std::uint8_t kHold = 255;

    double score = kUndefined;
    double probability = kUndefined;
    Instant decidedAt;
    /// An index into LiveLog::groupNames.
    std::uint16_t group = 0;
    /// Indices into the contract's actions, or kHold.
    std::uint8_t action = kHold;
    std::uint8_t taken = kHold;
    std::optional<Reason> reason;
    bool isAudited = false;
    /// 0, 1, or -1 where none is known.
    std::int8_t outcome = -1;

    [[nodiscard]] bool isHeld() const { return action == kHold; }
    [[nodiscard]] bool isLabelled() const { return outcome >= 0; }
};

enum class Misfit : std::uint8_t { OtherContract, RepeatedDecision, RepeatedOutcome, NoDecision };
inline constexpr Names<Misfit, 4> kMisfitNames{
    {"other_contract", "repeated_decisions", "repeated_outcomes", "no_decision"}};

/// Rows that were not joined as they stand, with the first few of their ids.
struct Misfits {
    double count = 0;
    std::vector<std::string> ids;

    void add(std::string_view id);
};

/// A contract's decisions joined with their outcomes. Rows that repeat an id count once where they agree; where they do
/// not, the case is left out, or left without an outcome.
struct LiveLog {
    Contract contract;
    std::string contractId;
    std::vector<LiveCase> cases;
    std::vector<std::string> groupNames;
    std::array<Misfits, 4> misfits;
    /// The cases' ids, end to end.
    std::string idBytes;
    std::vector<std::uint64_t> idEnds;

    Misfits& misfitsOf(Misfit kind) { return misfits.at(static_cast<std::size_t>(kind)); }
    [[nodiscard]] std::string_view id(std::size_t index) const {
        const std::uint64_t start = index == 0 ? 0 : idEnds[index - 1];
        return std::string_view(idBytes).substr(start, idEnds[index] - start);
    }
    [[nodiscard]] Instant ripensAt(const LiveCase& one) const {
        return plusDays(one.decidedAt, contract.terms.scope.horizonDays.value_or(0));
    }
    /// By the index of the group's name. A group that the terms do not list has the table for all.
    [[nodiscard]] std::vector<CostTable> costsByGroup() const;
};

struct LiveFiles {
    TableOptions decisions;
    /// With no path where none have arrived yet.
    TableOptions outcomes;
    /// The label that means "event", if it is not the contract's.
    std::string positive = {};
};

/// Throws a Refusal unless the contract is trusted, though it may have ended or been superseded; and InputError, with
/// file, line and value, for a row that cannot be read.
LiveLog readLiveLog(const Verification& verification, const LiveFiles& files, Progress& progress);

inline Price priceOf(const CostTable& costs, std::uint8_t action) {
    return action == LiveCase::kHold ? costs.holdPrice() : costs.actions[action].price;
}

} // namespace calibrant
