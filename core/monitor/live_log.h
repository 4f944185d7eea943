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

enum class JoinProblem : std::uint8_t { OtherContract, RepeatedDecision, RepeatedOutcome, NoDecision };
inline constexpr Names<JoinProblem, 4> kJoinProblemNames{
    {"other_contract", "repeated_decisions", "repeated_outcomes", "no_decision"}};

/// Rows that were not joined as they stand, with the first few of their ids.
struct JoinProblemCount {
    double count = 0;
    std::vector<std::string> ids;

    void add(std::string_view id);
};

/// The rows of outcomes whose id is in no record of the log, whatever its contract.
struct UnmatchedOutcomes {
    JoinProblemCount all;
    /// The rows that did find their decision.
    double joined = 0;
    /// The unmatched rows below the first of those, and so not just the table's older history.
    double afterFirstJoin = 0;
    /// Those below the last, where the table runs forward in time.
    double newest = 0;
};

/// A contract's decisions joined with their outcomes. Rows that repeat an id count once where they agree; where they do
/// not, the case is left out, or left without an outcome.
struct LiveLog {
    Contract contract;
    std::string contractId;
    /// Why the contract no longer serves, if it does not.
    std::optional<Reason> rejection;
    /// The files that it was read from.
    std::vector<std::string> sources;
    std::vector<LiveCase> cases;
    std::vector<std::string> groupNames;
    std::array<JoinProblemCount, 4> joinProblems;
    UnmatchedOutcomes unmatched;
    /// The records that were left out because others with their id disagree.
    std::map<Day, double> disputedByDay;
    /// The outcomes whose label is neither the event's nor the other, with those labels in place of ids.
    JoinProblemCount unknownLabels;
    /// The labels that were read, by labelKey(). Empty where the pair is a plain one, such as 1 and 0.
    std::string positive;
    std::string negative;
    /// The files whose last line was left out as half written.
    std::vector<std::string> unfinished;
    /// The cases' ids, end to end.
    std::string idBytes;
    std::vector<std::uint64_t> idEnds;

    JoinProblemCount& joinProblemsOf(JoinProblem kind) { return joinProblems.at(static_cast<std::size_t>(kind)); }
    [[nodiscard]] std::string_view id(std::size_t index) const {
        const std::uint64_t start = index == 0 ? 0 : idEnds[index - 1];
        return std::string_view(idBytes).substr(start, idEnds[index] - start);
    }
    [[nodiscard]] Instant outcomeDueAt(const LiveCase& one) const {
        return plusDays(one.decidedAt, contract.terms.scope.horizonDays.value_or(0));
    }
    /// By the index of the group's name. A group that the terms do not list has the table for all.
    [[nodiscard]] std::vector<CostTable> costsByGroup() const;
};

struct LiveFiles {
    TableOptions decisions;
    /// With no path where none have arrived yet.
    TableOptions outcomes;
    /// The labels and the outcomes' columns, where they are not the signed cohort's.
    std::string positive = {};
    std::string negative = {};
    std::vector<std::string> id = {};
    std::string label = {};
};

/// Throws a Refusal unless the contract is trusted, though it may have ended, or been superseded or revoked; and
/// InputError, with file, line and value, for a row that cannot be read.
LiveLog readLiveLog(const Verification& verification, const LiveFiles& files, Progress& progress);

inline Price priceOf(const CostTable& costs, std::uint8_t action) {
    return action == LiveCase::kHold ? costs.holdPrice() : costs.actions[action].price;
}

} // namespace calibrant
