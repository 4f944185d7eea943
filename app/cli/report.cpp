
#include "cli/study_options.h"
#include "cli/text_table.h"
#include "insight/analysis_json.h"
#include "insight/group_findings.h"
#include "insight/report_sections.h"
#include "study/cohort_change.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace calibrant::cli {
namespace {

/// The report, and the parts that are asked for, as JSON or as text.
class Reporter {
public:
    explicit Reporter(const Arguments& arguments)
        : arguments_(arguments), study_(studyFrom(arguments.text("file"), arguments)),
          held_(std::make_shared<Evidence>(loadEvidence(study_, {.hashed = study_.savedOn.has_value()}))),
          evidence_(*held_),
          search_(arguments.has("--slices")
                      ? std::make_shared<SliceSearch>(searchSlices(evidence_, study_.terms.slices, progress_))
                      : nullptr),
          analysis_(price(evidence_, study_.terms, time_, search_.get())) {}

    int run() {
        const auto change = changeSinceSaved(study_, evidence_);
        if (change) {
            std::cerr << *change << " The figures are of the file as it is now.\n";
        }
        add(
            "", [&] { return analysisJson(evidence_, analysis_); },
            [&] { sections_ = reportSections(evidence_, analysis_); });
        if (study_.savedOn && arguments_.has("--json")) {
            json_["source"]["changed_since_saved"] = change.has_value();
        }
        if (!study_.scenarios.empty()) {
            add(
                "scenarios", [&] { return scenariosJson(evidence_, study_, time_, search_.get()); },
                [&] { sections_.push_back(scenariosSection(evidence_, study_, time_, search_.get())); });
        }
        if (arguments_.has("--sensitivity")) {
            const ResolvedPolicy* policy = analysis_.policy();
            if (policy == nullptr) {
                throw InputError("Sensitivity is to the costs, and none are declared.",
                                 "Give --cost-fp and --cost-fn.");
            }
            add(
                "sensitivity", [&] { return sensitivityJson(evidence_, *policy, analysis_.report, progress_); },
                [&] { sections_.push_back(sensitivitySection(evidence_, *policy, analysis_.report, progress_)); });
        }
        if (arguments_.has("--period")) {
            addPeriods();
        }
        if (arguments_.has("--compare") || arguments_.has("--compare-score")) {
            addComparison();
        }
        if (arguments_.has("--try-calibrators")) {
            const auto candidates =
                tryCalibrators(evidence_.source, study_.calibrator.value_or(CalibratorPlan{}), progress_);
            add(
                "calibrators", [&] { return candidatesJson(candidates, study_.terms, time_); },
                [&] { sections_.push_back(candidatesSection(candidates, study_.terms, analysis_, time_)); });
        }
        if (arguments_.has("--curves")) {
            add(
                "curves", [&] { return curvesJson(evidence_, analysis_, progress_); },
                [] { throw InputError("Curves are lists of points.", "Give --json with --curves."); });
        }
        arguments_.has("--json") ? void(std::cout << prettyJson(json_)) : printSections(std::cout, sections_);
        return arguments_.has("--check") && (!analysis_.qualification.qualified() ||
                                             isAnyGroupWrong(evidence_, evidence_.groups, analysis_) ||
                                             isAnyGroupWrong(evidence_, periods_, analysis_))
                   ? kRefused
                   : kDone;
    }

private:
    void add(const std::string& key, const std::function<Json()>& asJson, const std::function<void()>& asText) {
        if (arguments_.has("--json")) {
            (key.empty() ? json_ : json_[key]) = asJson();
        } else {
            asText();
        }
    }

    void addPeriods() {
        const Period period = kPeriodNames.parse(arguments_.text("--period"), "--period");
        periods_ = measureGroups(evidence_, groupingByPeriod(*evidence_.cohort, period), progress_);
        add(
            "periods", [&] { return groupsJson(evidence_, periods_, analysis_); },
            [&] { sections_.push_back(groupsSection("By " + kPeriodNames(period), evidence_, periods_, analysis_)); });
    }

    void addComparison() {
        Study other{evidence_.source->source, {}};
        if (arguments_.has("--compare")) {
            other.cohort = {arguments_.text("--compare"), settingsForAnotherFile(study_.cohort.settings)};
        }
        if (arguments_.has("--compare-score")) {
            other.cohort.settings.score = arguments_.text("--compare-score");
        }
        if (study_.terms.groups) {
            other.cohort.settings.by = study_.cohort.settings.by;
        }
        const auto rival = std::make_shared<Evidence>(
            measureForComparison(loadCohort(other.cohort), evidence_, study_.calibrator, progress_));
        const ModelComparison comparison = compare(held_, analysis_.terms, rival, time_, progress_);
        add(
            "comparison", [&] { return comparisonJson(comparison); },
            [&] { sections_.push_back(comparisonSection(comparison)); });
    }

    const Arguments& arguments_;
    Instant time_ = now();
    Study study_;
    EvidencePtr held_;
    const Evidence& evidence_;
    Progress progress_;
    SliceSearchPtr search_;
    Analysis analysis_;
    std::vector<Population> periods_;
    Json json_;
    ReportSections sections_;
};

int runReport(const Arguments& arguments) {
    return Reporter(arguments).run();
}

} // namespace

Command reportCommand() {
    return {
        "report", "Judge a cohort's probabilities and price a threshold",
        "  calibrant-cli report cohort.csv --cost-fp 12 --cost-fn 80\n"
        "  calibrant-cli report cohort.csv --score risk --label outcome --positive fraud --bins auto\n"
        "  calibrant-cli report review.study.json --json --check",
        withStudyOptions(
            {{"file", "FILE", "A cohort or a study; - is standard input", Occurs::Required},
             {"--json", "", "Print JSON"},
             {"--check", "", "Exit with 1 if the evidence does not qualify, or a group is wrong"},
             {"--slices", "", "Also search the other columns for kinds of case where the model is wrong"},
             {"--sensitivity", "", "Also say how sure the costs are: noise, cost ratios and net benefit"},
             {"--period", "year|month|week", "Also report each period; needs --time"},
             {"--compare-score", "NAME", "Also compare with another column of scores"},
             {"--compare", "COHORT", "Also compare with another cohort that has the same columns"},
             {"--try-calibrators", "", "Also judge every calibrator, fitted on half of the rows or as --fit says"},
             {"--curves", "", "With --json, also the CORP curve and band, ROC, precision, histogram and cost curve"}}),
        runReport};
}

} // namespace calibrant::cli
