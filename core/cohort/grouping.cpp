#include "cohort/grouping.h"

#include "cohort/columns.h"
#include "cohort/read_cohort.h"
#include "cohort/row_reader.h"

#include <QString>

#include <algorithm>
#include <unordered_map>

namespace calibrant {
namespace {

template <typename CodeOf>
std::vector<std::vector<std::uint16_t>> codesOf(const Cohort& cohort, const CodeOf& codeOf) {
    std::vector<std::vector<std::uint16_t>> codes;
    for (const RowChunk& chunk : cohort.chunks) {
        std::vector<std::uint16_t>& list = codes.emplace_back(chunk.size());
        for (std::size_t row = 0; row < list.size(); ++row) {
            list[row] = codeOf(chunk, row);
        }
    }
    return codes;
}

} // namespace

std::string periodOf(Day day, Period period) {
    // 1970-01-01 was a Thursday.
    return period != Period::Week ? toText(day).substr(0, period == Period::Month ? 7 : 4)
                                  : toText(Day{day.number - ((day.number + 3) % 7 + 7) % 7});
}

Grouping groupingOf(const Cohort& cohort) {
    Grouping grouping{cohort.groupNames, {}};
    std::ranges::transform(cohort.chunks, std::back_inserter(grouping.codes), &RowChunk::groups);
    return grouping;
}

Grouping groupingByPeriod(const Cohort& cohort, Period period) {
    if (cohort.source.settings.time.empty()) {
        throw InputError("Periods need a column of dates.", "Name it with --time.");
    }
    GroupNames names(cohort.source.settings.time);
    std::unordered_map<std::int32_t, std::uint16_t> byDay;
    auto codes = codesOf(cohort, [&](const RowChunk& chunk, std::size_t row) {
        const auto known = byDay.find(chunk.days[row].number);
        return known != byDay.end() ? known->second
                                    : byDay[chunk.days[row].number] = names.codeOf(periodOf(chunk.days[row], period));
    });
    return {names.all(), std::move(codes)};
}

std::optional<InputError> doubtAboutGroups(const std::vector<std::string>& names, const std::string& column) {
    std::map<QString, const std::string*> seen;
    for (const std::string& name : names) {
        if (const auto [first, isNew] = seen.try_emplace(QString::fromStdString(name).toCaseFolded(), &name); !isNew) {
            return InputError("The groups " + inQuotes(*first->second) + " and " + inQuotes(name) + " in the column " +
                                  inQuotes(column) +
                                  " differ only in letter case, and would be judged apart. If they are one group, "
                                  "spell them alike in the file; if they are two, rename one.",
                              "Or choose another column with --by.");
        }
    }
    return std::nullopt;
}

Grouping groupingByColumn(const Cohort& cohort, const std::string& column, Progress& progress) {
    const auto table = openTable(tableOptionsFor(cohort.source, {.hashed = !cohort.fileSha256.empty()}), progress);
    table->select(std::array{columnIndex(table->columns(), column)});
    GroupNames names(column);
    std::vector<std::uint16_t> byLine(cohort.lastLine() + 1);
    table->scan(progress, [&](const Batch& batch) {
        std::unordered_map<std::string_view, std::size_t> seen;
        std::vector<std::string> spellings;
        std::vector<std::size_t> indices;
        for (const std::string_view cell : batch.cells) {
            indices.push_back(seen.try_emplace(cell, seen.size()).first->second);
            if (seen.size() > spellings.size()) {
                spellings.push_back(normalizedName(cell));
            }
        }
        return [&, spellings = std::move(spellings), indices = std::move(indices)] {
            const std::vector<std::uint16_t> codes = names.codesOf(spellings);
            for (std::size_t row = 0; row < batch.rows() && batch.lines[row] < byLine.size(); ++row) {
                byLine[batch.lines[row]] = codes[indices[row]];
            }
        };
    });
    if (table->finishSha256() != cohort.fileSha256) {
        throw inFile(cohort.source.path, InputError("It has changed on disk since it was analysed. Load it again."));
    }
    std::vector<std::string> used(names.all().size());
    auto codes = codesOf(cohort, [&](const RowChunk& chunk, std::size_t row) {
        const std::uint16_t code = byLine[chunk.lines[row]];
        if (used[code].empty()) {
            used[code] = names.all()[code];
        }
        return code;
    });
    std::erase(used, "");
    if (const auto doubt = doubtAboutGroups(used, column); doubt && column != cohort.source.settings.by) {
        throw InputError(*doubt);
    }
    return {names.all(), std::move(codes)};
}

} // namespace calibrant
