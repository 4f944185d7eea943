#include "cohort/row_reader.h"

#include "base/format.h"
#include "base/numbers.h"
#include "cohort/columns.h"
#include "table/limits.h"

#include <numeric>
#include <unordered_map>

namespace calibrant {
namespace {

/// Remembers what each spelling in a batch came to, since a column of labels or groups has few.
template <typename Value>
class SpellingCache {
public:
    template <typename Make>
    Value& find(std::string_view cell, const Make& make) {
        Value** single = cell.size() == 1 ? &singles_[static_cast<std::uint8_t>(cell[0])] : nullptr;
        if (single != nullptr && *single != nullptr) {
            return **single;
        }
        const auto found = all_.find(cell);
        Value& value = found != all_.end() ? found->second : all_.emplace(cell, make()).first->second;
        if (single != nullptr) {
            *single = &value;
        }
        return value;
    }

private:
    std::array<Value*, 256> singles_{};
    std::unordered_map<std::string_view, Value> all_;
};

bool namesATotal(std::string_view cell) {
    if (cell.size() < 3 || cell.size() > 11 || cell.back() <= '9') {
        return false;
    }
    constexpr std::array<std::string_view, 5> words{"total", "totals", "grand total", "subtotal", "sum"};
    return std::ranges::count(words, asciiLower(cell)) > 0;
}

/// Spreadsheets count days from 1900, and these are the years 1927 to 2173.
bool isDayNumber(std::optional<double> number) {
    return within(number.value_or(0), 10'000, 99'999);
}

constexpr std::string_view kIsADayNumber =
    "is a spreadsheet's day number, or serial date; format the column as dates and save it again";

/// Goes through a batch one column at a time, which keeps each loop short. A bad row drops out at its first fault.
class RowReader {
public:
    RowReader(const Batch& batch, const RowLayout& layout, const Conventions& conventions)
        : batch_(batch), layout_(layout), conventions_(conventions), numbers_(batch.numberReader(conventions.marks)),
          dates_(conventions.dateOrder), rows_(batch.rows()) {
        std::iota(rows_.begin(), rows_.end(), 0);
    }

    BatchRows read() {
        for (const Batch::Fault& fault : batch_.faults) {
            result_.findings.addBadRow("", fault.isOfOneCell ? "has a cell with no value" : "does not fit the header",
                                       fault.line, fault.text,
                                       fault.isOfOneCell ? BadRows::Kind::Other : BadRows::Kind::Shape);
            ++result_.findings.lost.cases;
        }
        const bool isGrouped = layout_.count != kUnselected;
        for (std::size_t row = 0; isGrouped && row < batch_.rows(); ++row) {
            result_.findings.groupedCases += numbers_.read(cell(row, layout_.count)).value_or(0);
        }
        noteUnmatchedDates();
        applyFilters();
        isGrouped ? readCounts() : readLabels();
        readScores();
        readWeights();
        readDays();
        checkKeys();
        if (!weights_.empty()) {
            keepRows([&](std::size_t row) { return weights_[row] > 0; });
        }
        fillChunk();
        result_.findings.marks = numbers_.seen();
        result_.findings.dates = dates_.seen();
        return std::move(result_);
    }

private:
    struct Label {
        LabelCount* seen;
        bool isKnown;
        std::uint8_t outcome;
    };

    [[nodiscard]] std::string_view cell(std::size_t row, std::size_t slot) const {
        return batch_.cells[row * batch_.width + slot];
    }

    template <typename IsKept>
    void keepRows(const IsKept& isKept) {
        std::size_t kept = 0;
        for (const std::uint32_t row : rows_) {
            if (isKept(row)) {
                rows_[kept++] = row;
            }
        }
        rows_.resize(kept);
    }

    /// On the scale of the cohort, but not yet reversed. NaN for no number: an optional would stall each row.
    [[nodiscard]] double scoreIn(std::size_t row, NumberReader& numbers) const {
        const std::string_view text = cell(row, layout_.score);
        const double score = numbers.read(text, layout_.settings.scale == Scale::Percent).value_or(kUndefined);
        return layout_.settings.scale == Scale::Logit && !text.ends_with('%') ? expit(score) : score;
    }

    [[nodiscard]] bool isInRange(double score) const {
        return layout_.settings.scale == Scale::Raw || within(score, 0, 1);
    }

