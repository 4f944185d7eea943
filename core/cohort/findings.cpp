#include "cohort/findings.h"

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

std::string BadRows::describeAll() const {
    const auto more = static_cast<double>(count - 1);
    return describe(examples.front()) + (more > 0 ? " The same goes for " + format::counted(more, "more row") + ", " +
                                                        format::amount(more + 1) + " in all."
                                                  : "");
}

void LostRows::append(const LostRows& later) {
    cases += later.cases;
    events += later.events;
    nonEvents += later.nonEvents;
    scores.insert(scores.end(), later.scores.begin(), later.scores.end());
    lowestOutOfRange = std::min(lowestOutOfRange, later.lowestOutOfRange);
    highestOutOfRange = std::max(highestOutOfRange, later.highestOutOfRange);
}

void Findings::addBadRow(std::string_view column, std::string_view cause, std::uint64_t line, std::string_view value,
                         BadRows::Kind kind) {
    BadRows& bad = entryFor(badRows, column, cause);
    bad.kind = kind;
    if (bad.count++ < BadRows::kExamples) {
        bad.examples.push_back({line, std::string(value.substr(0, 400))});
    }
}

void Findings::append(const Findings& later) {
    for (const BadRows& more : later.badRows) {
        BadRows& bad = entryFor(badRows, more.column, more.cause);
        bad.kind = more.kind;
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
    lost.append(later.lost);
    unmatchedDate = unmatchedDate ? unmatchedDate : later.unmatchedDate;
    dates.add(later.dates);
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
    std::ranges::transform(badRows, std::back_inserter(lines), &BadRows::describeAll);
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
