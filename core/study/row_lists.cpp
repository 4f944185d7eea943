#include "study/row_lists.h"

#include "base/csv_writer.h"
#include "base/format.h"
#include "cohort/repeats.h"
#include "files/small_files.h"
#include "parallel/parallel.h"
#include "policy/decision.h"

namespace calibrant {
namespace {

template <typename Belongs>
std::vector<RowRef> rowsWhere(const Cohort& cohort, const Belongs& belongs, Progress& progress) {
    std::vector<std::vector<RowRef>> parts(cohort.chunks.size());
    forEachIndex(parts.size(), [&](std::size_t c) {
        progress.throwIfCancelled();
        for (std::uint32_t row = 0; row < cohort.chunks[c].size(); ++row) {
            if (belongs(cohort.chunks[c], row)) {
                parts[c].push_back({static_cast<std::uint32_t>(c), row});
            }
        }
    });
    std::vector<RowRef> rows;
    for (const auto& part : parts) {
        rows.insert(rows.end(), part.begin(), part.end());
    }
    return rows;
}

/// For each of the cohort's groups, whether Report::pool() counts its rows in this bin.
std::vector<bool> groupsInBin(const Cohort& cohort, const ResolvedPolicy& policy, std::size_t bin) {
    const auto holds = [bin](const ResolvedPolicy& member) { return member.heldBins.contains(bin); };
    const bool isHeld = std::ranges::all_of(policy.members, holds);
    std::vector<bool> counts;
    for (const std::string& name : cohort.groupNames) {
        const auto member = policy.memberIndex(name);
        counts.push_back(member && (isHeld || !holds(policy.members[*member])));
    }
    return counts;
}

std::vector<RowRef> repeatedRows(const Evidence& evidence, Progress& progress) {
    const KeyColumn column = evidence.checks.repeatedIds.value_or(0) > 0 ? &RowChunk::ids : &RowChunk::entities;
    std::vector<std::pair<RowRef, RowRef>> byFirstRow;
    forEachRepeat(keysOf(*evidence.cohort, column), progress, [&](std::span<RowRef> rows) {
        std::ranges::transform(rows, std::back_inserter(byFirstRow),
                               [first = std::ranges::min(rows)](RowRef row) { return std::pair(first, row); });
    });
    std::ranges::sort(byFirstRow);
    std::vector<RowRef> rows;
    std::ranges::transform(byFirstRow, std::back_inserter(rows), &std::pair<RowRef, RowRef>::second);
    return rows;
}

} // namespace

RowList listRows(const Evidence& evidence, const ResolvedTerms& resolved, RowSet set, std::size_t bin, Instant now,
                 Progress& progress) {
    progress.report("Listing rows", 0);
    const Cohort& cohort = *evidence.cohort;
    const Decider decider(*resolved);
    const Scope& scope = resolved->scope;
    const std::vector<bool> counts =
        resolved.hasGroups() ? groupsInBin(cohort, *resolved.policy(), bin) : std::vector<bool>();
    const auto belongs = [&](const RowChunk& chunk, std::size_t row) {
        if (set == RowSet::InBin) {
            return decider.binOf(evidence.probabilityOf(chunk.scores[row])) == static_cast<std::ptrdiff_t>(bin) &&
                   (counts.empty() || counts[chunk.groups[row]]);
        }
        if (chunk.days.empty()) {
            return false;
        }
        const Day day = chunk.days[row];
        return set == RowSet::Immature ? plusDays(startOf(day), scope.horizonDays.value_or(0)) > now
                                       : scope.window && (day < scope.window->from || day > scope.window->to);
    };
    RowList list{set == RowSet::Repeated ? repeatedRows(evidence, progress) : rowsWhere(cohort, belongs, progress),
                 std::vector<Sums>(cohort.groupNames.size())};
    for (std::size_t i = 0; !list.byGroup.empty() && i < list.rows.size(); ++i) {
        const RowChunk& chunk = cohort.chunks[list.rows[i].chunk];
        const std::size_t row = list.rows[i].row;
        list.byGroup[chunk.groups[row]] += Sums::of(evidence.probabilityOf(chunk.scores[row]), chunk.outcomes[row],
                                                    chunk.count(row), chunk.weight(row));
    }
    return list;
}

std::vector<RowColumn> rowColumnsOf(const Evidence& evidence) {
    const Cohort& cohort = *evidence.cohort;
    const RowChunk& sample = cohort.chunks.at(0);
    std::vector<RowColumn> columns;
    const auto add = [&](bool isPresent, const char* title, bool isText, auto cell) {
        if (isPresent) {
            columns.push_back({title, isText, cell});
        }
    };
    using Chunk = const RowChunk&;
    add(true, "Line", false, [](Chunk chunk, std::size_t row) { return std::to_string(chunk.lines[row]); });
    add(sample.ids.size() > 0, "Id", true, [](Chunk chunk, std::size_t row) {
        std::string id(chunk.ids[row]);
        std::ranges::replace(id, '\0', '|');
        return id;
    });
    add(sample.entities.size() > 0, "Entity", true,
        [](Chunk chunk, std::size_t row) { return std::string(chunk.entities[row]); });
    add(true, "Score", false, [](Chunk chunk, std::size_t row) { return format::exact(chunk.scores[row]); });
    add(evidence.calibrator.has_value(), "Probability", false,
        [&evidence](Chunk chunk, std::size_t row) { return format::exact(evidence.probabilityOf(chunk.scores[row])); });
    add(true, "Outcome", false, [](Chunk chunk, std::size_t row) { return std::to_string(chunk.outcomes[row]); });
    add(!sample.counts.empty(), "Count", false,
        [](Chunk chunk, std::size_t row) { return format::exact(chunk.counts[row]); });
    add(!sample.weights.empty(), "Weight", false,
        [](Chunk chunk, std::size_t row) { return format::exact(chunk.weights[row]); });
    add(!sample.days.empty(), "Date", true, [](Chunk chunk, std::size_t row) { return toText(chunk.days[row]); });
    add(!sample.groups.empty(), "Group", true,
        [&cohort](Chunk chunk, std::size_t row) { return cohort.groupNames[chunk.groups[row]]; });
    return columns;
}

void saveRows(const Evidence& evidence, const std::vector<RowRef>& rows, const std::string& path, Progress& progress) {
    const std::vector<RowColumn> columns = rowColumnsOf(evidence);
    FileWriter file({path, Content::Table, IfExists::Replace, {evidence.cohort->source.path}});
    CsvWriter csv;
    std::ranges::for_each(columns, [&](const RowColumn& column) { csv.text(asciiLower(column.title)); });
    csv.endRow();
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (const RowColumn& column : columns) {
            const std::string cell = column.cell(evidence.cohort->chunks[rows[i].chunk], rows[i].row);
            column.isText ? csv.text(cell) : csv.plain(cell);
        }
        csv.endRow();
        if (i % 4096 == 0) {
            progress.report("Saving rows", static_cast<double>(i) / static_cast<double>(rows.size()));
            file.write(csv.take());
        }
    }
    file.write(csv.take());
    file.commit();
}

} // namespace calibrant
