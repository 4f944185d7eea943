#include "batch/decide.h"

#include "base/format.h"
#include "batch/signed_columns.h"
#include "cohort/cohort.h"
#include "contract/capacity_slots.h"
#include "table/rereadable.h"

namespace calibrant {
namespace {

constexpr std::string_view kScopePrefix = "scope_";

/// What only the whole column of scores can tell.
struct ScoreSurvey {
    DecimalMarks marks;
    /// Absent without a contract to say what the scale is.
    std::optional<ScaleCheck> scale;
};

ImportSettings signedSettingsOf(const Server& server) {
    const auto& contract = server.verification().contract();
    return contract ? contract->settings : ImportSettings();
}

/// Reads under `marks`, which are first set from the top of the file if they are not known.
ScoreSurvey surveyOnce(const Server& server, const DecideOptions& options, std::optional<DecimalMarks>& marks,
                       Progress& progress) {
    const ImportSettings settings = signedSettingsOf(server);
    const std::unique_ptr<Table> table = openTable(options.table, progress);
    ColumnSlots slots(*table);
    slots.slotFor(columnFor("score", table->columns(), options.score, settings.score));
    slots.select();
    ScoreSurvey blank;
    if (const auto& contract = server.verification().contract()) {
        blank.scale.emplace(*contract);
    }
    const auto surveyOf = [&](const Batch& batch, DecimalMarks known) {
        ScoreSurvey part = blank;
        NumberReader numbers = batch.numberReader(known);
        for (const std::string_view cell : batch.cells) {
            const double score = scoreInCell(cell, settings.scale, numbers);
            part.scale ? part.scale->add(score) : void();
        }
        part.marks = numbers.seen();
        return part;
    };
    Batch first;
    table->next(first);
    const DecimalMarks known = marks.emplace(marks ? DecimalMarks(*marks) : surveyOf(first, {}).marks);
    ScoreSurvey whole = surveyOf(first, known);
    table->scan(progress, [&](const Batch& batch) {
        return [&, part = surveyOf(batch, known)] {
            whole.marks = {whole.marks.point || part.marks.point, whole.marks.comma || part.marks.comma};
            if (whole.scale && part.scale) {
                *whole.scale += *part.scale;
            }
        };
    });
    return whole;
}

ScoreSurvey surveyScores(const Server& server, const DecideOptions& options, Progress& progress) {
    // The top of the file nearly always shows its decimal marks. Where the rest proves it wrong, read it again.
    std::optional<DecimalMarks> marks;
    const ScoreSurvey survey = surveyOnce(server, options, marks, progress);
    return std::exchange(marks, survey.marks) == survey.marks ? survey : surveyOnce(server, options, marks, progress);
}

/// The table of scores, and how a row of it becomes a record.
class ScoreTable {
public:
    ScoreTable(const Server& server, const DecideOptions& options, const ScoreSurvey& survey, Progress& progress)
        : server_(server), survey_(survey) {
        TableOptions file = options.table;
        // A record is some twenty times the size of its row.
        file.blockBytes = std::size_t{32} << 10U;
        table_ = openTable(file, progress);
        const ImportSettings settings = signedSettingsOf(server);
        scale_ = settings.scale;
        ColumnSlots slots(*table_);
        idColumns_ = keysOf(table_->columns(), options.id, settings)[0];
        ids_ = slots.slotsFor(idColumns_);
        scoreColumn_ = columnFor("score", table_->columns(), options.score, settings.score);
        score_ = slots.slotFor(scoreColumn_);
        if (const auto& contract = server.verification().contract()) {
            group_ = contract->terms.hasGroups() ? slots.slotFor(contract->terms.groupColumn) : kUnselected;
            findScopeColumns(servedScopeOf(*contract), slots);
        }
        slots.select();
    }

    [[nodiscard]] const std::vector<std::string>& idColumns() const { return idColumns_; }
    [[nodiscard]] const std::string& scoreColumn() const { return scoreColumn_; }
    Table& table() { return *table_; }

    /// A row that does not fit the header has a record too, in its place, so that records and rows stay in step.
    template <typename Take>
    void forEachRecord(const Batch& batch, Instant time, const Take& take) const {
        NumberReader numbers = batch.numberReader(survey_.marks);
        KeyReader keys(ids_);
        auto fault = batch.faults.begin();
        for (std::size_t i = 0; i <= batch.rows(); ++i) {
            for (; fault != batch.faults.end() && (i == batch.rows() || fault->line < batch.lines[i]); ++fault) {
                const serving::Case unread{{}, kUndefined};
                Record record(server_, unread, false, server_.decide(unread, time));
                record.isAudited = false;
                take(record);
            }
            if (i < batch.rows()) {
                const std::string group = group_ == kUnselected ? "" : normalizedName(batch.row(i)[group_]);
                Record record = recordOf(batch.row(i), keys.idIn(batch.row(i)), group, time, numbers);
                take(record);
            }
        }
    }

private:
    void findScopeColumns(const FieldTexts& scope, ColumnSlots& slots) {
        for (const std::string& column : table_->columns()) {
            if (const std::string key = columnKey(column); key.starts_with(kScopePrefix)) {
                const auto expected = scope.find(key.substr(kScopePrefix.size()));
                if (expected == scope.end()) {
                    throw InputError("The column " + inQuotes(column) +
                                     " names no part of the scope, so it could not be checked. Rename it.");
                }
                scopeCells_.emplace_back(slots.slotFor(column), expected->second);
            }
        }
    }

