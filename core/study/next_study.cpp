#include "study/next_study.h"

#include "base/format.h"
#include "study/audit.h"
#include "study/files.h"
#include "study/study.h"
#include "table/csv_writer.h"

#include <filesystem>

namespace calibrant {
namespace {

Study studyAfter(const Contract& contract, const DateRange& window, const std::string& cohortPath) {
    Study study{{cohortPath, {}}, contract.terms};
    Reading& reading = study.cohort.reading;
    reading.score = "score";
    reading.label = "label";
    reading.id = {"id"};
    reading.time = "decided_on";
    reading.scale = contract.reading.scale;
    Terms& terms = study.terms;
    terms.scope.window = window;
    terms.scope.names["evaluation"] = "live-to-" + toText(window.to);
    terms.attest.clear();
    if (terms.groups) {
        reading.by = terms.groups->column;
    }
    if (!terms.rule.isChosen()) {
        const std::optional<Capacity> capacity = terms.capacity;
        terms.setRule({terms.rule.source, terms.rule.tie, {}, {}});
        terms.capacity = capacity;
    }
    if (contract.calibrator) {
        study.calibrator = CalibratorPlan{contract.calibrator->map.method};
        // It is fitted anew, so the old name would be a false one.
        terms.scope.names.erase("calibrator");
    }
    return study;
}

} // namespace

std::string writeNextStudy(const LiveLog& log, Instant at, const std::string& path, Progress& progress) {
    const FairSample sample(log, at);
    if (sample.basis() == Basis::None) {
        throw Refusal("There are no mature, fairly sampled outcomes to make a cohort of. Wait for the horizon to pass, "
                      "and collect every outcome, or those of the whole audit sample.");
    }
    const std::size_t stem = path.ends_with(".study.json") ? path.size() - 11 : path.size();
    const std::string cohortPath = path.substr(0, stem) + ".cohort.csv";
    requireAbsent(path);
    requireAbsent(cohortPath);

    const auto& groups = log.contract.terms.groups;
    CsvWriter csv;
    for (const char* column : {"id", "score", "label", "decided_on"}) {
        csv.plain(column);
    }
    if (groups) {
        csv.text(groups->column);
    }
    csv.endRow();
    FileWriter file({cohortPath, Content::Table});
    DateRange window{{INT32_MAX}, {INT32_MIN}};
    for (std::size_t i = 0; i < log.cases.size(); ++i) {
        if (const LiveCase& one = log.cases[i]; sample.contains(one)) {
            const Day day = dayOf(one.decidedAt);
            window = {std::min(window.from, day), std::max(window.to, day)};
            csv.text(log.id(i));
            csv.plain(format::exact(one.score));
            csv.plain(one.outcome == 1 ? "1" : "0");
            csv.plain(toText(day));
            if (groups) {
                csv.text(log.groupNames[one.group]);
            }
            csv.endRow();
        }
        if (i % 65'536 == 0 || i + 1 == log.cases.size()) {
            progress.report("Writing the cohort", static_cast<double>(i) / static_cast<double>(log.cases.size()));
            file.write(csv.take());
        }
    }
    file.commit();
    createFile(path, studyText(studyAfter(log.contract, window, std::filesystem::absolute(cohortPath)), path));
    return cohortPath;
}

} // namespace calibrant
