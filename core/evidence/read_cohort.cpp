#include "evidence/read_cohort.h"

#include "evidence/columns.h"
#include "evidence/repeats.h"
#include "evidence/row_reader.h"
#include "table/limits.h"
#include "table/rereadable.h"

#include <algorithm>
#include <unordered_map>

namespace calibrant {
namespace {

class CohortBuilder {
public:
    explicit CohortBuilder(Cohort& cohort) : cohort_(cohort) {}

    void add(BatchRows rows) {
        cohort_.findings.append(rows.findings);
        std::vector<std::uint16_t> indices;
        for (const std::string& name : rows.groupNames) {
            const auto [entry, isNew] =
                groupIndices_.try_emplace(name, static_cast<std::uint16_t>(groupIndices_.size()));
            if (isNew) {
                cohort_.groupNames.push_back(name);
            }
            if (groupIndices_.size() > kMaxGroups) {
                failWithTooManyGroups(cohort_.source.reading.by);
            }
            indices.push_back(entry->second);
        }
        for (std::uint16_t& group : rows.chunk.groups) {
            group = indices[group];
        }
        if (rows.chunk.size() > 0) {
            cohort_.chunks.push_back(std::move(rows.chunk));
        }
    }

private:
    Cohort& cohort_;
    std::unordered_map<std::string, std::uint16_t> groupIndices_;
};

void countCases(Cohort& cohort) {
    for (const RowChunk& chunk : cohort.chunks) {
        if (chunk.counts.empty()) {
            cohort.rows += static_cast<double>(chunk.size());
            cohort.events += static_cast<double>(std::ranges::count(chunk.outcomes, 1));
        }
        for (std::size_t row = 0; row < chunk.counts.size(); ++row) {
            cohort.rows += chunk.counts[row];
            cohort.events += chunk.counts[row] * chunk.outcomes[row];
        }
    }
}

/// Reads under `conventions`, which are first set from the top of the file if they are not known.
Cohort readOnce(const CohortSource& source, const TableOptions& options, std::optional<Conventions>& conventions,
                Progress& progress) {
    const auto table = openTable(options, progress);
    Cohort cohort;
    cohort.columns = table->columns();
    cohort.source = {source.path, resolveColumns(source.reading, cohort.columns)};
    cohort.source.reading.sheet = table->sheet();
    const RowLayout layout(cohort.source.reading, cohort.columns);
    table->select(layout.selected);

    Batch first;
    table->next(first);
    if (!conventions) {
        conventions = inferConventions(readRows(first, layout, {}).findings, layout.reading).conventions;
    }
    CohortBuilder builder(cohort);
    builder.add(readRows(first, layout, *conventions));
    table->scan(progress, [&, &known = *conventions](const Batch& batch) {
        return [&builder, rows = readRows(batch, layout, known)]() mutable { builder.add(std::move(rows)); };
    });
    cohort.fileSha256 = table->finishSha256();
    cohort.inference = inferConventions(cohort.findings, layout.reading);
    return cohort;
}

} // namespace

TableOptions tableOptionsFor(const CohortSource& source, const ReadOptions& options) {
    return {source.path, source.reading.encoding, source.reading.sheet, expectedNames(source.reading), options.hashed,
            false,       options.blockBytes};
}

Cohort readCohort(const CohortSource& source, Progress& progress, const ReadOptions& options) {
    try {
        const Rereadable file(source.path, progress);
        const TableOptions tableOptions = tableOptionsFor({file.path(), source.reading}, options);
        // The top of the file nearly always shows its conventions. Where the rest proves it wrong, read it again.
        std::optional<Conventions> conventions;
        for (int pass = 0; pass < 4; ++pass) {
            Cohort cohort = readOnce(source, tableOptions, conventions, progress);
            if (cohort.inference.conventions == conventions) {
                if (source.reading.onePerEntity) {
                    keepOnePerEntity(cohort, progress);
                }
                countCases(cohort);
                return cohort;
            }
            conventions = cohort.inference.conventions;
        }
        throw InputError("Its labels, dates or decimal marks contradict each other, or it changed while it was read.");
    } catch (const InputError& error) {
        throw inFile(source.path, error);
    }
}

} // namespace calibrant
