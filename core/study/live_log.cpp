#include "study/live_log.h"

#include "base/error.h"
#include "base/text.h"
#include "evidence/cohort.h"
#include "evidence/columns.h"
#include "study/id_index.h"
#include "table/csv_writer.h"
#include "table/limits.h"

#include <QDateTime>

#include <bit>

namespace calibrant {
namespace {

constexpr std::size_t kLookAhead = 16;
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

[[noreturn]] void failAt(std::uint64_t line, const std::string& column, std::string_view cell, const std::string& fault,
                         const std::string& hint = {}) {
    throw InputError(
        "Line " + std::to_string(line) + ", column " + inQuotes(column) + ": " + inQuotes(cell) + ' ' + fault, hint);
}

void requireWhole(const Batch& batch) {
    if (!batch.faults.empty()) {
        throw InputError("Line " + std::to_string(batch.faults[0].line) + ": " + batch.faults[0].text + '.');
    }
}

/// In any ISO spelling, since a log may have been through a database. A time without an offset is UTC, as all ours are.
Instant instantIn(std::string_view cell, std::uint64_t line) {
    QDateTime time = QDateTime::fromString(QLatin1StringView(cell.data(), std::ssize(cell)), Qt::ISODate);
    if (time.timeSpec() == Qt::LocalTime) {
        time.setTimeSpec(Qt::UTC);
    }
    if (!time.isValid()) {
        failAt(line, "decided_at", cell, "is not a time such as 2027-01-31T09:30:00Z.");
    }
    return {time.toSecsSinceEpoch()};
}

std::unique_ptr<Table> openWith(TableOptions file, const std::vector<std::string>& names, Progress& progress) {
    file.expectedNames = names;
    return openTable(file, progress);
}

void select(Table& table, const std::vector<std::string>& names) {
    std::vector<std::size_t> columns;
    std::ranges::transform(names, std::back_inserter(columns),
                           [&](const std::string& name) { return columnIndex(table.columns(), name); });
    table.select(columns);
}

class Joiner {
public:
    explicit Joiner(LiveLog& log) : log_(log) {}

    void readDecisions(const TableOptions& file, Progress& progress) {
        const std::vector<std::string> names(kLogColumns.begin(), kLogColumns.end());
        const std::unique_ptr<Table> table = openWith(file, names, progress);
        select(*table, names);
        table->scan(progress, [&](const Batch& batch) {
            requireWhole(batch);
            return [this, records = recordsIn(batch)] {
                for (std::size_t i = 0; i < records.cases.size(); ++i) {
                    records.cases[i] ? append(*records.cases[i], records.ids[i], records.groups[i])
                                     : misfits(Misfit::OtherContract).add(records.ids[i]);
                }
            };
        });
        indexIds(progress);
    }

    void readOutcomes(const LiveFiles& files, Progress& progress) {
        positive_ = labelKey(files.positive.empty() ? log_.contract.reading.positive : files.positive);
        std::vector<std::string> names{"id", "label", log_.contract.reading.label};
        const std::unique_ptr<Table> table = openWith(files.outcomes, names, progress);
        const auto has = [&](const std::string& name) {
            return std::ranges::count(table->columns(), columnKey(name), columnKey) > 0;
        };
        const std::vector<std::string> usual = columnsNamedFor(Role::Label, table->columns());
        labelColumn_ = has("label") ? "label" : (has(names[2]) || usual.size() != 1 ? names[2] : usual[0]);
        names = {"id", labelColumn_.empty() ? "label" : labelColumn_};
        if (has("action")) {
            names.emplace_back("action");
        }
        select(*table, names);
        table->scan(progress, [&](const Batch& batch) {
            requireWhole(batch);
            Arrivals arrivals = arrivalsIn(batch);
            return [this, arrivals = std::move(arrivals)] { take(arrivals); };
        });
    }

    /// Closes the gaps that repeats leave.
    void finish() {
        if (misfits(Misfit::RepeatedDecision).count == 0) {
            return;
        }
        LiveLog all;
        std::swap(all.cases, log_.cases);
        std::swap(all.idBytes, log_.idBytes);
        std::swap(all.idEnds, log_.idEnds);
        for (std::size_t i = 0; i < all.cases.size(); ++i) {
            if (states_[i] != State::LeftOut) {
                log_.cases.push_back(all.cases[i]);
                log_.idEnds.push_back((log_.idBytes += all.id(i)).size());
            }
        }
    }

private:
    enum class State : std::uint8_t { Waiting, Arrived, ArrivedWithAction, Disputed, LeftOut };
    struct Records {
        /// Absent for a record of another contract.
        std::vector<std::optional<LiveCase>> cases;
        TextColumn ids;
        TextColumn groups;
    };
    struct Arrival {
        std::size_t index = 0;
        std::int8_t outcome = -1;
        std::optional<std::uint8_t> taken;
    };
    struct Arrivals {
        std::vector<Arrival> known;
        std::vector<std::string> strangers;
        /// Each label that does not mean "event", with the first line that has it. A second may mean "unknown".
        std::map<std::string, std::uint64_t> otherLabels;
    };

