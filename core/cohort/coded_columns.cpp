#include "cohort/coded_columns.h"

#include "base/file_names.h"
#include "base/format.h"
#include "cohort/columns.h"
#include "cohort/read_cohort.h"
#include "cohort/rounded_number.h"
#include "parallel/parallel.h"
#include "table/dates.h"

#include <atomic>
#include <chrono>
#include <numeric>
#include <set>
#include <unordered_map>

namespace calibrant {
namespace {

using ValueCode = std::uint16_t;
constexpr ValueCode kBlankCode = 0;
constexpr ValueCode kUnreadableCode = 1;
constexpr std::size_t kCodes = 65'536;
constexpr std::size_t kMostSpellings = 30'000;
constexpr std::size_t kMostCategories = 250;
constexpr std::size_t kFewestInACategory = 20;

struct Spelling {
    std::string text;
    double number = kUndefined;
    std::size_t cells = 0;
};

/// One batch of one column: codes, or else places among the batch's own spellings.
struct BatchValues {
    std::vector<std::uint32_t> values;
    std::vector<Spelling> spellings;
};

double numberIn(std::string_view cell, NumberReader& numbers) {
    const std::optional<double> plain = numbers.read(cell);
    return plain ? *plain : numbers.read(withoutCurrency(cell)).value_or(kUndefined);
}

bool isNamedLikeAnId(const std::string& name) {
    const std::string key = columnKey(name);
    return key.ends_with("_id") || name.ends_with("Id") || name.ends_with("ID") || key.starts_with("unnamed") ||
           key == "index" || !columnsNamedFor(Role::Id, {name}).empty();
}

/// Keeps a column as a list of its spellings while they are few, and as rounded numbers or months after that.
class ColumnCoder {
public:
    ColumnCoder(std::string name, const Cohort& cohort)
        : column_{std::move(name)}, cohort_(cohort), dateOrder_(cohort.inference.conventions.dateOrder),
          byLine_(cohort.lastLine() + 1) {}

    /// On any thread.
    [[nodiscard]] BatchValues read(const Batch& batch, std::size_t slot) const {
        const State state = state_;
        NumberReader numbers = batch.numberReader(cohort_.inference.conventions.marks);
        BatchValues part{std::vector<std::uint32_t>(state == State::LeftOut ? 0 : batch.rows()), {}};
        std::unordered_map<std::string_view, std::uint32_t> places;
        for (std::size_t row = 0; row < part.values.size(); ++row) {
            const std::string_view cell = batch.cells[row * batch.width + slot];
            if (state == State::Ordered) {
                part.values[row] = orderedCodeOf(
                    cell, column_.kind == CodedColumn::Kind::Number ? numberIn(cell, numbers) : kUndefined);
                continue;
            }
            const auto [place, isNew] = places.try_emplace(cell, places.size());
            if (isNew) {
                part.spellings.push_back({std::string(cell), numberIn(cell, numbers)});
            }
            ++part.spellings[part.values[row] = place->second].cells;
        }
        return part;
    }

    /// In the file's order.
    void add(const BatchValues& part, const std::vector<std::uint64_t>& lines) {
        std::vector<ValueCode> codes;
        for (std::size_t i = 0; state_ == State::Spelled && i < part.spellings.size(); ++i) {
            codes.push_back(enlist(part.spellings[i]));
            if (spellings_.size() > kMostSpellings) {
                settle(true);
            }
        }
        if (state_ == State::LeftOut) {
            return;
        }
        if (state_ == State::Ordered) {
            codes.clear();
            std::ranges::transform(part.spellings, std::back_inserter(codes),
                                   [this](const Spelling& each) { return orderedCodeOf(each.text, each.number); });
        }
        for (std::size_t row = 0; row < lines.size() && lines[row] < byLine_.size(); ++row) {
            byLine_[lines[row]] = codes.empty() ? static_cast<ValueCode>(part.values[row]) : codes[part.values[row]];
        }
    }

