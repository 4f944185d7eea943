#include "cohort/read_cohort.h"

#include "cohort/column_choice.h"
#include "cohort/column_values.h"
#include "cohort/grouping.h"
#include "cohort/repeats.h"
#include "cohort/row_reader.h"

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
Cohort readOnce(const CohortSource& source, std::unique_ptr<Table> table, std::optional<Conventions>& conventions,
                Progress& progress) {
    Cohort cohort;
    cohort.columns = table->columns();
    cohort.source = {source.path, resolveColumns(source.settings, cohort.columns)};
    cohort.source.settings.sheet = table->sheet();
    const RowLayout layout(cohort.source.settings, cohort.columns);
    table->select(layout.selected, layout.hasPlainScores ? layout.score : kUnselected);

    Batch first;
    table->next(first);
    if (!conventions) {
        conventions = inferConventions(readRows(first, layout, {}).findings, layout.settings).conventions;
    }
    GroupNames groupNames(layout.settings.by);
    append(readRows(first, layout, *conventions), cohort, groupNames);
    table->scan(progress, [&, &known = *conventions](const Batch& batch) {
        return [&, rows = readRows(batch, layout, known)]() mutable { append(std::move(rows), cohort, groupNames); };
    });
    cohort.groupNames = groupNames.all();
    cohort.fileSha256 = table->finishSha256();
    cohort.inference = inferConventions(cohort.findings, layout.settings);
    return cohort;
}

/// The top of the file nearly always shows its conventions. Where the rest proves it wrong, it is read again.
Cohort readUntilSettled(const CohortSource& source, std::unique_ptr<Table> table, const TableOptions& options,
                        Progress& progress) {
    std::optional<Conventions> conventions;
    for (int pass = 0; pass < 4; ++pass) {
        Cohort cohort = readOnce(source, pass == 0 ? std::exchange(table, nullptr) : openTable(options, progress),
                                 conventions, progress);
        if (cohort.inference.conventions == conventions) {
            return cohort;
        }
        conventions = cohort.inference.conventions;
    }
    throw InputError("Its labels, dates or decimal marks contradict each other, or it changed while it was read.");
}

/// With its open roles filled, or else the questions as an error.
ImportSettings chosenSettings(const CohortSource& source, Progress& progress) {
    const Proposal proposal = chooseColumns(sampleOf(source, progress), source.settings);
    std::vector<std::string> questions;
    std::vector<std::string> hints;
    for (const ColumnQuestion& question : proposal.questions) {
        questions.emplace_back(question.error.what());
        hints.push_back(question.error.optionHint());
    }
    if (!questions.empty()) {
        throw InputError(join(questions, "\n"), join(hints, " "));
    }
    return proposal.settings;
}

/// `path` is where the source can be read more than once.
Cohort readChosenColumns(CohortSource source, const std::string& path, const ReadOptions& options, Progress& progress) {
    const TableOptions tableOptions = tableOptionsFor({path, source.settings}, options);
    auto table = openTable(tableOptions, progress);
    const bool isOfAQuery = isQueryResult(table->columns());
    const bool isTrusted = options.trustsNames && hasOneNameForEachRole(source.settings, table->columns());
    const bool goesByNames = isOfAQuery || isTrusted || namesSettleRoles(source.settings, table->columns());
    if (!goesByNames) {
        source.settings = chosenSettings({path, source.settings}, progress);
    }
    Cohort cohort = readUntilSettled(source, std::move(table), tableOptions, progress);
    const ImportSettings& read = cohort.source.settings;
    const bool wasFound = source.settings.score.empty() || (source.settings.label.empty() && !read.label.empty());
    if (isOfAQuery) {
        addQueryResult(cohort, *openTable(tableOptionsFor({path, source.settings}), progress));
    } else if (goesByNames && !isTrusted && wasFound && mayBeMistaken(cohort)) {
        std::ignore = chosenSettings({path, source.settings}, progress);
    }
    return cohort;
}

void addDoubts(Cohort& cohort, bool isNew) {
    for (const auto& doubt :
         {doubtAboutFilters(cohort.findings), doubtAboutGroups(cohort.groupNames, cohort.source.settings.by)}) {
        if (doubt && isNew && !cohort.inference.question) {
            cohort.inference.question = Question{Question::About::Cells, *doubt};
        } else if (doubt) {
            cohort.doubts.emplace_back(doubt->what());
        }
    }
}

} // namespace

TableOptions tableOptionsFor(const CohortSource& source, const ReadOptions& options) {
    return {
        source.path, source.settings.encoding, source.settings.sheet, expectedNames(source.settings), options.hashed,
        false,       options.blockBytes};
}

Cohort readCohort(const CohortSource& source, Progress& progress, const ReadOptions& options) {
    try {
        const Rereadable file(source.path, progress);
        Cohort cohort = readChosenColumns(source, file.path(), options, progress);
        addDoubts(cohort, source.settings.isNew);
        if (source.settings.onePerEntity) {
            keepOnePerEntity(cohort, progress);
        }
        cohort.recount();
        return cohort;
    } catch (const InputError& error) {
        throw inFile(source.path, error);
    }
}

} // namespace calibrant
