#include "base/text.h"
#include "evidence/columns.h"
#include "evidence/conventions.h"
#include "study/log_join.h"
#include "table/csv_writer.h"

namespace calibrant {
namespace {

class OutcomeJoiner {
public:
    OutcomeJoiner(LiveLog& log, const IdIndex& index, std::vector<JoinState>& states)
        : log_(log), index_(index), states_(states) {}

    void read(const LiveFiles& files, Progress& progress) {
        positive_ = labelKey(files.positive.empty() ? log_.contract.reading.positive : files.positive);
        std::vector<std::string> names{"id", "label", log_.contract.reading.label};
        TableOptions file = files.outcomes;
        file.expectedNames = names;
        const std::unique_ptr<Table> table = openTable(file, progress);
        const auto has = [&](const std::string& name) {
            return std::ranges::count(table->columns(), columnKey(name), columnKey) > 0;
        };
        const std::vector<std::string> usual = columnsNamedFor(Role::Label, table->columns());
        labelColumn_ = has("label") ? "label" : (has(names[2]) || usual.size() != 1 ? names[2] : usual[0]);
        names = {"id", labelColumn_.empty() ? "label" : labelColumn_};
        if (has("action")) {
            names.emplace_back("action");
        }
        selectByName(*table, names);
        table->scan(progress, [&](const Batch& batch) {
            requireWhole(batch);
            Arrivals arrivals = arrivalsIn(batch);
            return [this, arrivals = std::move(arrivals)] { take(arrivals); };
        });
    }

private:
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
            index_.expect(batch.row(std::min(i + kLookAhead, batch.rows() - 1))[0]);
            Arrival arrival{index_.find(withoutFormulaGuard(cells[0])), -1, {}};
            if (!isMissing(cells[1])) {
                const std::string key = labelKey(cells[1]);
                const std::optional<bool> isEvent = isEventLabel(key);
                if (!isEvent) {
                    failAtCell(batch.lines[i], labelColumn_, cells[1],
                               "is not an outcome such as 0 or 1, yes or no. Leave an unknown outcome blank.",
                               "If it is one, name the label that means \"event\" with --positive.");
                }
                if (!*isEvent) {
                    arrivals.otherLabels.emplace(key, batch.lines[i]);
                }
                arrival.outcome = *isEvent ? 1 : 0;
            }
            if (cells.size() > 2 && !isMissing(cells[2])) {
                arrival.taken = actionNamed(log_.contract, cells[2], batch.lines[i]);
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
                failAtCell(line, labelColumn_, key,
                           "and " + inQuotes(negative_) +
                               " cannot both mean \"no event\". Leave an unknown outcome blank.",
                           "If another label means \"event\" here, name it with --positive.");
            }
        }
        for (const std::string& id : arrivals.strangers) {
            log_.misfitsOf(Misfit::NoDecision).add(id);
        }
        std::ranges::for_each(arrivals.known, std::bind_front(&OutcomeJoiner::merge, this));
    }

    /// A blank disagrees with nothing, so the action and the label may come in separate rows.
    void merge(const Arrival& arrival) {
        LiveCase& one = log_.cases[arrival.index];
        JoinState& state = states_[arrival.index];
        if (state == JoinState::LeftOut) {
            return;
        }
        if (state != JoinState::Waiting) {
            log_.misfitsOf(Misfit::RepeatedOutcome).add(log_.id(arrival.index));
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
    std::string labelColumn_;
    std::string positive_;
    std::string negative_;
};

} // namespace

void joinOutcomes(LiveLog& log, const IdIndex& index, std::vector<JoinState>& states, const LiveFiles& files,
                  Progress& progress) {
    OutcomeJoiner(log, index, states).read(files, progress);
}

} // namespace calibrant
