#include "study/hidden_slices.h"

#include "base/file_names.h"
#include "parallel/parallel.h"
#include "policy/cutoffs.h"
#include "stats/partition.h"
#include "stats/slice_search.h"
#include "stats/tally_fit.h"

#include <filesystem>

namespace calibrant {
namespace {

std::vector<std::string> columnsToSearch(const Evidence& evidence, const SliceAnswers& answers) {
    std::vector<std::string> names =
        evidence.isRankingOnly() ? std::vector<std::string>() : otherColumnsOf(*evidence.cohort);
    std::erase_if(names, [&](const std::string& name) { return answers.afterOutcome.contains(name); });
    // So that a slice's description, by which it is accepted, does not depend on the order of the file's columns.
    std::ranges::sort(names);
    return names;
}

/// As good as certain, for a slice whose rows all have one outcome.
constexpr double kLargestShift = 30;

double shiftOf(const Tally& tally, Progress& progress) {
    const Span interior = interiorOf(tally);
    const Sums fitted = tally.sum(interior);
    const auto fit =
        fitted.events > 0 && fitted.nonEvents() > 0 ? fitShift(tally, interior, 0, progress) : std::nullopt;
    return fit ? fit->coefficients[0]
               : std::copysign(kLargestShift, tally.total().eventRate() - tally.total().meanScore());
}

SliceSearch::Found gatherSlice(const SliceRule& rule, const std::vector<CodedColumn>& columns, const Evidence& evidence,
                               Progress& progress) {
    SliceSearch::Found found{{{}, describe(rule, columns)}, {}, 0, {}, {}};
    for (const SliceCondition& condition : rule) {
        const CodedColumn& column = columns[condition.column];
        found.slice.columns.push_back(column.name);
        if (column.kind == CodedColumn::Kind::Category && condition.first != CodedColumn::kBlank) {
            found.categories[column.name] = column.labels[condition.first - 1];
        }
    }
    Cohort rows = evidence.cohort->withoutRows();
    std::size_t first = 0;
    for (const RowChunk& chunk : evidence.cohort->chunks) {
        RowChunk& kept = rows.chunks.emplace_back(
            chunk.rowsWhere([&](std::size_t row) { return isIn(rule, columns, first + row); }));
        std::ranges::for_each(kept.scores, [&](double& score) { score = evidence.probabilityOf(score); });
        first += chunk.size();
    }
    found.rows.tally = tallyOf(rows, progress);
    found.shift = shiftOf(found.rows.tally, progress);
    for (Population& group : groupsOf(rows, groupingOf(rows), progress)) {
        found.byGroup[group.name].tally = std::move(group.tally);
    }
    return found;
}

/// The rows by action at the cost model's cut-offs, less those at the cut-offs that suit the slice's real risk.
std::vector<Sums> misplacedOf(const Partition& rows, const ResolvedPolicy& part, const Report& report, double shift) {
    EvaluationTerms terms = part;
    terms.rule.thresholds = costModelCutoffs(part, report);
    std::vector<Sums> misplaced = rows.byAction(terms);
    for (double& cutoff : terms.rule.thresholds) {
        cutoff = cutoff > 0 && cutoff < 1 ? expit(logit(cutoff) - shift) : cutoff;
    }
    const std::vector<Sums> right = rows.byAction(terms);
    for (std::size_t i = 0; i < right.size(); ++i) {
        misplaced[i] = {0, 0, misplaced[i].eventWeight - right[i].eventWeight,
                        misplaced[i].nonEventWeight - right[i].nonEventWeight};
    }
    return misplaced;
}

Slice priced(const SliceSearch::Found& found, const ResolvedTerms& terms, const Report& report) {
    static const Population absent;
    Slice slice = found.slice;
    const ResolvedPolicy* policy = terms.policy();
    if (policy == nullptr) {
        slice.sums = Partition(found.rows, *terms).decided(found.rows.tally.whole());
        return slice;
    }
    for (const ResolvedPolicy& part : policy->parts()) {
        const auto group = found.byGroup.find(part.group);
        const Partition rows(
            !policy->hasGroups() ? found.rows : (group != found.byGroup.end() ? group->second : absent), part);
        slice.sums += rows.decided(rows.tally().whole());
        slice.misplaced.push_back(misplacedOf(rows, part, report.parts()[slice.misplaced.size()], found.shift));
    }
    return slice;
}

} // namespace

bool hasColumnsToSearch(const Evidence& evidence, const SliceAnswers& answers) {
    return !columnsToSearch(evidence, answers).empty();
}

SliceSearch searchSlices(const Evidence& evidence, const SliceAnswers& answers, Progress& progress) {
    SliceSearch search{answers.afterOutcome};
    const Cohort& cohort = *evidence.cohort;
    const std::vector<std::string> names = columnsToSearch(evidence, answers);
    if (names.empty()) {
        return search;
    }
    if (std::error_code ignored; cohort.source.path == "-" || std::filesystem::is_other(cohort.source.path, ignored)) {
        throw InputError(
            "The search for slices reads the cohort a second time, which a pipe does not allow. Save it to a file.");
    }
    const std::vector<CodedColumn> columns = readCodedColumns(cohort, names, progress);
    for (const CodedColumn& column : columns) {
        search.searched.push_back(column.name);
        if (column.kind == CodedColumn::Kind::Category) {
            search.categories[column.name] = column.labels;
        }
    }
    std::vector<double> probabilities;
    probabilities.reserve(cohort.size());
    for (const RowChunk& chunk : cohort.chunks) {
        std::ranges::transform(chunk.scores, std::back_inserter(probabilities),
                               [&](double score) { return evidence.probabilityOf(score); });
    }
    const std::vector<SliceRule> rules =
        confirmedSlices(cohort, probabilities, evidence.whole.weighting, columns, progress);
    search.found.resize(rules.size());
    forEachIndex(rules.size(),
                 [&](std::size_t i) { search.found[i] = gatherSlice(rules[i], columns, evidence, progress); });
    return search;
}

SliceFindings priceSlices(const SliceSearch& search, const ResolvedTerms& terms, const Report& report) {
    SliceFindings findings{static_cast<double>(search.searched.size()), {}};
    for (const SliceSearch::Found& found : search.found) {
        if (Slice slice = priced(found, terms, report); slice.sums.rows >= terms->gates.minSupport) {
            findings.slices.push_back(std::move(slice));
        }
    }
    if (const ResolvedPolicy* policy = terms.policy()) {
        std::ranges::stable_sort(findings.slices, std::greater(),
                                 [&](const Slice& slice) { return costOf(slice, report, *policy); });
    }
    return findings;
}

} // namespace calibrant
