#include "study/decide.h"

#include "base/format.h"
#include "evidence/cohort.h"
#include "evidence/columns.h"
#include "table/rereadable.h"

#include <atomic>
#include <queue>

namespace calibrant {
namespace {

constexpr std::string_view kScopePrefix = "scope_";

/// The table of scores, and how a row of it becomes a record.
class ScoreTable {
public:
    ScoreTable(const Server& server, const DecideOptions& options, TableOptions file, Progress& progress)
        : server_(server) {
        file.expectedNames = {"id", "score", options.id, options.score};
        // A record is some twenty times the size of its row.
        file.blockBytes = std::size_t{32} << 10U;
        table_ = openTable(file, progress);
        const std::vector<std::string>& columns = table_->columns();
        const auto& contract = server.verification().contract();
        id_ = slotFor(options.id.empty() ? "id" : options.id);
        score_ = slotFor(options.score.empty() ? scoreColumnOf(columns) : options.score);
        if (contract) {
            scale_ = contract->reading.scale;
            group_ = contract->terms.groups ? slotFor(contract->terms.groups->column) : kUnselected;
            findScopeColumns(servedScopeOf(*contract));
        }
        table_->select(selected_);
    }

    Table& table() { return *table_; }

    /// A row that does not fit the header has a record too, in its place, so that records and rows stay in step.
    template <typename Take>
    void forEachRecord(const Batch& batch, Instant time, const Take& take) const {
        NumberReader numbers = batch.numberReader();
        auto fault = batch.faults.begin();
        for (std::size_t i = 0; i <= batch.rows(); ++i) {
            for (; fault != batch.faults.end() && (i == batch.rows() || fault->line < batch.lines[i]); ++fault) {
                Record record{{}, {}, {}, server_.rule(kUndefined, {}, time), server_.scoreDigest({}, "null", {})};
                take(record);
            }
            if (i < batch.rows()) {
                const std::string group = group_ == kUnselected ? "" : normalizedName(batch.row(i)[group_]);
                Record record = recordOf(batch.row(i), group, time, numbers);
                take(record);
            }
        }
    }

private:
    static std::string scoreColumnOf(const std::vector<std::string>& columns) {
        const std::vector<std::string> usual = columnsNamedFor(Role::Score, columns);
        return usual.size() == 1 ? usual[0] : "score";
    }

    std::size_t slotFor(const std::string& name) {
        const std::size_t column = columnIndex(table_->columns(), name);
        if (std::ranges::count(selected_, column) == 0) {
            selected_.push_back(column);
        }
        return std::ranges::find(selected_, column) - selected_.begin();
    }

    void findScopeColumns(const FieldTexts& scope) {
        for (const std::string& column : table_->columns()) {
            if (const std::string key = columnKey(column); key.starts_with(kScopePrefix)) {
                const auto expected = scope.find(key.substr(kScopePrefix.size()));
                if (expected == scope.end()) {
                    throw InputError("The column " + inQuotes(column) +
                                     " names no part of the scope, so it could not be checked. Rename it.");
                }
                scopeCells_.emplace_back(slotFor(column), expected->second);
            }
        }
    }

    Record recordOf(std::span<const std::string_view> cells, std::string_view group, Instant time,
                    NumberReader& numbers) const {
        const double score = scoreInCell(cells[score_], scale_, numbers);
        Record record{cells[id_],
                      group_ == kUnselected ? std::nullopt : std::optional(group),
                      std::isnan(score) ? "" : format::exact(score),
                      {},
                      {}};
        const bool isInScope = std::ranges::all_of(
            scopeCells_, [&](const auto& expected) { return cells[expected.first] == expected.second; });
        record.ruling = isInScope ? server_.rule(score, group, time)
                                  : Ruling{.reason = server_.refusalAt(time).value_or(Reason::ScopeMismatch)};
        record.scoreDigest = server_.scoreDigest(record.id, record.score.empty() ? "null" : record.score, record.group);
        record.isAudited = server_.isAudited(record.scoreDigest);
        return record;
    }