    /// With a copy of the reader, so that a bad row's other cells have no say in the file's decimal mark.
    [[nodiscard]] std::optional<double> peekAt(std::size_t row, std::size_t slot) const {
        return NumberReader(numbers_).read(cell(row, slot));
    }

    void noteLoss(std::size_t row) {
        LostRows& lost = result_.findings.lost;
        if (layout_.count != kUnselected) {
            const double count = std::max(0.0, peekAt(row, layout_.count).value_or(1));
            lost.cases += count;
            if (const auto events = peekAt(row, layout_.events); events && within(*events, 0, count)) {
                lost.events += *events;
                lost.nonEvents += count - *events;
            }
        } else {
            const std::string label = labelKey(cell(row, layout_.label));
            ++lost.cases;
            lost.events += label == conventions_.positive ? 1 : 0;
            lost.nonEvents += label == conventions_.negative ? 1 : 0;
        }
        NumberReader numbers = numbers_;
        const double score = batch_.probabilities.empty() ? scoreIn(row, numbers) : batch_.probabilities[row];
        if (std::isnan(score)) {
            return;
        }
        if (isInRange(score)) {
            lost.scores.push_back(layout_.settings.reverse ? reversedScore(score, layout_.settings.scale) : score);
        } else {
            lost.lowestOutOfRange = std::min(lost.lowestOutOfRange, score);
            lost.highestOutOfRange = std::max(lost.highestOutOfRange, score);
        }
    }

    [[gnu::cold]] bool reject(std::size_t row, std::size_t slot, std::string_view cause,
                              BadRows::Kind kind = BadRows::Kind::Other) {
        const std::string_view text = cell(row, slot);
        if (const std::size_t name = layout_.ids.empty() ? slot : layout_.ids[0]; namesATotal(cell(row, name))) {
            result_.findings.addBadRow(layout_.names[name], "marks a totals row, not a case", batch_.lines[row],
                                       cell(row, name));
            return false;
        }
        if (isMissing(text)) {
            cause = text.empty() ? "is blank" : "is a missing value";
        } else if (NumberReader::isAmbiguous(text) && !numbers_.read(text)) {
            cause = "may have a decimal mark or a thousands mark, and the file does not show which";
        }
        result_.findings.addBadRow(layout_.names[slot], cause, batch_.lines[row], text, kind);
        noteLoss(row);
        return false;
    }

    /// Why a filter cannot match this cell, where one of the two is a date and the other a date's serial number.
    [[nodiscard]] std::string_view dateMismatch(const RowFilter& filter, std::size_t row, std::size_t slot) const {
        const std::string_view text = cell(row, slot);
        if (filter.day() && text.find_first_of("-/") == std::string_view::npos && isDayNumber(peekAt(row, slot))) {
            return kIsADayNumber;
        }
        if (isDayNumber(filter.number()) && text.size() >= 8 && !peekAt(row, slot) && DateReader(dates_).read(text)) {
            return "is a date, but the filter's value is a spreadsheet's day number, or serial date; write it as a "
                   "date such as 2027-01-31";
        }
        return {};
    }

    void noteUnmatchedDates() {
        for (const auto& [slot, filter] : layout_.filters) {
            const bool mayMismatch = !filter.ranks() && (filter.day() || isDayNumber(filter.number()));
            for (std::size_t row = 0; mayMismatch && row < batch_.rows() && !result_.findings.unmatchedDate; ++row) {
                if (const std::string_view cause = dateMismatch(filter, row, slot); !cause.empty()) {
                    result_.findings.unmatchedDate = BadRows{layout_.names[slot], std::string(cause)}.describe(
                        {batch_.lines[row], std::string(cell(row, slot))});
                }
            }
        }
    }

    bool rejectAsIncomparable(std::size_t row, std::size_t slot, const RowFilter& filter) {
        const std::string_view mismatch = dateMismatch(filter, row, slot);
        return reject(row, slot, mismatch.empty() ? "cannot be compared with the filter's value" : mismatch,
                      mismatch == kIsADayNumber ? BadRows::Kind::DayNumber : BadRows::Kind::Other);
    }

