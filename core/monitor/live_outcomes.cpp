#include "base/csv_writer.h"
#include "base/text.h"
#include "batch/signed_columns.h"
#include "cohort/cohort.h"
#include "cohort/columns.h"
#include "monitor/log_join.h"
#include "monitor/outcome_labels.h"
#include "table/rereadable.h"

namespace calibrant {
namespace {

class OutcomeJoiner {
public:
    OutcomeJoiner(LiveLog& log, Decisions& decisions, const LiveFiles& files)
        : log_(log), index_(decisions.index), states_(decisions.states), otherIds_(decisions.otherIds), files_(files),
          labels_(log.contract.settings, files.positive, files.negative), negative_(labels_.negative()) {}

    void read(Progress& progress) {
        const ImportSettings& settings = log_.contract.settings;
        const Rereadable copy(files_.outcomes.path, progress);
        TableOptions file = files_.outcomes;
        file.path = copy.path();
        file.expectedNames = files_.id.empty() ? settings.id : files_.id;
        file.expectedNames.insert(file.expectedNames.end(), {"id", "label", settings.label, files_.label});
        std::erase(file.expectedNames, "");
        file.encoding = encodingFor(file, settings, progress);

        const std::unique_ptr<Table> table = openTable(file, progress);
        ColumnSlots slots(*table);
        idSlots_ = slots.slotsFor(keyThatJoins(keysOf(table->columns(), files_.id, settings), file, progress));
        labelColumn_ = labelColumnIn(table->columns());
        labelSlot_ = slots.slotFor(labelColumn_);
        actionSlot_ = hasColumnNamed(table->columns(), "action") ? slots.slotFor("action") : kUnselected;
        slots.select();
        table->scan(progress,
                    [&](const Batch& batch) { return [this, arrivals = arrivalsIn(batch)] { take(arrivals); }; });
        finish();
    }

private:
    using Meaning = OutcomeLabels::Meaning;

    struct Arrival {
        std::size_t index = 0;
        std::int8_t outcome = -1;
        std::optional<std::uint8_t> taken;
    };
    struct Arrivals {
        /// In the file's order. One that has no decision has its id in `unmatched`.
        std::vector<Arrival> rows;
        std::vector<std::string> unmatched;
        /// Each label that may mean "no event", with the first line that has it. A second may mean "unknown".
        std::map<std::string, std::uint64_t> otherLabels;
        std::vector<std::string> unknownLabels;
        bool hasOutcome = false;
        bool isUnfinished = false;
        /// The last row's label, if it may be cut and is one of those others. Only the rows above can tell.
        std::string doubtfulLabel;
    };

    [[nodiscard]] std::string labelColumnIn(const std::vector<std::string>& columns) const {
        const std::string& asSigned = log_.contract.settings.label;
        const std::vector<std::string> usual = columnsNamedFor(Role::Label, columns);
        return files_.label.empty() && !hasColumnNamed(columns, asSigned) && usual.size() == 1
                   ? usual[0]
                   : columnFor("label", columns, files_.label, asSigned);
    }

    /// The id may have been copied from a log in CSV, with its guard.
    [[nodiscard]] std::size_t caseNamed(std::string_view id) const {
        const std::size_t index = index_.find(id);
        return index == IdIndex::kNowhere && id.starts_with('\'') ? index_.find(withoutFormulaGuard(id)) : index;
    }