    Misfits& misfits(Misfit kind) { return log_.misfits.at(static_cast<std::size_t>(kind)); }

    [[nodiscard]] std::uint8_t actionNamed(std::string_view cell, std::uint64_t line) const {
        std::vector<std::string> names;
        const std::vector<Action>& actions = log_.contract.terms.costs.value().actions;
        if (const auto exact = std::ranges::find(actions, withoutFormulaGuard(cell), &Action::name);
            exact != actions.end()) {
            return static_cast<std::uint8_t>(exact - actions.begin());
        }
        for (const Action& action : actions) {
            if (cell != "hold" && columnKey(action.name) == columnKey(cell)) {
                return static_cast<std::uint8_t>(names.size());
            }
            names.push_back(action.name);
        }
        if (asciiLower(cell) != "hold") {
            failAt(line, "action", cell, "has no price in the contract, whose actions are " + quotedList(names) + '.');
        }
        return LiveCase::kHold;
    }

    [[nodiscard]] LiveCase caseOf(std::span<const std::string_view> cells, std::uint64_t line,
                                  NumberReader& numbers) const {
        LiveCase one;
        one.taken = one.action = actionNamed(cells[kActionCell], line);
        if (const auto found = std::ranges::find(kReasonNames.spellings, cells[kReasonCell]);
            found != kReasonNames.spellings.end()) {
            one.reason = static_cast<Reason>(found - kReasonNames.spellings.begin());
        } else if (one.isHeld() || !cells[kReasonCell].empty()) {
            failAt(line, "reason", cells[kReasonCell], "is not a reason that a decision can have.");
        }
        one.score = numbers.read(cells[kScoreCell]).value_or(kUndefined);
        one.probability = numbers.read(cells[kProbabilityCell]).value_or(kUndefined);
        if (const bool isNeeded = !one.isHeld() || !cells[kProbabilityCell].empty();
            isNeeded && !(one.probability >= 0 && one.probability <= 1)) {
            failAt(line, "probability", cells[kProbabilityCell], "is not a probability.");
        }
        if (!std::isnan(one.probability) && std::isnan(one.score)) {
            failAt(line, "score", cells[kScoreCell], "is not a number.");
        }
        const auto audit = plainOutcome(labelKey(cells[kAuditCell]));
        if (!audit) {
            failAt(line, "audit", cells[kAuditCell], "is neither true nor false.");
        }
        one.isAudited = *audit;
        return one;
    }

