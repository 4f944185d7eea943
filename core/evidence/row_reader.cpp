#include "evidence/row_reader.h"

#include "base/format.h"
#include "base/numbers.h"
#include "evidence/columns.h"
#include "table/limits.h"

#include <unordered_map>

namespace calibrant {
namespace {

/// Remembers what each spelling in a batch came to, since a column of labels or groups has few.
template <typename Value>
class SpellingCache {
public:
    template <typename Make>
    Value& find(std::string_view cell, const Make& make) {
        Recent& recent = recent_[cell.empty() ? 0
                                              : (static_cast<std::uint8_t>(cell.back()) +
                                                 31 * (cell.size() + static_cast<std::uint8_t>(cell[0]))) %
                                                    recent_.size()];
        const bool isSame =
            cell.size() == 1 ? recent.cell.size() == 1 && recent.cell[0] == cell[0] : recent.cell == cell;
        if (recent.value == nullptr || !isSame) {
            const auto found = all_.find(cell);
            recent = {cell, found != all_.end() ? &found->second : &all_.emplace(cell, make()).first->second};
        }
        return *recent.value;
    }

private:
    struct Recent {
        std::string_view cell;
        Value* value = nullptr;
    };
    std::array<Recent, 509> recent_{};
    std::unordered_map<std::string_view, Value> all_;
};

bool namesATotal(std::string_view cell) {
    if (cell.size() < 3 || cell.size() > 11 || cell.back() <= '9') {
        return false;
    }
    constexpr std::array<std::string_view, 5> words{"total", "totals", "grand total", "subtotal", "sum"};
    return std::ranges::count(words, asciiLower(cell)) > 0;
}

class RowReader {
public:
    RowReader(const RowLayout& layout, const Conventions& conventions)
        : layout_(layout), conventions_(conventions), numbers_(conventions.marks), dates_(conventions.dateOrder),
          groupNames_(layout.reading.by) {}

    BatchRows read(const Batch& batch) {
        for (const Batch::Fault& fault : batch.faults) {
            result_.findings.addBadRow("", "does not fit the header", fault.line, fault.text);
        }
        RowChunk& chunk = result_.chunk;
        chunk.scores.reserve(batch.rows());
        chunk.outcomes.reserve(batch.rows());
        chunk.lines.reserve(batch.rows());
        for (std::size_t i = 0; i < batch.rows(); ++i) {
            cells_ = batch.row(i);
            line_ = batch.lines[i];
            readRow();
        }
        if (chunk.size() < batch.rows() * 3 / 4) {
            chunk = chunk.rowsWhere([](std::size_t /*row*/) { return true; });
        }
        chunk.ids.shrink();
        chunk.entities.shrink();
        result_.groupNames = groupNames_.all();
        result_.findings.marks = numbers_.seen();
        result_.findings.dates = dates_.seen();
        return std::move(result_);
    }

private:
    struct Label {
        LabelCount* seen;
        bool isKnown;
        /// 0 or 1. Converting a bool for each row would be a branch that no processor can predict.
        double events;
    };
    struct Row {
        double score = 0;
        double weight = 1;
        double count = 1;
        double events = 0;
        Day day;
    };

    void readRow() {
        if (layout_.count != kUnselected) {
            result_.findings.groupedCases += numbers_.read(cells_[layout_.count]).value_or(0);
        }
        Row row;
        if (!passesFilters() || !readOutcome(row) || !readScore(row) || !readWeight(row) || !readDay(row) ||
            !hasKeys() || row.weight == 0) {
            return;
        }
        if (layout_.count == kUnselected) {
            add(row, row.events > 0, 1);
        } else {
            add(row, true, row.events);
            add(row, false, row.count - row.events);
        }
    }

    bool reject(std::size_t slot, std::string_view cause) {
        const std::string_view cell = cells_[slot];
        if (namesATotal(cells_[layout_.ids.empty() ? slot : layout_.ids[0]])) {
            slot = layout_.ids.empty() ? slot : layout_.ids[0];
            cause = "marks a totals row, not a case";
        } else if (isMissing(cell)) {
            cause = cell.empty() ? "is blank" : "is a missing value";
        } else if (NumberReader::isAmbiguous(cell) && !numbers_.read(cell)) {
            cause = "may have a decimal mark or a thousands mark, and the file does not show which";
        }
        result_.findings.addBadRow(layout_.names[slot], cause, line_, cells_[slot]);
        return false;
    }

    bool passesFilters() {
        std::size_t doubtful = kUnselected;
        for (const auto& [slot, filter] : layout_.filters) {
            const auto keeps = filter.keeps(cells_[slot], numbers_, dates_);
            if (keeps == false) {
                ++result_.findings.filteredOut;
                return false;
            }
            doubtful = keeps ? doubtful : slot;
        }
        return doubtful == kUnselected || reject(doubtful, "cannot be compared with the filter's value");
    }

    bool readOutcome(Row& row) {
        if (layout_.count != kUnselected) {
            return readCount(layout_.count, row.count) && readCount(layout_.events, row.events) &&
                   (row.events <= row.count || reject(layout_.events, "is more than the row's count"));
        }
        const std::string_view cell = cells_[layout_.label];
        const Label& label = labels_.find(cell, [&] {
            const std::string key = labelKey(cell);
            LabelCount& seen =
                result_.findings.labels.try_emplace(key, LabelCount{std::string(cell.substr(0, 400)), 0, line_})
                    .first->second;
            return Label{&seen, key == conventions_.positive || key == conventions_.negative,
                         key == conventions_.positive ? 1.0 : 0.0};
        });
        ++label.seen->count;
        row.events = label.events;
        return label.isKnown ||
               reject(layout_.label, "is neither " + inQuotes(conventions_.positive) + " (event) nor " +
                                         inQuotes(conventions_.negative) + " (no event)");
    }