    /// The log does not say which column its ids came from, so where the table has two keys, the ids do.
    [[nodiscard]] std::vector<std::string> keyThatJoins(const std::vector<std::vector<std::string>>& keys,
                                                        const TableOptions& file, Progress& progress) const {
        std::vector<std::size_t> joins(keys.size());
        for (std::size_t k = 0; keys.size() > 1 && k < keys.size(); ++k) {
            const std::unique_ptr<Table> table = openTable(file, progress);
            ColumnSlots slots(*table);
            const std::vector<std::size_t> parts = slots.slotsFor(keys[k]);
            slots.select();
            std::vector<bool> isJoined(log_.cases.size());
            table->scan(progress, [&](const Batch& batch) {
                KeyReader reader(parts);
                std::vector<std::size_t> found;
                for (std::size_t i = 0; i < batch.rows(); ++i) {
                    found.push_back(caseNamed(reader.idIn(batch.row(i))));
                }
                std::erase(found, IdIndex::kNowhere);
                return [&, found = std::move(found)] {
                    std::ranges::for_each(found, [&](std::size_t index) { isJoined[index] = true; });
                };
            });
            joins[k] = std::ranges::count(isJoined, true);
        }
        return keys[std::ranges::max_element(joins) - joins.begin()];
    }

    void addRow(Arrivals& arrivals, const Batch& batch, std::size_t row, std::string_view id) const {
        const auto cells = batch.row(row);
        const std::string_view label = cells[labelSlot_];
        const std::string key = labelKey(label);
        const Meaning meaning = labels_.meaningOf(label, key);
        if (meaning == Meaning::Unreadable) {
            failAtCell(batch.lines[row], labelColumn_, label,
                       "is not known to mean event or no event. Leave an unknown outcome blank.",
                       "Or name the two labels with --positive and --negative; any other is then unknown.");
        }
        Arrival arrival{caseNamed(id), -1, {}};
        if (actionSlot_ != kUnselected && !isMissing(cells[actionSlot_])) {
            arrival.taken = actionNamed(log_.contract, cells[actionSlot_], batch.lines[row]);
        }
        if (meaning == Meaning::Unknown) {
            arrivals.unknownLabels.push_back(key);
        } else if (meaning != Meaning::Missing) {
            arrival.outcome = meaning == Meaning::Event ? 1 : 0;
            arrivals.hasOutcome = true;
        }
        if (meaning == Meaning::Other) {
            mayBeCut(batch, row) && !plainOutcome(key) ? void(arrivals.doubtfulLabel = key)
                                                       : void(arrivals.otherLabels.emplace(key, batch.lines[row]));
        }
        if (arrival.index == IdIndex::kNowhere) {
            arrivals.unmatched.emplace_back(id);
        }
        arrivals.rows.push_back(arrival);
    }

    [[nodiscard]] Arrivals arrivalsIn(const Batch& batch) const {
        Arrivals arrivals;
        arrivals.isUnfinished = requireWhole(batch);
        KeyReader keys(idSlots_);
        for (std::size_t i = 0; i < batch.rows(); ++i) {
            index_.expect(keys.idIn(batch.row(std::min(i + kLookAhead, batch.rows() - 1))));
            try {
                addRow(arrivals, batch, i, keys.idIn(batch.row(i)));
            } catch (const InputError&) {
                // Many a saved file has no last line end, so such a row is left out only if it cannot be read.
                if (!mayBeCut(batch, i)) {
                    throw;
                }
                arrivals.isUnfinished = true;
            }
        }
        return arrivals;
    }

    void take(const Arrivals& arrivals) {
        for (const auto& [key, line] : arrivals.otherLabels) {
            negative_ = negative_.empty() ? key : negative_;
            if (key != negative_) {
                failAtCell(line, labelColumn_, key,
                           "and " + inQuotes(negative_) +
                               " cannot both mean \"no event\". Leave an unknown outcome blank.",
                           "Or name the two labels with --positive and --negative; any other is then unknown.");
            }
        }
        const std::string& last = arrivals.doubtfulLabel;
        const bool isCut =
            !last.empty() && (negative_.empty() ? labels_.positive().starts_with(last) : last != negative_);
        if (isCut || arrivals.isUnfinished) {
            log_.unfinished.push_back(fileNameOf(files_.outcomes.path));
        }
        std::ranges::for_each(arrivals.unknownLabels, [&](const std::string& key) { log_.unknownLabels.add(key); });
        hasOutcome_ = hasOutcome_ || arrivals.hasOutcome;
        auto stranger = arrivals.unmatched.begin();
        for (const Arrival& arrival : std::span(arrivals.rows).first(arrivals.rows.size() - (isCut ? 1 : 0))) {
            arrival.index == IdIndex::kNowhere ? takeStranger(*stranger++) : takeKnown(arrival);
        }
    }

