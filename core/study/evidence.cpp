#include "study/evidence.h"

#include "base/digest.h"
#include "base/format.h"
#include "cohort/holdout.h"
#include "cohort/repeats.h"
#include "parallel/parallel.h"
#include "stats/calibrator_fit.h"
#include "stats/score_direction.h"
#include "stats/shared_rows.h"

#include <unordered_map>

namespace calibrant {
namespace {

std::string idOf(const Tally& whole, const std::vector<Population>& groups) {
    Sha256 hash;
    hash.add("calibrant/evidence/1\n");
    if (groups.empty()) {
        hash.add("all\n");
        whole.addTo(hash);
    }
    for (const Population& group : groups) {
        hash.add("group " + std::to_string(group.name.size()) + ' ' + group.name + '\n');
        group.tally.addTo(hash);
    }
    return idFromDigest(hash.finish());
}

std::map<Day, double> rowsByDay(const Cohort& cohort) {
    std::unordered_map<std::int32_t, double> counts;
    for (const RowChunk& chunk : cohort.chunks) {
        for (std::size_t row = 0; row < chunk.days.size(); ++row) {
            counts[chunk.days[row].number] += chunk.count(row);
        }
    }
    std::map<Day, double> sorted;
    for (const auto& [day, rows] : counts) {
        sorted.emplace(Day{day}, rows);
    }
    return sorted;
}

/// Sorted and checked, with the scores as read, and nothing measured yet.
Evidence tallied(CohortPtr source, CohortPtr evaluated, Progress& progress) {
    Evidence evidence;
    evidence.source = std::move(source);
    evidence.cohort = std::move(evaluated);
    const Cohort& rows = *evidence.cohort;
    progress.report("Sorting scores", 0);
    runTogether({[&] { evidence.whole.tally = tallyOf(rows, progress); },
                 [&] {
                     findRepeats(rows, evidence.checks, progress);
                     evidence.rowsByDay = rowsByDay(rows);
                     evidence.groups = groupsOf(rows, groupingOf(rows), progress);
                 }});
    if (!evidence.rowsByDay.empty()) {
        evidence.checks.dates = {evidence.rowsByDay.begin()->first, evidence.rowsByDay.rbegin()->first};
    }
    if (const auto& queryResult = rows.queryResult) {
        evidence.checks.repeatedIds = queryResult->repeatedIds;
        evidence.checks.repeatedEntities = queryResult->repeatedEntities;
        evidence.checks.dates = queryResult->dates;
    }
    return evidence;
}

void finish(const Evidence& evidence, Population& population, Progress& progress) {
    if (const auto& calibrator = evidence.calibrator) {
        population.tally = population.tally.mapped([&](double score) { return calibrator->map.apply(score); });
    }
    measurePopulation(population, !evidence.isRankingOnly(), progress);
}

/// A contract holds it, so an end that is one row's score is moved out, by a millionth of the range at most.
Interval rangeAround(const Tally& tally) {
    const double low = tally.score(0);
    const double high = tally.score(tally.size() - 1);
    const double margin = high * 1e-6 - low * 1e-6;
    const auto outside = [&](double score) {
        return format::significant(score, 6) == score || margin == 0 ? score
                                                                     : format::roundestBetween(score, score + margin);
    };
    return {0 - outside(-low), outside(high)};
}

/// The id is of the scores as read, so that it does not hang on the last digit of a logarithm.
Evidence finished(Evidence evidence, std::optional<Calibrator> calibrator, Progress& progress) {
    progress.report("Measuring", 0.5);
    const auto identify = [&] {
        if (evidence.id.empty()) {
            evidence.id = idOf(evidence.whole.tally, evidence.groups);
        }
    };
    if (calibrator) {
        const Tally& tally = evidence.whole.tally;
        calibrator->seen = rangeAround(tally);
        evidence.checks.calibratorId = calibrator->map.id();
        evidence.checks.sharedWithFit = calibrator->sharedRows;
        evidence.calibrator = std::move(calibrator);
        identify();
    }
    runTogether({identify, [&] { finish(evidence, evidence.whole, progress); }});
    forEachIndex(evidence.groups.size(), [&](std::size_t i) { finish(evidence, evidence.groups[i], progress); });
    return evidence;
}

double sameRowsIn(const Evidence& evaluated, const Cohort& fit, const Tally& fitRows) {
    if (isSameTable(evaluated.source->source, fit.source)) {
        return rowsOnSharedLines(*evaluated.source, fit);
    }
    const auto [fewer, more] =
        std::minmax(evaluated.source->source.settings.scoreDigits, fit.source.settings.scoreDigits);
    return fewer == more ? rowsSharedByContent(evaluated.whole.tally, fitRows)
                         : rowsSharedOnGrid(evaluated.whole.tally, fitRows, fewer > 0 ? fewer : more);
}

Cohort readFitCohort(CohortSource source, const Cohort& evaluated, Progress& progress) {
    // The same column runs the same way in both, even if it was reversed after the second cohort was chosen.
    const ImportSettings& own = evaluated.source.settings;
    source.settings.reverse |=
        own.reverse && (source.settings.score.empty() || columnKey(source.settings.score) == columnKey(own.score));
    Cohort fit = readCohort(source, progress, {.trustsNames = !source.settings.isNew});
    fit.requireUsable();
    if ((source.settings.scale == Scale::Raw) != (evaluated.source.settings.scale == Scale::Raw)) {
        throw InputError("The scores of one cohort are raw and those of the other are not. Give both the same scale.");
    }
    return fit;
}

} // namespace

CalibrationTrial::CalibrationTrial(const CohortPtr& cohort, const CalibratorPlan& plan, Progress& progress) {
    cohort->requireUsable();
    plan.check();
    progress.report("Setting rows aside", 0);
    SplitCohort split = plan.fit ? SplitCohort{readFitCohort(*plan.fit, *cohort, progress), {}}
                                 : splitByShare(*cohort, plan.fitShare, progress);
    const Cohort& fit = split.fit;
    const CohortPtr evaluated = plan.fit ? cohort : std::make_shared<Cohort>(std::move(split.rest));
    runTogether({[&] { tallied_ = tallied(cohort, evaluated, progress); },
                 [&] {
                     fitRows_ = tallyOf(fit, progress);
                     fittedOn_.fitEvidenceId = idOf(fitRows_, {});
                 }});
    if (plan.fit) {
        requireRisingScores(cohort->source, {&tallied_.whole.tally});
        requireRisingScores(fit.source, {&fitRows_});
    } else {
        requireRisingScores(cohort->source, {&tallied_.whole.tally, &fitRows_});
    }
    tallied_.id = idOf(tallied_.whole.tally, tallied_.groups);

    fittedOn_.fitShare = plan.fit ? 0 : plan.fitShare;
    fittedOn_.fitName = plan.fit ? fileNameOf(plan.fit->path) : "";
    fittedOn_.fitRows = fit.rows;
    fittedOn_.fitEvents = fit.events;
    // A share is split by its key, so only ids under a split by entity can be on both sides.
    if (plan.fit || !cohort->source.settings.entity.empty()) {
        fittedOn_.sharedRows = rowsWithSharedKeys(*evaluated, fit, progress);
    }
    if (plan.fit) {
        fittedOn_.sharedRows = std::max(fittedOn_.sharedRows, sameRowsIn(tallied_, fit, fitRows_));
    }
}

Evidence CalibrationTrial::evidence(std::optional<Method> method, Progress& progress) const {
    std::optional<Calibrator> calibrator;
    if (method) {
        progress.report("Fitting", 0.25);
        calibrator = fittedOn_;
        calibrator->map = fitMap(fitRows_, *method, tallied_.cohort->source.settings.scale == Scale::Raw, progress);
    }
    return finished(tallied_, std::move(calibrator), progress);
}

Evidence measure(const CohortPtr& cohort, Progress& progress) {
    cohort->requireUsable();
    return finished(tallied(cohort, cohort, progress), std::nullopt, progress);
}

Evidence measure(const CohortPtr& cohort, const std::optional<CalibratorPlan>& plan, Progress& progress) {
    return plan ? CalibrationTrial(cohort, *plan, progress).evidence(plan->method, progress)
                : measure(cohort, progress);
}

Evidence measureThrough(const CohortPtr& cohort, const Calibrator& calibrator, Progress& progress) {
    cohort->requireUsable();
    const CohortPtr evaluated =
        calibrator.fitShare > 0 ? std::make_shared<Cohort>(splitByShare(*cohort, calibrator.fitShare, progress).rest)
                                : cohort;
    return finished(tallied(cohort, evaluated, progress), calibrator, progress);
}

std::vector<Population> measureGroups(const Evidence& evidence, const Grouping& grouping, Progress& progress) {
    progress.report("Measuring groups", 0.5);
    std::vector<Population> groups = groupsOf(*evidence.cohort, grouping, progress);
    forEachIndex(groups.size(), [&](std::size_t i) { finish(evidence, groups[i], progress); });
    return groups;
}

} // namespace calibrant
