#include "monitor/next_study.h"

#include "base/csv_writer.h"
#include "base/format.h"
#include "cohort/case_ids.h"
#include "files/file_writer.h"
#include "monitor/audit_sample.h"
#include "study/study.h"
#include "table/cells.h"

#include <filesystem>

namespace calibrant {
namespace {

/// The signed key, unless the log's ids are not made of it or it would repeat the column of groups.
std::vector<std::string> keyAfter(const LiveLog& log) {
    const std::vector<std::string>& key = log.contract.settings.id;
    const std::string& groups = log.contract.terms.groupColumn;
    bool fits = !key.empty() && key[0] != kNoId &&
                (groups.empty() || std::ranges::count(key, columnKey(groups), columnKey) == 0);
    for (std::size_t i = 0; fits && key.size() > 1 && i < log.cases.size(); ++i) {
        fits = log.id(i).empty() || partsOfCaseId(log.id(i)).size() == key.size();
    }
    return fits ? key : std::vector<std::string>{"id"};
}

/// It keeps the signed columns and labels, since the next version will look for them in the service's tables.
ImportSettings settingsAfter(const LiveLog& log) {
    const ImportSettings& before = log.contract.settings;
    ImportSettings settings;
    settings.score = before.score;
    settings.label = before.label.empty() ? "label" : before.label;
    settings.id = keyAfter(log);
    settings.time = "decided_on";
    settings.scale = before.scale;
    settings.reverse = before.reverse;
    // A label such as + would not be read back from behind its guard against formulas.
    if (!log.negative.empty() && !isGuardedInCsv(log.positive) && !isGuardedInCsv(log.negative)) {
        settings.positive = log.positive;
        settings.negative = log.negative;
    }
    settings.by = log.contract.terms.groupColumn;
    return settings;
}

void writeHeader(CsvWriter& csv, const ImportSettings& settings) {
    std::ranges::for_each(settings.id, [&](const std::string& name) { csv.text(name); });
    for (const std::string& name : {settings.score, settings.label, settings.time, settings.by}) {
        if (!name.empty()) {
            csv.text(name);
        }
    }
    csv.endRow();
}

void writeCase(CsvWriter& csv, const ImportSettings& settings, const LiveLog& log, std::size_t index) {
    const LiveCase& one = log.cases[index];
    if (settings.id.size() == 1) {
        csv.text(log.id(index));
    } else {
        std::vector<std::string> parts = partsOfCaseId(log.id(index));
        parts.resize(settings.id.size());
        std::ranges::for_each(parts, [&](const std::string& part) { csv.text(part); });
    }
    csv.plain(format::exact(one.score));
    if (settings.negative.empty()) {
        csv.plain(one.outcome == 1 ? "1" : "0");
    } else {
        csv.text(one.outcome == 1 ? settings.positive : settings.negative);
    }
    csv.plain(toText(dayOf(one.decidedAt)));
    if (!settings.by.empty()) {
        csv.text(log.groupNames[one.group]);
    }
    csv.endRow();
}

Study studyAfter(const Contract& contract, const DateRange& window, const CohortSource& cohort) {
    Study study{cohort, editable(contract.terms)};
    Terms& terms = study.terms;
    terms.scope.window = window;
    terms.scope.names["evaluation"] = "live-to-" + toText(window.to);
    terms.attest.clear();
    if (terms.rule.chosen() == nullptr) {
        terms.setRule(terms.rule.source);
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
    const Output studyFile{path, Content::Study};
    requireWritable(studyFile);

    const ImportSettings settings = settingsAfter(log);
    CsvWriter csv;
    writeHeader(csv, settings);
    FileWriter file({cohortPath, Content::Table, IfExists::Refuse, log.sources});
    DateRange window{{INT32_MAX}, {INT32_MIN}};
    for (std::size_t i = 0; i < log.cases.size(); ++i) {
        if (const LiveCase& one = log.cases[i]; sample.contains(one)) {
            const Day day = dayOf(one.decidedAt);
            window = {std::min(window.from, day), std::max(window.to, day)};
            writeCase(csv, settings, log, i);
        }
        if (i % 65'536 == 0 || i + 1 == log.cases.size()) {
            progress.report("Writing the cohort", static_cast<double>(i) / static_cast<double>(log.cases.size()));
            file.write(csv.take());
        }
    }
    file.commit();
    writeFile(studyFile,
              studyText(studyAfter(log.contract, window, {std::filesystem::absolute(cohortPath), settings}), path));
    return cohortPath;
}

} // namespace calibrant