    void takeStranger(const std::string& id) {
        log_.joinProblemsOf(JoinProblem::NoDecision).add(id);
        if (!std::ranges::binary_search(otherIds_, IdIndex::hashOf(id))) {
            UnmatchedOutcomes& unmatched = log_.unmatched;
            unmatched.all.add(id);
            unmatched.afterFirstJoin += unmatched.joined > 0 ? 1 : 0;
            ++unmatched.newest;
        }
    }

    void takeKnown(const Arrival& arrival) {
        lastJoined_ = log_.cases[arrival.index].decidedAt;
        firstJoined_ = log_.unmatched.joined++ == 0 ? lastJoined_ : firstJoined_;
        log_.unmatched.newest = 0;
        merge(arrival);
    }

    void finish() {
        log_.unmatched.newest = firstJoined_ <= lastJoined_ ? log_.unmatched.newest : 0;
        log_.positive = labels_.positive();
        log_.negative = log_.positive.empty() ? "" : negative_;
        // A table that says only "pending" is early. One with a pair of its own is in other words.
        const std::vector<std::string>& unknown = log_.unknownLabels.ids;
        if (!hasOutcome_ && !labels_.negative().empty() &&
            (unknown.size() > 1 || (unknown.size() == 1 && plainOutcome(unknown[0])))) {
            throw InputError("The column " + inQuotes(labelColumn_) + " holds " + quotedList(unknown) + ", but never " +
                                 inQuotes(labels_.positive()) + " (event) or " + inQuotes(negative_) +
                                 " (no event). Use those labels, and leave an unknown outcome blank.",
                             "Or name its own with --positive and --negative.");
        }
    }

    /// A blank disagrees with nothing, so the action and the label may come in separate rows.
    void merge(const Arrival& arrival) {
        LiveCase& one = log_.cases[arrival.index];
        JoinState& state = states_[arrival.index];
        if (state == JoinState::LeftOut) {
            return;
        }
        if (state != JoinState::Waiting) {
            log_.joinProblemsOf(JoinProblem::RepeatedOutcome).add(log_.id(arrival.index));
        }
        if (state == JoinState::Disputed ||
            (one.isLabelled() && arrival.outcome >= 0 && one.outcome != arrival.outcome) ||
            (state == JoinState::ArrivedWithAction && arrival.taken.value_or(one.taken) != one.taken)) {
            one.outcome = -1;
            one.taken = one.action;
            state = JoinState::Disputed;
            return;
        }
        one.outcome = std::max(one.outcome, arrival.outcome);
        one.taken = arrival.taken.value_or(one.taken);
        state =
            arrival.taken || state == JoinState::ArrivedWithAction ? JoinState::ArrivedWithAction : JoinState::Arrived;
    }

    LiveLog& log_;
    const IdIndex& index_;
    std::vector<JoinState>& states_;
    const std::vector<std::uint64_t>& otherIds_;
    const LiveFiles& files_;
    OutcomeLabels labels_;
    std::string negative_;
    std::string labelColumn_;
    std::vector<std::size_t> idSlots_;
    std::size_t labelSlot_ = 0;
    std::size_t actionSlot_ = kUnselected;
    bool hasOutcome_ = false;
    Instant firstJoined_;
    Instant lastJoined_;
};

} // namespace

void joinOutcomes(LiveLog& log, Decisions& decisions, const LiveFiles& files, Progress& progress) {
    OutcomeJoiner(log, decisions, files).read(progress);
}

} // namespace calibrant
