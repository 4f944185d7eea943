#include "cli/command.h"
#include "cli/study_options.h"
#include "sql/reducing_query.h"

#include <iostream>

namespace calibrant::cli {
namespace {

int runSql(const Arguments& arguments) {
    QueryRequest request{kEngineNames.parse(arguments.text("--dialect"), "--dialect"),
                         arguments.text("--table"),
                         {},
                         arguments.whole("--digits").value_or(kDefaultScoreDigits)};
    applyImportOptions(request.settings, arguments);
    if (request.settings.weight == kNoWeight) {
        request.settings.weight.clear();
    }
    std::cout << reductionQuery(request);
    if (request.settings.id.empty() && request.settings.entity.empty()) {
        std::cerr << "Without --id, nothing checks whether a case counts twice.\n";
    }
    std::cerr << "Save this as query.sql, run it, and open its result as a cohort:\n  "
              << SqlDialect(request.engine).howToRun() << '\n';
    return kDone;
}

} // namespace

Command sqlCommand() {
    std::vector<Option> options{{"--table", "TABLE", "A table or view, such as risk.scores", Occurs::Required},
                                {"--dialect", "spark|postgres|duckdb", "The engine that holds it", Occurs::Required},
                                {"--digits", "N", "Significant digits that scores keep, 2 to 6 (default 5)"},
                                {"--score", "NAME", "Column of the model's scores (default score)"},
                                {"--label", "NAME", "Column of outcomes (default label)"},
                                {"--scale", "SCALE", "What the scores are: probability (default), percent or logit"}};
    constexpr std::array shared{"--id",       "--entity",   "--time",  "--weight",
                                "--positive", "--negative", "--where", "--by"};
    std::ranges::copy_if(withStudyOptions({}), std::back_inserter(options),
                         [&](const Option& option) { return std::ranges::count(shared, option.name) > 0; });
    return {"sql", "Write a query that reduces a table of any size to a cohort of grouped rows",
            "  calibrant-cli sql --table risk.scores --dialect postgres --id id >query.sql\n"
            "  calibrant-cli sql --table scores --dialect spark --score p --label fraud --by region --where split=test",
            options, runSql};
}

} // namespace calibrant::cli