    bool readCount(std::size_t slot, double& count) {
        count = numbers_.read(cells_[slot]).value_or(kUndefined);
        return (within(count, 0, 1e12) && count == std::trunc(count)) ||
               reject(slot, "is not a whole number from 0 to 1e12");
    }

    bool readScore(Row& row) {
        const std::string_view cell = cells_[layout_.score];
        const Scale scale = layout_.reading.scale;
        const auto score = numbers_.read(cell, scale == Scale::Percent);
        if (!score) {
            return reject(layout_.score, "is not a number");
        }
        row.score = scale == Scale::Logit && !cell.ends_with('%') ? expit(*score) : *score;
        return scale == Scale::Raw || within(row.score, 0, 1) ||
               reject(layout_.score, scale == Scale::Percent ? "is not a percentage from 0 to 100"
                                                             : "is not a probability from 0 to 1");
    }

    bool readWeight(Row& row) {
        if (layout_.weight != kUnselected) {
            row.weight = numbers_.read(cells_[layout_.weight]).value_or(kUndefined);
        }
        return row.weight == 0 || within(row.weight, 1e-100, 1e100) ||
               reject(layout_.weight, "is not a weight: 0, or 1e-100 to 1e100");
    }

    bool readDay(Row& row) {
        const auto day = layout_.time == kUnselected ? Day{} : dates_.read(cells_[layout_.time]);
        row.day = day.value_or(Day{});
        if (!day && within(numbers_.read(cells_[layout_.time]).value_or(0), 10'000, 99'999)) {
            return reject(layout_.time, "is a spreadsheet's day number; format the column as dates and save it again");
        }
        return day || reject(layout_.time, "is not a date such as 2027-01-31");
    }

    bool hasKeys() {
        const auto& ids = layout_.ids;
        const auto isBlank = [&](std::size_t slot) { return cells_[slot].empty(); };
        if (!ids.empty() && (std::ranges::all_of(ids, isBlank) || namesATotal(cells_[ids[0]]))) {
            return reject(ids[0], "");
        }
        return layout_.entity == kUnselected || !isBlank(layout_.entity) || reject(layout_.entity, "");
    }

    void add(const Row& row, bool isEvent, double count) {
        if (count == 0) {
            return;
        }
        RowChunk& chunk = result_.chunk;
        chunk.scores.push_back(row.score);
        chunk.outcomes.push_back(static_cast<std::uint8_t>(isEvent));
        chunk.lines.push_back(static_cast<std::uint32_t>(line_));
        if (layout_.weight != kUnselected) {
            chunk.weights.push_back(row.weight);
        }
        if (layout_.count != kUnselected) {
            chunk.counts.push_back(count);
        }
        if (layout_.time != kUnselected) {
            chunk.days.push_back(row.day);
        }
        if (layout_.group != kUnselected) {
            const std::string_view cell = cells_[layout_.group];
            chunk.groups.push_back(groups_.find(cell, [&] { return groupNames_.codeOf(normalizedName(cell)); }));
        }
        if (layout_.entity != kUnselected) {
            chunk.entities.append(cells_[layout_.entity]);
            chunk.entities.endText();
        }
        for (const std::size_t& slot : layout_.ids) {
            chunk.ids.append(cells_[slot]);
            // No cell holds a NUL, so the parts of a key cannot run into each other.
            &slot == &layout_.ids.back() ? chunk.ids.endText() : chunk.ids.append({"\0", 1});
        }
    }

    const RowLayout& layout_;
    const Conventions& conventions_;
    NumberReader numbers_;
    DateReader dates_;
    GroupNames groupNames_;
    SpellingCache<Label> labels_;
    SpellingCache<std::uint16_t> groups_;
    std::span<const std::string_view> cells_;
    std::uint64_t line_ = 0;
    BatchRows result_;
};

} // namespace

RowLayout::RowLayout(const Reading& resolved, const std::vector<std::string>& columns) : reading(resolved) {
    const auto slotFor = [&](const std::string& name) -> std::size_t {
        if (name.empty()) {
            return kUnselected;
        }
        const std::size_t column = columnIndex(columns, name);
        if (std::ranges::count(selected, column) == 0) {
            selected.push_back(column);
            names.push_back(columns[column]);
        }
        return std::ranges::find(selected, column) - selected.begin();
    };
    score = slotFor(resolved.score);
    label = slotFor(resolved.label);
    entity = slotFor(resolved.entity);
    time = slotFor(resolved.time);
    weight = slotFor(resolved.weight);
    count = slotFor(resolved.count);
    events = slotFor(resolved.events);
    group = slotFor(resolved.by);
    for (const std::string& name : resolved.id) {
        if (name != kNoId && !name.empty()) {
            ids.push_back(slotFor(name));
        }
    }
    for (const std::string& condition : resolved.where) {
        const RowFilter filter(condition);
        filters.emplace_back(slotFor(filter.column().empty() ? condition : filter.column()), filter);
    }
}

BatchRows readRows(const Batch& batch, const RowLayout& layout, const Conventions& conventions) {
    return RowReader(layout, conventions).read(batch);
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