    void applyFilters() {
        keepRows([&](std::size_t row) {
            const std::pair<std::size_t, RowFilter>* doubtful = nullptr;
            for (const auto& each : layout_.filters) {
                const auto keeps = each.second.keeps(cell(row, each.first), numbers_, dates_);
                if (keeps == false) {
                    ++result_.findings.filteredOut;
                    return false;
                }
                doubtful = keeps ? doubtful : &each;
            }
            return doubtful == nullptr || rejectAsIncomparable(row, doubtful->first, doubtful->second);
        });
    }

    void readLabels() {
        const std::string neither = "is neither " + inQuotes(conventions_.positive) + " (event) nor " +
                                    inQuotes(conventions_.negative) + " (no event)";
        SpellingCache<Label> labels;
        outcomes_.resize(batch_.rows());
        keepRows([&](std::size_t row) {
            const std::string_view text = cell(row, layout_.label);
            const Label& label = labels.find(text, [&] {
                const std::string key = labelKey(text);
                const LabelCount first{std::string(text.substr(0, 400)), 0, batch_.lines[row]};
                return Label{&result_.findings.labels.try_emplace(key, first).first->second,
                             key == conventions_.positive || key == conventions_.negative,
                             key == conventions_.positive};
            });
            ++label.seen->count;
            outcomes_[row] = label.outcome;
            return label.isKnown || reject(row, layout_.label, neither);
        });
    }

    void readCounts() {
        const auto readInto = [&](std::vector<double>& values, std::size_t slot) {
            values.resize(batch_.rows());
            keepRows([&](std::size_t row) {
                const double count = values[row] = numbers_.read(cell(row, slot)).value_or(kUndefined);
                return (within(count, 0, 1e12) && count == std::trunc(count)) ||
                       reject(row, slot, "is not a whole number from 0 to 1e12");
            });
        };
        readInto(counts_, layout_.count);
        readInto(events_, layout_.events);
        keepRows([&](std::size_t row) {
            return events_[row] <= counts_[row] || reject(row, layout_.events, "is more than the row's count");
        });
    }

    void readScores() {
        scores_ = batch_.probabilities;
        if (!scores_.empty()) {
            return;
        }
        const Scale scale = layout_.settings.scale;
        scores_.resize(batch_.rows());
        keepRows([&](std::size_t row) {
            const double score = scores_[row] = scoreIn(row, numbers_);
            if (std::isnan(score)) {
                return reject(row, layout_.score, "is not a number");
            }
            return isInRange(score) || reject(row, layout_.score,
                                              scale == Scale::Percent ? "is not a percentage from 0 to 100"
                                                                      : "is not a probability from 0 to 1",
                                              BadRows::Kind::ScoreOutOfRange);
        });
    }

    void readWeights() {
        if (layout_.weight == kUnselected) {
            return;
        }
        weights_.resize(batch_.rows());
        keepRows([&](std::size_t row) {
            const double weight = weights_[row] = numbers_.read(cell(row, layout_.weight)).value_or(kUndefined);
            return weight == 0 || within(weight, 1e-100, 1e100) ||
                   reject(row, layout_.weight, "is not a weight: 0, or 1e-100 to 1e100");
        });
    }

    void readDays() {
        if (layout_.time == kUnselected) {
            return;
        }
        days_.resize(batch_.rows());
        keepRows([&](std::size_t row) {
            const std::string_view text = cell(row, layout_.time);
            const auto day = dates_.read(text);
            days_[row] = day.value_or(Day{});
            return day || (isDayNumber(numbers_.read(text))
                               ? reject(row, layout_.time, kIsADayNumber, BadRows::Kind::DayNumber)
                               : reject(row, layout_.time, "is not a date such as 2027-01-31"));
        });
    }

    void checkKeys() {
        if (const auto& ids = layout_.ids; !ids.empty()) {
            keepRows([&](std::size_t row) {
                const auto isBlank = [&](std::size_t slot) { return cell(row, slot).empty(); };
                const std::string_view first = cell(row, ids[0]);
                return (first.empty() ? !std::ranges::all_of(ids, isBlank) : !namesATotal(first)) ||
                       reject(row, ids[0], "");
            });
        }
        if (layout_.entity != kUnselected) {
            keepRows(
                [&](std::size_t row) { return !cell(row, layout_.entity).empty() || reject(row, layout_.entity, ""); });
        }
    }