    std::optional<CodedColumn> finish() {
        if (state_ == State::Spelled) {
            settle(false);
        }
        if (state_ == State::LeftOut) {
            return std::nullopt;
        }
        std::vector<std::size_t> counts(kCodes);
        for (const RowChunk& chunk : cohort_.chunks) {
            std::ranges::for_each(chunk.lines, [&](std::uint32_t line) { ++counts[byLine_[line]]; });
        }
        std::vector<std::uint8_t> levelOf(kCodes, CodedColumn::kOther);
        levelOf[kBlankCode] = CodedColumn::kBlank;
        state_ == State::Ordered ? levelByQuantile(counts, levelOf) : levelByFrequency(counts, levelOf);
        column_.levels.reserve(cohort_.size());
        for (const RowChunk& chunk : cohort_.chunks) {
            std::ranges::for_each(chunk.lines,
                                  [&](std::uint32_t line) { column_.levels.push_back(levelOf[byLine_[line]]); });
        }
        byLine_ = std::vector<ValueCode>();
        const bool varies = std::ranges::adjacent_find(column_.levels, std::not_equal_to()) != column_.levels.end();
        return varies ? std::optional(std::move(column_)) : std::nullopt;
    }

private:
    enum class State : std::uint8_t { Spelled, Ordered, LeftOut };
    static constexpr std::size_t kFirstSpelling = 2;

    ValueCode enlist(const Spelling& spelling) {
        if (isMissing(spelling.text)) {
            return kBlankCode;
        }

        const auto [place, isNew] = places_.try_emplace(
            std::isnan(spelling.number) ? normalizedName(spelling.text) : spelling.text, spellings_.size());
        if (isNew) {
            spellings_.push_back({place->first, spelling.number});
        }
        spellings_[place->second].cells += spelling.cells;
        return static_cast<ValueCode>(place->second + kFirstSpelling);
    }

