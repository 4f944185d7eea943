#include "monitor/live_log.h"

#include "base/csv_writer.h"
#include "base/error.h"
#include "base/text.h"
#include "batch/signed_columns.h"
#include "cohort/cohort.h"
#include "cohort/columns.h"
#include "monitor/log_join.h"
#include "table/limits.h"

#include <QDateTime>

#include <bit>

namespace calibrant {
namespace {

constexpr std::array kLogColumns{"id",          "contract_id", "action",     "reason", "score",
                                 "probability", "audit",       "decided_at", "group"};
enum LogCell : std::uint8_t {
    kIdCell,
    kContractCell,
    kActionCell,
    kReasonCell,
    kScoreCell,
    kProbabilityCell,
    kAuditCell,
    kTimeCell,
    kGroupCell
};

/// In any ISO spelling, since a log may have been through a database. A time without an offset is UTC, as all ours are.
Instant instantIn(std::string_view cell, std::uint64_t line) {
    QDateTime time = QDateTime::fromString(QLatin1StringView(cell.data(), std::ssize(cell)), Qt::ISODate);
    if (time.timeSpec() == Qt::LocalTime) {
        time.setTimeSpec(Qt::UTC);
    }
    if (!time.isValid()) {
        failAtCell(line, "decided_at", cell, "is not a time such as 2027-01-31T09:30:00Z.");
    }
    return {time.toSecsSinceEpoch()};
}

class Joiner {
public:
    explicit Joiner(LiveLog& log) : log_(log) {}

    void readDecisions(TableOptions file, Progress& progress) {
        const std::vector<std::string> names(kLogColumns.begin(), kLogColumns.end());
        file.expectedNames = names;
        const std::unique_ptr<Table> table = openTable(file, progress);
        ColumnSlots slots(*table);
        slots.slotsFor(names);
        lastSlot_ = slots.slotFor(table->columns().back());
        slots.select();
        // Only JSON records have their expected costs in one field, and only they have no guard against formulas.
        isGuarded_ = !hasColumnNamed(table->columns(), "expected_costs");
        table->scan(progress, [&](const Batch& batch) {
            return [&, records = recordsIn(batch)] {
                for (std::size_t i = 0; i < records.cases.size(); ++i) {
                    records.cases[i] ? append(*records.cases[i], records.ids[i], records.groups[i])
                                     : leaveOut(records.ids[i]);
                }
                if (records.isUnfinished) {
                    log_.unfinished.push_back(fileNameOf(file.path));
                }
            };
        });
        indexIds(progress);
    }

    void readOutcomes(const LiveFiles& files, Progress& progress) {
        joinOutcomes(log_, decisions_.value(), files, progress);
    }

    /// Closes the gaps that repeats leave.
    void finish() {
        if (log_.joinProblemsOf(JoinProblem::RepeatedDecision).count == 0) {
            return;
        }
        LiveLog all;
        std::swap(all.cases, log_.cases);
        std::swap(all.idBytes, log_.idBytes);
        std::swap(all.idEnds, log_.idEnds);
        for (std::size_t i = 0; i < all.cases.size(); ++i) {
            if (decisions_.value().states[i] != JoinState::LeftOut) {
                log_.cases.push_back(all.cases[i]);
                log_.idEnds.push_back((log_.idBytes += all.id(i)).size());
            }
        }
    }

private:
    struct Records {
        /// Absent for a record of another contract.
        std::vector<std::optional<LiveCase>> cases;
        TextColumn ids;
        TextColumn groups;
        bool isUnfinished = false;
    };

    [[nodiscard]] LiveCase caseOf(std::span<const std::string_view> cells, std::uint64_t line,
                                  NumberReader& numbers) const {
        LiveCase one;
        one.taken = one.action = actionNamed(log_.contract, cells[kActionCell], line);
        if (const auto found = std::ranges::find(kReasonNames.spellings, cells[kReasonCell]);
            found != kReasonNames.spellings.end()) {
            one.reason = static_cast<Reason>(found - kReasonNames.spellings.begin());
        } else if (one.isHeld() || !cells[kReasonCell].empty()) {
            failAtCell(line, "reason", cells[kReasonCell], "is not a reason that a decision can have.");
        }
        one.score = numbers.read(cells[kScoreCell]).value_or(kUndefined);
        one.probability = numbers.read(cells[kProbabilityCell]).value_or(kUndefined);
        if (const bool isNeeded = !one.isHeld() || !cells[kProbabilityCell].empty();
            isNeeded && !(one.probability >= 0 && one.probability <= 1)) {
            failAtCell(line, "probability", cells[kProbabilityCell], "is not a probability.");
        }
        if (!std::isnan(one.probability) && std::isnan(one.score)) {
            failAtCell(line, "score", cells[kScoreCell], "is not a number.");
        }
        const auto audit = plainOutcome(labelKey(cells[kAuditCell]));
        if (!audit) {
            failAtCell(line, "audit", cells[kAuditCell], "is neither true nor false.");
        }
        one.isAudited = *audit;
        return one;
    }

    [[nodiscard]] std::string_view textIn(std::string_view cell) const {
        return isGuarded_ ? withoutFormulaGuard(cell) : cell;
    }