    /// Each becomes two, its events and its non-events, less any of which there are none.
    void splitGroupedRows(RowChunk& chunk) {
        for (const std::uint32_t row : std::exchange(rows_, {})) {
            for (const auto& [outcome, count] : {std::pair(1, events_[row]), {0, counts_[row] - events_[row]}}) {
                if (count > 0) {
                    rows_.push_back(row);
                    chunk.outcomes.push_back(static_cast<std::uint8_t>(outcome));
                    chunk.counts.push_back(count);
                }
            }
        }
    }

    template <typename Value, typename Source>
    void gather(std::vector<Value>& kept, const std::vector<Source>& all) const {
        if (!all.empty()) {
            kept.resize(rows_.size());
            std::ranges::transform(rows_, kept.begin(), [&](std::size_t row) { return static_cast<Value>(all[row]); });
        }
    }

    [[nodiscard]] TextColumn textsIn(const std::vector<std::size_t>& parts) const {
        std::size_t bytes = rows_.size() * (parts.size() - 1);
        for (const std::size_t slot : parts) {
            for (const std::uint32_t row : rows_) {
                bytes += cell(row, slot).size();
            }
        }
        // No cell holds a NUL, so one between the parts of a key keeps them from running into each other.
        std::string text(bytes, '\0');
        std::vector<std::uint32_t> ends(rows_.size());
        for (std::size_t i = 0, at = 0; i < rows_.size(); ++i) {
            for (const std::size_t slot : parts) {
                at += cell(rows_[i], slot).copy(text.data() + at, bytes) + 1;
            }
            ends[i] = static_cast<std::uint32_t>(--at);
        }
        return {std::move(text), std::move(ends)};
    }

    void fillChunk() {
        RowChunk& chunk = result_.chunk;
        if (layout_.count != kUnselected) {
            splitGroupedRows(chunk);
        }
        gather(chunk.outcomes, outcomes_);
        gather(chunk.scores, scores_);
        if (layout_.settings.reverse) {
            std::ranges::transform(chunk.scores, chunk.scores.begin(),
                                   [&](double score) { return reversedScore(score, layout_.settings.scale); });
        }
        gather(chunk.lines, batch_.lines);
        gather(chunk.weights, weights_);
        gather(chunk.days, days_);
        if (layout_.group != kUnselected) {
            GroupNames names(layout_.settings.by);
            SpellingCache<std::uint16_t> codes;
            chunk.groups.resize(rows_.size());
            std::ranges::transform(rows_, chunk.groups.begin(), [&](std::size_t row) {
                const std::string_view text = cell(row, layout_.group);
                return codes.find(text, [&] { return names.codeOf(normalizedName(text)); });
            });
            result_.groupNames = names.all();
        }
        if (layout_.entity != kUnselected) {
            chunk.entities = textsIn({layout_.entity});
        }
        if (!layout_.ids.empty()) {
            chunk.ids = textsIn(layout_.ids);
        }
    }

    const Batch& batch_;
    const RowLayout& layout_;
    const Conventions& conventions_;
    NumberReader numbers_;
    DateReader dates_;
    /// Those that are good so far. The lists below have a place for every row of the batch, or are empty.
    std::vector<std::uint32_t> rows_;
    std::vector<std::uint8_t> outcomes_;
    std::vector<double> counts_, events_, scores_, weights_;
    std::vector<Day> days_;
    BatchRows result_;
};

} // namespace

BatchRows readRows(const Batch& batch, const RowLayout& layout, const Conventions& conventions) {
    return RowReader(batch, layout, conventions).read();
}

std::uint16_t GroupNames::codeOf(const std::string& name) {
    const auto [entry, isNew] = codes_.try_emplace(name, static_cast<std::uint16_t>(names_.size()));
    if (isNew) {
        names_.push_back(name);
    }
    if (names_.size() > kMaxGroups) {
        throw InputError("The column " + inQuotes(column_) + " has more than " + format::counted(kMaxGroups, "group") +
                         ". Group by a coarser column.");
    }
    return entry->second;
}

std::vector<std::uint16_t> GroupNames::codesOf(const std::vector<std::string>& names) {
    std::vector<std::uint16_t> codes;
    std::ranges::transform(names, std::back_inserter(codes), [this](const std::string& name) { return codeOf(name); });
    return codes;
}

} // namespace calibrant