    [[nodiscard]] ValueCode orderedCodeOf(std::string_view cell, double number) const {
        if (column_.kind == CodedColumn::Kind::Number && !std::isnan(number)) {
            return rounded_number::codeOf(number);
        }
        if (const auto day =
                column_.kind == CodedColumn::Kind::Month ? DateReader(dateOrder_).read(cell) : std::nullopt) {
            const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day->number))};
            return static_cast<ValueCode>(12 * std::clamp(static_cast<int>(date.year()), 1, 5000) +
                                          static_cast<unsigned>(date.month()) - 1);
        }
        return isMissing(cell) ? kBlankCode : kUnreadableCode;
    }

    [[nodiscard]] bool areNearlyAll(const std::function<bool(const Spelling&)>& fits) const {
        std::array<std::size_t, 2> cells{};
        std::ranges::for_each(spellings_, [&](const Spelling& each) { cells.at(fits(each) ? 1 : 0) += each.cells; });
        return cells[1] > 9 * cells[0];
    }

    /// Whole numbers that never repeat, and are too many or too close together for that to be chance.
    [[nodiscard]] bool isSerial() const {
        const auto [least, most] = std::ranges::minmax(spellings_, {}, &Spelling::number);
        const auto count = static_cast<double>(spellings_.size());
        return std::ranges::all_of(
                   spellings_,
                   [](const Spelling& each) { return each.cells == 1 && each.number == std::trunc(each.number); }) &&
               (count > 5'000 || most.number - least.number < count * count / 20);
    }

    bool hasMonths() {
        DateReader dates(dateOrder_);
        if (!areNearlyAll([&](const Spelling& each) {
                return dates.read(each.text) || DateReader(DateOrder::MonthFirst).read(each.text);
            })) {
            return false;
        }
        const DateOrderEvidence& seen = dates.seen();
        const bool isInDoubt =
            dateOrder_ == DateOrder::Unstated && !seen.ambiguous.empty() && seen.dayFirst == seen.monthFirst;
        dateOrder_ = dateOrder_ == DateOrder::Unstated && seen.monthFirst ? DateOrder::MonthFirst : dateOrder_;
        return !isInDoubt;
    }

    /// Decides what kind of column it is, from the spellings so far.
    void settle(bool hasMore) {
        const bool isFew = !hasMore && spellings_.size() <= kMostCategories;
        const bool isNumber = column_.name != cohort_.source.settings.time &&
                              areNearlyAll([](const Spelling& each) { return !std::isnan(each.number); });
        const auto survivesRounding = [](const Spelling& each) {
            return nearlyEqual(rounded_number::numberOf(rounded_number::codeOf(each.number)), each.number);
        };
        column_.isExact = !isNumber || (!hasMore && std::ranges::all_of(spellings_, [&](const Spelling& each) {
            return std::isnan(each.number) || survivesRounding(each);
        }));
        // Codes, such as a merchant's category, are whole numbers that have no order.
        const bool areCodes = isNumber && isFew &&
                              (isNamedLikeAnId(column_.name) || column_.name == cohort_.source.settings.by ||
                               (!column_.isExact && areNearlyAll([](const Spelling& each) {
                                   return each.number == std::trunc(each.number);
                               })));
        if (isNumber && !areCodes) {
            column_.kind = CodedColumn::Kind::Number;
        } else if (!isNumber && hasMonths()) {
            column_.kind = CodedColumn::Kind::Month;
        }
        const bool isOrdered = column_.kind != CodedColumn::Kind::Category;
        if ((hasMore && !isOrdered) || (isNumber && !areCodes && (isNamedLikeAnId(column_.name) || isSerial()))) {
            state_ = State::LeftOut;
            byLine_ = std::vector<ValueCode>();
        } else if (isOrdered) {
            std::vector<ValueCode> codes{kBlankCode, kUnreadableCode};
            std::ranges::transform(spellings_, std::back_inserter(codes),
                                   [this](const Spelling& each) { return orderedCodeOf(each.text, each.number); });
            std::ranges::for_each(byLine_, [&](ValueCode& code) { code = codes[code]; });
            state_ = State::Ordered;
        }
    }

    void levelByFrequency(const std::vector<std::size_t>& counts, std::vector<std::uint8_t>& levelOf) {
        std::vector<std::size_t> order(spellings_.size());
        std::iota(order.begin(), order.end(), kFirstSpelling);
        // A grouped row may stand for any number of cases.
        const std::size_t fewest = cohort_.source.settings.count.empty() ? kFewestInACategory : 1;
        std::erase_if(order, [&](std::size_t code) { return counts[code] < fewest; });
        const auto textOf = [this](std::size_t code) -> const std::string& {
            return spellings_[code - kFirstSpelling].text;
        };
        std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
            return std::tie(counts[b], textOf(a)) < std::tie(counts[a], textOf(b));
        });
        order.resize(std::min(order.size(), kMostCategories));
        column_.isExact = true;
        for (const std::size_t code : order) {
            column_.labels.push_back(textOf(code));
            levelOf[code] = static_cast<std::uint8_t>(column_.labels.size());
        }
    }

    /// Near each 5% of the rows, and closer at the ends.
    std::vector<std::size_t> edgesAmong(const std::vector<std::size_t>& used,
                                        const std::vector<std::size_t>& counts) const {
        std::vector<double> below{0};
        std::ranges::for_each(
            used, [&](std::size_t code) { below.push_back(below.back() + static_cast<double>(counts[code])); });
        const auto codeAt = [&](double share) {
            return static_cast<ValueCode>(
                used[std::ranges::upper_bound(below, share * below.back()) - below.begin() - 1]);
        };
        std::set<std::size_t> edges{used[0]};
        for (const double percent : {1.0, 2.5, 5.,  10., 15., 20., 25., 30., 35., 40.,  45., 50.,
                                     55., 60., 65., 70., 75., 80., 85., 90., 95., 97.5, 99.}) {
            const double slack = std::min(1.5, std::min(percent, 100 - percent) / 4);
            const ValueCode low = codeAt((percent - slack) / 100);
            const ValueCode high = codeAt((percent + slack) / 100);
            const bool canRound = column_.kind == CodedColumn::Kind::Number && low < high;
            edges.insert(canRound ? rounded_number::codeOf(format::roundestBetween(numberAt(low), numberAt(high)))
                                  : high);
        }
        return {edges.begin(), edges.end()};
    }

    static double numberAt(std::size_t code) {
        return format::significant(rounded_number::numberOf(static_cast<ValueCode>(code)), 3);
    }

    void levelByQuantile(const std::vector<std::size_t>& counts, std::vector<std::uint8_t>& levelOf) {
        std::vector<std::size_t> edges;
        for (std::size_t code = kFirstSpelling; code < kCodes; ++code) {
            if (counts[code] > 0) {
                edges.push_back(code);
            }
        }
        if (edges.size() >= CodedColumn::kMostOrderedLevels) {
            edges = edgesAmong(edges, counts);
            column_.isExact = false;
        }
        for (const std::size_t edge : edges) {
            const auto month = calendarDay(static_cast<int>(edge / 12), static_cast<int>(edge % 12) + 1, 1);
            column_.labels.push_back(column_.kind == CodedColumn::Kind::Number
                                         ? format::exact(numberAt(edge))
                                         : toText(month.value_or(Day{})).substr(0, 7));
            std::fill(levelOf.begin() + static_cast<std::ptrdiff_t>(edge), levelOf.end(), column_.labels.size());
        }
    }

    CodedColumn column_;
    const Cohort& cohort_;
    DateOrder dateOrder_;
    std::atomic<State> state_ = State::Spelled;
    std::vector<ValueCode> byLine_;
    std::vector<Spelling> spellings_;
    std::unordered_map<std::string, std::size_t> places_;
};

} // namespace

