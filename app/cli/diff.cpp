#include "signing/diff.h"

#include "base/format.h"
#include "cli/command.h"
#include "cli/earlier_contracts.h"
#include "cli/text_table.h"
#include "signing/changed_cases.h"
#include "signing/contract_files.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace calibrant::cli {
namespace {

void printJson(const std::vector<Change>& changes, const std::optional<Effect>& effect) {
    Json json{{"changes", Json::array()}};
    for (const Change& change : changes) {
        json["changes"].push_back({{"path", change.path},
                                   {"old", parseJson(change.before)},
                                   {"new", parseJson(change.after)},
                                   {"kind", kChangeKindNames(change.kind)},
                                   {"owner", change.owner}});
    }
    json["changed_rows"] = figureJson(effect ? effect->changedRows : kUndefined);
    json["cost_change"] = figureJson(effect ? effect->costChange : kUndefined);
    std::cout << prettyJson(json);
}

void printText(const std::vector<Change>& changes, const std::optional<Effect>& effect) {
    std::vector<std::vector<std::string>> rows{{"Kind", "Owner", "Term", "Change"}};
    for (const Change& change : changes) {
        rows.push_back(
            {kChangeKindNames(change.kind), change.owner, change.path, change.before + " → " + change.after});
    }
    changes.empty() ? void(std::cout << "The terms and the evidence are the same.\n")
                    : printTable(std::cout, "llll", rows);
    if (effect) {
        std::cout << describe(*effect) << '\n';
    }
}

int runDiff(const Arguments& arguments) {
    const Contract before = loadEarlierContract(arguments.text("old"), arguments).file.claims.contract;
    const Contract after = loadEarlierContract(arguments.text("new"), arguments).file.claims.contract;
    std::optional<Effect> effect;
    if (arguments.has("--evidence")) {
        Progress progress;
        effect = effectOf(before, after, readEvidenceOf(after, arguments.text("--evidence"), progress), progress);
    }
    (arguments.has("--json") ? printJson : printText)(changesBetween(before, after), effect);
    return kDone;
}

} // namespace

Command diffCommand() {
    return {"diff",
            "Show what changed between two signed contracts",
            "  calibrant-cli diff review-v1.contract.json review-v2.contract.json --evidence cohort.csv",
            {{"old", "FILE", "The earlier contract", Occurs::Required},
             {"new", "FILE", "The later contract", Occurs::Required},
             {"--evidence", "COHORT", "Also count the cases that change action, and what that costs"},
             earlierTrustOption(),
             {"--json", "", "Print JSON"}},
            runDiff};
}

} // namespace calibrant::cli