    [[nodiscard]] Records recordsIn(const Batch& batch) const {
        Records records;
        records.isUnfinished = requireWhole(batch);
        NumberReader numbers = batch.numberReader();
        std::optional<std::pair<std::string_view, Instant>> lastTime;
        for (std::size_t i = 0; i < batch.rows(); ++i) {
            const auto cells = batch.row(i);
            // A cut can only have spoilt the last cell, which in our own CSV is not needed.
            if (mayBeCut(batch, i) && (lastSlot_ < kLogColumns.size() || cells[lastSlot_].empty())) {
                records.isUnfinished = true;
                break;
            }
            records.ids.append(textIn(cells[kIdCell]));
            records.ids.endText();
            records.groups.append(textIn(cells[kGroupCell]));
            records.groups.endText();
            std::optional<LiveCase>& one = records.cases.emplace_back();
            if (cells[kContractCell] == log_.contractId) {
                if (!lastTime || lastTime->first != cells[kTimeCell]) {
                    lastTime = {cells[kTimeCell], instantIn(cells[kTimeCell], batch.lines[i])};
                }
                one = caseOf(cells, batch.lines[i], numbers);
                one->decidedAt = lastTime->second;
            }
        }
        return records;
    }

    void leaveOut(std::string_view idOfOtherContract) {
        log_.joinProblemsOf(JoinProblem::OtherContract).add(idOfOtherContract);
        otherIds_.push_back(IdIndex::hashOf(idOfOtherContract));
    }

    void append(LiveCase one, std::string_view id, std::string_view group) {
        auto code = groupCodes_.find(group);
        if (code == groupCodes_.end()) {
            if (groupCodes_.size() == kMaxGroups) {
                throw InputError("There are more than 10,000 groups, which is the limit.");
            }
            code = groupCodes_.emplace(group, static_cast<std::uint16_t>(groupCodes_.size())).first;
            log_.groupNames.emplace_back(group);
        }
        one.group = code->second;
        log_.cases.push_back(one);
        log_.idEnds.push_back((log_.idBytes += id).size());
    }

    void indexIds(Progress& progress) {
        std::ranges::sort(otherIds_);
        auto& [index, states, otherIds] = decisions_.emplace(
            Decisions{IdIndex(log_), std::vector<JoinState>(log_.cases.size()), std::move(otherIds_)});
        for (std::size_t i = 0; i < log_.cases.size(); ++i) {
            if (i % 65'536 == 0) {
                progress.report("Finding repeated ids", static_cast<double>(i) / static_cast<double>(states.size()));
            }
            index.expect(log_.id(std::min(i + kLookAhead, states.size() - 1)));
            const std::size_t earlier = log_.id(i).empty() ? IdIndex::kNowhere : index.add(i);
            if (earlier != IdIndex::kNowhere) {
                states[i] = JoinState::LeftOut;
                takeRepeat(log_.cases[earlier], states[earlier], log_.cases[i]);
                log_.joinProblemsOf(JoinProblem::RepeatedDecision).add(log_.id(i));
            }
        }
    }

    void takeRepeat(LiveCase& first, JoinState& state, const LiveCase& again) {
        const bool agree = first.action == again.action && first.group == again.group &&
                           std::bit_cast<std::uint64_t>(first.score) == std::bit_cast<std::uint64_t>(again.score);
        if (!agree && state != JoinState::LeftOut) {
            state = JoinState::LeftOut;
            ++log_.disputedByDay[dayOf(first.decidedAt)];
        }
        if (state == JoinState::LeftOut) {
            ++log_.disputedByDay[dayOf(again.decidedAt)];
        }
        first.decidedAt = std::min(first.decidedAt, again.decidedAt);
    }

    LiveLog& log_;
    std::map<std::string, std::uint16_t, std::less<>> groupCodes_;
    std::size_t lastSlot_ = 0;
    bool isGuarded_ = true;
    std::vector<std::uint64_t> otherIds_;
    std::optional<Decisions> decisions_;
};

} // namespace

void JoinProblemCount::add(std::string_view id) {
    ++count;
    if (ids.size() < 5 && std::ranges::count(ids, id) == 0) {
        ids.emplace_back(id);
    }
}

std::vector<CostTable> LiveLog::costsByGroup() const {
    std::vector<CostTable> tables;
    std::ranges::transform(groupNames, std::back_inserter(tables),
                           [this](const std::string& name) { return contract.terms.costsOf(name); });
    return tables;
}

LiveLog readLiveLog(const Verification& verification, const LiveFiles& files, Progress& progress) {
    constexpr std::array ended{Reason::Revoked, Reason::Superseded, Reason::Stale, Reason::Expired};
    if (const auto reason = verification.rejection();
        reason && (std::ranges::count(ended, *reason) == 0 || !verification.contract())) {
        throw Refusal("Only a trusted contract can be monitored, and this one is " + kReasonNames(*reason) + ". " +
                      verification.message());
    }
    LiveLog log;
    log.contract = verification.contract().value();
    log.contractId = verification.contractId();
    log.rejection = verification.rejection();
    log.sources = {files.decisions.path, files.outcomes.path};
    std::erase(log.sources, "");
    Joiner joiner(log);
    std::string settings = files.decisions.path;
    try {
        joiner.readDecisions(files.decisions, progress);
        if (settings = files.outcomes.path; !settings.empty()) {
            joiner.readOutcomes(files, progress);
        }
    } catch (const InputError& error) {
        throw inFile(settings, error);
    }
    joiner.finish();
    return log;
}

} // namespace calibrant