std::vector<std::string> otherColumnsOf(const CohortAccount& cohort) {
    const ImportSettings& settings = cohort.source.settings;
    std::set<std::string> used{
        "", settings.score, settings.label, settings.entity, settings.weight, settings.count, settings.events};
    used.insert(settings.id.begin(), settings.id.end());
    std::vector<std::string> others;
    for (const std::string& name : cohort.columns) {
        if (!(cohort.queryResult && isQueryResultColumn(name)) && used.insert(name).second) {
            others.push_back(name);
        }
    }
    return others;
}

std::vector<CodedColumn> readCodedColumns(const Cohort& cohort, const std::vector<std::string>& names,
                                          Progress& progress) {
    const auto table = openTable(tableOptionsFor(cohort.source, {.hashed = !cohort.fileSha256.empty()}), progress);
    const InputError changed =
        inFile(cohort.source.path, InputError("It has changed on disk since it was analysed. Load it again."));
    if (table->columns() != cohort.columns) {
        throw InputError(changed);
    }
    std::vector<std::size_t> selected;
    std::vector<std::unique_ptr<ColumnCoder>> coders;
    for (const std::string& name : names) {
        selected.push_back(std::ranges::find(cohort.columns, name) - cohort.columns.begin());
        coders.push_back(std::make_unique<ColumnCoder>(name, cohort));
    }
    table->select(selected);
    table->scan(progress, [&](const Batch& batch) {
        std::vector<BatchValues> parts;
        parts.reserve(coders.size());
        for (const auto& coder : coders) {
            parts.push_back(coder->read(batch, parts.size()));
        }
        return [&, parts = std::move(parts)] {
            for (std::size_t i = 0; i < coders.size(); ++i) {
                coders[i]->add(parts[i], batch.lines);
            }
        };
    });
    if (table->finishSha256() != cohort.fileSha256) {
        throw InputError(changed);
    }
    std::vector<std::optional<CodedColumn>> coded(coders.size());
    forEachIndex(coders.size(), [&](std::size_t i) { coded[i] = std::exchange(coders[i], nullptr)->finish(); });
    std::vector<CodedColumn> columns;
    for (std::optional<CodedColumn>& column : coded) {
        if (column) {
            columns.push_back(std::move(*column));
        }
    }
    return columns;
}

} // namespace calibrant