    Record recordOf(std::span<const std::string_view> cells, std::string_view id, std::string_view group, Instant time,
                    NumberReader& numbers) const {
        const serving::Case scored{id, scoreInCell(cells[score_], scale_, numbers), group};
        serving::Case vetted = scored;
        vetted.score = survey_.scale ? survey_.scale->vetted(scored.score) : scored.score;
        const bool isInScope = std::ranges::all_of(
            scopeCells_, [&](const auto& expected) { return cells[expected.first] == expected.second; });
        return {server_, scored, group_ != kUnselected,
                isInScope ? server_.decide(vetted, time)
                          : CaseDecision{.reason = server_.refusalAt(time).value_or(Reason::ScopeMismatch)}};
    }

    const Server& server_;
    const ScoreSurvey& survey_;
    std::unique_ptr<Table> table_;
    std::vector<std::string> idColumns_;
    std::string scoreColumn_;
    std::vector<std::size_t> ids_;
    std::size_t score_ = 0;
    std::size_t group_ = kUnselected;
    std::vector<std::pair<std::size_t, std::string>> scopeCells_;
    Scale scale_ = Scale::Probability;
};

void enterClaims(ScoreTable scores, Slots& slots, Instant time, Progress& progress) {
    scores.table().scan(progress, [&](const Batch& batch) {
        std::vector<Claim> claims;
        scores.forEachRecord(batch, time, [&](const Record& record) {
            if (record.decision.claim) {
                claims.push_back({*record.decision.claim, lotOf(record.scoreDigest)});
            }
        });
        return [&, claims = std::move(claims)] {
            std::ranges::for_each(claims, [&](const Claim& claim) { slots.enter(claim); });
        };
    });
    slots.close();
}

/// With the table as it is to be opened each time.
DecideOptions settled(DecideOptions options, const Rereadable& copy, const ImportSettings& settings,
                      Progress& progress) {
    TableOptions& file = options.table;
    file.path = copy.path();
    file.expectedNames = {"id", "score", options.score, settings.score};
    for (const std::vector<std::string>& key : {options.id, settings.id}) {
        file.expectedNames.insert(file.expectedNames.end(), key.begin(), key.end());
    }
    std::erase(file.expectedNames, "");
    file.encoding = encodingFor(file, settings, progress);
    return options;
}

DecideSummary decideAll(const Server& server, const DecideOptions& options,
                        const std::function<void(std::string_view)>& write, Progress& progress) {
    const auto& contract = server.verification().contract();
    const ScoreSurvey survey = surveyScores(server, options, progress);
    std::optional<Slots> slots;
    if (contract && contract->terms.capacity) {
        enterClaims({server, options, survey, progress}, slots.emplace(contract->terms.capacity->limit),
                    options.clock(), progress);
    }
    ScoreTable scores(server, options, survey, progress);
    const RecordWriter writer(server.verification(), options.format);
    write(options.withHeader ? writer.header() : "");
    DecideSummary summary{.held = {},
                          .refusal = server.refusalAt(options.clock()),
                          .wrongScale = survey.scale && survey.scale->isWrong() ? survey.scale : std::nullopt,
                          .id = scores.idColumns(),
                          .score = scores.scoreColumn()};
    scores.table().scan(progress, [&](const Batch& batch) {
        const Instant time = options.clock();
        const std::string timeText = toText(time);
        std::string text;
        text.reserve(batch.rows() * 600);
        DecideSummary part{0, {}, server.refusalAt(time)};
        scores.forEachRecord(batch, time, [&](Record& record) {
            CaseDecision& decision = record.decision;
            if (decision.claim && !slots.value().take(*decision.claim, [&] { return lotOf(record.scoreDigest); })) {
                decision.turnAway();
            }
            ++(decision.action ? part.decided : part.held[decision.reason.value()]);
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
    bool isWriting = false;
    const auto writing = [&](std::string_view text) {
        isWriting = true;
        write(text);
        isWriting = false;
    };
    try {
        const Rereadable copy(options.table.path, progress);
        return decideAll(server, settled(options, copy, signedSettingsOf(server), progress), writing, progress);
    } catch (const InputError& error) {
        if (isWriting) {
            throw;
        }
        if (const Verification& verification = server.verification(); !verification.contract()) {
            throw Refusal(verification.message() + "\nWithout the contract, the table could not be read either. " +
                          inFile(options.table.path, error).what());
        }
        throw inFile(options.table.path, error);
    }
}

} // namespace calibrant
