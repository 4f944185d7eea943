#include "study/evidence.h"

#include "base/digest.h"
#include "evidence/parallel.h"
#include "evidence/repeats.h"

#include <unordered_map>

namespace calibrant {
namespace {

std::string idOf(const Evidence& evidence) {
    Sha256 hash;
    hash.add("calibrant/evidence/1\n");
    if (evidence.groups.empty()) {
        hash.add("all\n");
        evidence.whole.tally.addTo(hash);
    }
    for (const Population& group : evidence.groups) {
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

} // namespace

Evidence measure(std::shared_ptr<const Cohort> cohort, Progress& progress) {
    cohort->requireUsable();
    Evidence evidence;
    evidence.cohort = std::move(cohort);
    const Cohort& rows = *evidence.cohort;

    progress.report("Sorting scores", 0);
    runTogether({[&] { evidence.whole.tally = tallyOf(rows, progress); },
                 [&] {
                     evidence.checks.repeatedIds = countRepeats(rows, &RowChunk::ids, progress);
                     evidence.checks.repeatedEntities = countRepeats(rows, &RowChunk::entities, progress);
                     evidence.rowsByDay = rowsByDay(rows);
                     evidence.groups = groupsOf(rows, progress);
                 }});
    if (!evidence.rowsByDay.empty()) {
        evidence.checks.dates = {evidence.rowsByDay.begin()->first, evidence.rowsByDay.rbegin()->first};
    }

    progress.report("Measuring", 0.5);
    runTogether({[&] { evidence.id = idOf(evidence); }, [&] { measurePopulation(evidence.whole, progress); }});
    forEachIndex(evidence.groups.size(), [&](std::size_t i) { measurePopulation(evidence.groups[i], progress); });
    return evidence;
}

} // namespace calibrant
