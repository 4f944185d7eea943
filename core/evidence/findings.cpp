#include "evidence/findings.h"

#include "base/format.h"

#include <algorithm>

namespace calibrant {
namespace {

BadRows& entryFor(std::vector<BadRows>& list, std::string_view column, std::string_view cause) {
    const auto found =
        std::ranges::find_if(list, [&](const BadRows& bad) { return bad.column == column && bad.cause == cause; });
    return found != list.end() ? *found : list.emplace_back(BadRows{std::string(column), std::string(cause)});
}

} // namespace

std::string BadRows::describe(const Example& example) const {
    const std::string place = "Line " + std::to_string(example.line);
    if (column.empty()) {
        return (example.line > 0 ? place + ": " : "") + example.value + ".";
    }
    return place + ", column " + inQuotes(column) + ": " +
           (example.value.empty() ? "the cell" : inQuotes(example.value)) + ' ' + cause + ".";
}

void Findings::addBadRow(std::string_view column, std::string_view cause, std::uint64_t line, std::string_view value) {
    BadRows& bad = entryFor(badRows, column, cause);
    if (bad.count++ < BadRows::kExamples) {
        bad.examples.push_back({line, std::string(value.substr(0, 400))});
    }
}

void Findings::append(const Findings& later) {
    for (const BadRows& more : later.badRows) {
        BadRows& bad = entryFor(badRows, more.column, more.cause);
        bad.count += more.count;
        bad.examples.insert(bad.examples.end(), more.examples.begin(), more.examples.end());
        bad.examples.resize(std::min(bad.examples.size(), BadRows::kExamples));
    }
    std::ranges::sort(badRows, {}, [](const BadRows& bad) { return bad.examples.front().line; });
    for (const auto& [key, label] : later.labels) {
        if (const auto known = labels.find(key); known != labels.end()) {
            known->second.count += label.count;
        } else if (labels.size() < kMaxLabels) {
            labels.emplace(key, label);
        }
    }
    marks = {marks.point || later.marks.point, marks.comma || later.marks.comma};
    dates = {dates.dayFirst || later.dates.dayFirst, dates.monthFirst || later.dates.monthFirst,
             dates.ambiguous.empty() ? later.dates.ambiguous : dates.ambiguous};
    filteredOut += later.filteredOut;
    groupedCases += later.groupedCases;
}

std::uint64_t Findings::badRowCount() const {
    std::uint64_t count = 0;
    for (const BadRows& bad : badRows) {
        count += bad.count;
    }
    return count;
}

std::string Findings::describeBadRows() const {
    std::vector<std::string> lines;
    for (const BadRows& bad : badRows) {
        const auto more = static_cast<double>(bad.count - 1);
        lines.push_back(bad.describe(bad.examples.front()) +
                        (more > 0 ? " The same goes for " + format::counted(more, "more row") + ", " +
                                        format::amount(more + 1) + " in all."
                                  : ""));
    }
    return join(lines, "\n");
}

std::vector<LabelCount> Findings::labelsByCount() const {
    std::vector<LabelCount> list;
    std::ranges::transform(labels, std::back_inserter(list), [](const auto& entry) { return entry.second; });
    std::ranges::sort(list, std::greater(),
                      [](const LabelCount& label) { return std::tie(label.count, label.spelling); });
    return list;
}

} // namespace calibrant