    const Server& server_;
    std::unique_ptr<Table> table_;
    std::vector<std::size_t> selected_;
    std::size_t id_ = 0;
    std::size_t score_ = 0;
    std::size_t group_ = kUnselected;
    std::vector<std::pair<std::size_t, std::string>> scopeCells_;
    Scale scale_ = Scale::Probability;
};

/// The slots of a batch. A claim wins one if it is no later in the queue than the last that fits.
class Slots {
public:
    void count(ScoreTable scores, std::int64_t limit, Instant time, Progress& progress) {
        std::priority_queue<Claim> winners;
        scores.table().scan(progress, [&](const Batch& batch) {
            std::vector<Claim> claims;
            scores.forEachRecord(batch, time, [&](const Record& record) {
                if (record.ruling.claim) {
                    claims.push_back({*record.ruling.claim, record.scoreDigest});
                }
            });
            return [&, claims = std::move(claims)] {
                for (const Claim& claim : claims) {
                    winners.push(claim);
                    if (std::ssize(winners) > limit) {
                        winners.pop();
                    }
                }
            };
        });
        last_ = winners.empty() ? Claim{kInfinity, {}} : winners.top();
        for (; !winners.empty(); winners.pop()) {
            ++(winners.top() == last_ ? forLast_ : forEarlier_);
        }
    }

    /// Counting them off keeps the limit even if a row is repeated, or the file changes between the two readings.
    bool take(const Claim& claim) { return claim == last_ ? forLast_-- > 0 : claim < last_ && forEarlier_-- > 0; }

private:
    Claim last_;
    std::atomic<std::int64_t> forLast_ = 0;
    std::atomic<std::int64_t> forEarlier_ = 0;
};

DecideSummary decideAll(const Server& server, const DecideOptions& options,
                        const std::function<void(std::string_view)>& write, Progress& progress) {
    const auto& contract = server.verification().contract();
    TableOptions file = options.table;
    std::optional<Rereadable> copy;
    Slots slots;
    if (contract && contract->terms.capacity) {
        file.path = copy.emplace(file.path, progress).path();
        slots.count({server, options, file, progress}, static_cast<std::int64_t>(contract->terms.capacity->limit),
                    options.clock(), progress);
    }
    ScoreTable scores(server, options, file, progress);
    const RecordWriter writer(server.verification(), options.format);
    write(writer.header());
    DecideSummary summary{0, {}, server.refusalAt(options.clock())};
    scores.table().scan(progress, [&](const Batch& batch) {
        const Instant time = options.clock();
        const std::string timeText = toText(time);
        std::string text;
        text.reserve(batch.rows() * 600);
        DecideSummary part{0, {}, server.refusalAt(time)};
        scores.forEachRecord(batch, time, [&](Record& record) {
            Ruling& ruling = record.ruling;
            if (ruling.claim && !slots.take({*ruling.claim, record.scoreDigest})) {
                ruling.turnAway();
            }
            ++(ruling.action ? part.decided : part.held[ruling.reason.value()]);
            writer.append(text, record, timeText);
        });
        return [&, text = std::move(text), part = std::move(part)] {
            write(text);
            summary.decided += part.decided;
            summary.refusal = summary.refusal ? summary.refusal : part.refusal;
            for (const auto& [reason, count] : part.held) {
                summary.held[reason] += count;
            }
        };
    });
    return summary;
}

} // namespace

double scoreInCell(std::string_view cell, Scale scale, NumberReader& numbers) {
    if (cell.ends_with('%') && scale != Scale::Probability) {
        cell = scale == Scale::Percent ? trimmed(cell.substr(0, cell.size() - 1)) : "";
        return cell.ends_with('%') ? kUndefined : numbers.read(cell).value_or(kUndefined);
    }
    return numbers.read(cell).value_or(kUndefined);
}

DecideSummary decide(const Server& server, const DecideOptions& options,
                     const std::function<void(std::string_view)>& write, Progress& progress) {
    try {
        return decideAll(server, options, write, progress);
    } catch (const InputError& error) {
        throw inFile(options.table.path, error);
    }
}

} // namespace calibrant
