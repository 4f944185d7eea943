#include "evidence/read_cohort.h"

#include "evidence/columns.h"
#include "evidence/repeats.h"
#include "evidence/row_reader.h"

#include "table/rereadable.h"

namespace calibrant {
namespace {

void append(BatchRows rows, Cohort& cohort, GroupNames& groupNames) {
    cohort.findings.append(rows.findings);
    const std::vector<std::uint16_t> codes = groupNames.codesOf(rows.groupNames);
    for (std::uint16_t& group : rows.chunk.groups) {
        group = codes[group];
    }
    if (rows.chunk.size() > 0) {
        cohort.chunks.push_back(std::move(rows.chunk));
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
    table->select(layout.selected, layout.hasPlainScores ? layout.score : kUnselected);

    Batch first;
    table->next(first);
    if (!conventions) {
        conventions = inferConventions(readRows(first, layout, {}).findings, layout.reading).conventions;
    }
    GroupNames groupNames(layout.reading.by);
    append(readRows(first, layout, *conventions), cohort, groupNames);
    table->scan(progress, [&, &known = *conventions](const Batch& batch) {
        return [&, rows = readRows(batch, layout, known)]() mutable { append(std::move(rows), cohort, groupNames); };
    });
    cohort.groupNames = groupNames.all();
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
                if (isReduction(cohort.columns)) {
                    addReduction(cohort, *openTable(tableOptionsFor({file.path(), source.reading}), progress));
                }
                if (source.reading.onePerEntity) {
                    keepOnePerEntity(cohort, progress);
                }
                cohort.recount();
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