    [[nodiscard]] Records recordsIn(const Batch& batch) const {
        Records records;
        NumberReader numbers;
        std::optional<std::pair<std::string_view, Instant>> lastTime;
        for (std::size_t i = 0; i < batch.rows(); ++i) {
            const auto cells = batch.row(i);
            records.ids.append(withoutFormulaGuard(cells[kIdCell]));
            records.ids.endText();
            records.groups.append(withoutFormulaGuard(cells[kGroupCell]));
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
        index_.emplace(log_);
        states_.resize(log_.cases.size());
        for (std::size_t i = 0; i < log_.cases.size(); ++i) {
            if (i % 65'536 == 0) {
                progress.report("Finding repeated ids", static_cast<double>(i) / static_cast<double>(states_.size()));
            }
            index_->expect(log_.id(std::min(i + kLookAhead, states_.size() - 1)));
            const std::size_t earlier = log_.id(i).empty() ? IdIndex::kNowhere : index_->add(i);
            if (earlier != IdIndex::kNowhere) {
                LiveCase& first = log_.cases[earlier];
                const LiveCase& again = log_.cases[i];
                const bool agree =
                    first.action == again.action && first.group == again.group &&
                    std::bit_cast<std::uint64_t>(first.score) == std::bit_cast<std::uint64_t>(again.score);
                first.decidedAt = std::min(first.decidedAt, again.decidedAt);
                states_[i] = State::LeftOut;
                states_[earlier] = agree ? states_[earlier] : State::LeftOut;
                misfits(Misfit::RepeatedDecision).add(log_.id(i));
            }
        }
    }

    /// Where 1 means "event" so does true, and where 0 does, so does false.
    [[nodiscard]] std::optional<bool> isEventLabel(const std::string& key) const {
        const std::optional<bool> plain = plainOutcome(key);
        if (positive_.empty()) {
            return plain;
        }
        return key == positive_ || (plain && plain == plainOutcome(positive_));
    }

    [[nodiscard]] Arrivals arrivalsIn(const Batch& batch) const {
        Arrivals arrivals;
        for (std::size_t i = 0; i < batch.rows(); ++i) {
            const auto cells = batch.row(i);
            index_->expect(batch.row(std::min(i + kLookAhead, batch.rows() - 1))[0]);
            Arrival arrival{index_->find(withoutFormulaGuard(cells[0])), -1, {}};
            if (!isMissing(cells[1])) {
                const std::string key = labelKey(cells[1]);
                const std::optional<bool> isEvent = isEventLabel(key);
                if (!isEvent) {
                    failAt(batch.lines[i], labelColumn_, cells[1],
                           "is not an outcome such as 0 or 1, yes or no. Leave an unknown outcome blank.",
                           "If it is one, name the label that means \"event\" with --positive.");
                }
                if (!*isEvent) {
                    arrivals.otherLabels.emplace(key, batch.lines[i]);
                }
                arrival.outcome = *isEvent ? 1 : 0;
            }
            if (cells.size() > 2 && !isMissing(cells[2])) {
                arrival.taken = actionNamed(cells[2], batch.lines[i]);
            }
            arrival.index == IdIndex::kNowhere ? void(arrivals.strangers.emplace_back(cells[0]))
                                               : arrivals.known.push_back(arrival);
        }
        return arrivals;
    }

    void take(const Arrivals& arrivals) {
        for (const auto& [key, line] : arrivals.otherLabels) {
            negative_ = negative_.empty() ? key : negative_;
            if (key != negative_) {
                failAt(line, labelColumn_, key,
                       "and " + inQuotes(negative_) + " cannot both mean \"no event\". Leave an unknown outcome blank.",
                       "If another label means \"event\" here, name it with --positive.");
            }
        }
        for (const std::string& id : arrivals.strangers) {
            misfits(Misfit::NoDecision).add(id);
        }
        std::ranges::for_each(arrivals.known, std::bind_front(&Joiner::merge, this));
    }

    /// A blank disagrees with nothing, so the action and the label may come in separate rows.
    void merge(const Arrival& arrival) {
        LiveCase& one = log_.cases[arrival.index];
        State& state = states_[arrival.index];
        if (state == State::LeftOut) {
            return;
        }
        if (state != State::Waiting) {
            misfits(Misfit::RepeatedOutcome).add(log_.id(arrival.index));
        }
        if (state == State::Disputed || (one.isLabelled() && arrival.outcome >= 0 && one.outcome != arrival.outcome) ||
            (state == State::ArrivedWithAction && arrival.taken.value_or(one.taken) != one.taken)) {
            one.outcome = -1;
            one.taken = one.action;
            state = State::Disputed;
            return;
        }
        one.outcome = std::max(one.outcome, arrival.outcome);
        one.taken = arrival.taken.value_or(one.taken);
        state = arrival.taken || state == State::ArrivedWithAction ? State::ArrivedWithAction : State::Arrived;
    }

    LiveLog& log_;
    std::map<std::string, std::uint16_t, std::less<>> groupCodes_;
    std::optional<IdIndex> index_;
    std::vector<State> states_;
    std::string labelColumn_;
    std::string positive_;
    std::string negative_;
};

} // namespace

void Misfits::add(std::string_view id) {
    ++count;
    if (ids.size() < 5 && std::ranges::count(ids, id) == 0) {
        ids.emplace_back(id);
    }
}

std::vector<CostTable> LiveLog::costsByGroup() const {
    std::vector<CostTable> tables;
    for (const std::string& name : groupNames) {
        const bool isMember = contract.terms.groups && contract.terms.groups->members.contains(name);
        tables.push_back(isMember ? memberTerms(contract.terms, name).costs.value() : contract.terms.costs.value());
    }
    return tables;
}

LiveLog readLiveLog(const Verification& verification, const LiveFiles& files, Progress& progress) {
    if (const auto reason = verification.rejection();
        reason && *reason != Reason::Superseded && *reason != Reason::Stale && *reason != Reason::Expired) {
        throw Refusal("Only a trusted contract can be monitored, and this one is " + kReasonNames(*reason) + ". " +
                      verification.message());
    }
    LiveLog log;
    log.contract = verification.contract().value();
    log.contractId = verification.contractId();
    Joiner joiner(log);
    std::string reading = files.decisions.path;
    try {
        joiner.readDecisions(files.decisions, progress);
        if (reading = files.outcomes.path; !reading.empty()) {
            joiner.readOutcomes(files, progress);
        }
    } catch (const InputError& error) {
        throw inFile(reading, error);
    }
    joiner.finish();
    return log;
}

} // namespace calibrant
