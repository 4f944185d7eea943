#include "cli/report_text.h"
#include "cli/study_options.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace calibrant::cli {
namespace {

int run(const Arguments& arguments) {
    const Study study = studyFrom(arguments.text("file"), arguments);
    const Evidence evidence = loadEvidence(study);
    const Instant time = now();
    const Analysis analysis = price(evidence, study.terms, time);
    if (arguments.has("--json")) {
        std::cout << prettyJson(analysisJson(evidence, analysis, time));
    } else {
        printReport(std::cout, evidence, analysis, time);
    }
    return arguments.has("--check") && !analysis.qualification.qualified() ? kRefused : kDone;
}

} // namespace

Command reportCommand() {
    return {"report", "Judge a cohort's probabilities and price a threshold",
            "  calibrant-cli report cohort.csv --cost-fp 12 --cost-fn 80\n"
            "  calibrant-cli report cohort.csv --score risk --label outcome --positive fraud --bins auto\n"
            "  calibrant-cli report review.study.json --json --check",
            withStudyOptions({{"file", "FILE", "A cohort or a study; - is standard input", Occurs::Required},
                              {"--json", "", "Print JSON"},
                              {"--check", "", "Exit with 1 if the evidence does not qualify"}}),
            run};
}

} // namespace calibrant::cli
