#include "cli/command.h"
#include "cli/text_table.h"
#include "files/small_files.h"
#include "monitor/monitor_report.h"
#include "monitor/next_study.h"
#include "signing/contract_files.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace calibrant::cli {
namespace {

void printSlices(const std::string& title, const std::vector<LiveSlice>& slices) {
    const std::vector<SliceColumn> columns = columnsFor(slices);
    if (columns.empty()) {
        return;
    }
    std::vector<std::vector<std::string>> rows{{title}};
    std::ranges::transform(columns, std::back_inserter(rows[0]), &SliceColumn::title);
    for (const LiveSlice& slice : slices) {
        std::vector<std::string>& row = rows.emplace_back(1, printable(slice.name));
        for (const SliceColumn& column : columns) {
            row.push_back(column.spell(column.figure(slice)));
        }
    }
    std::cout << '\n';
    printTable(std::cout, 'l' + std::string(columns.size(), 'r'), rows);
}

int runMonitor(const Arguments& arguments) {
    const Instant at = arguments.time("--at");
    Progress progress;
    const LiveLog log =
        readLiveLog(verify(readSmallFile(arguments.text("contract")), loadTrust(arguments.text("--trust")), at),
                    {{arguments.text("decisions")},
                     {arguments.text("outcomes"), arguments.text("--encoding"), arguments.text("--sheet")},
                     arguments.text("--positive"),
                     arguments.text("--negative"),
                     arguments.all("--id"),
                     arguments.text("--label")},
                    progress);
    const Monitoring result = monitor(log, at, progress);
    std::optional<Shadow> shadow;
    if (arguments.has("--shadow")) {
        shadow = replay(log, loadCandidate(arguments.text("--shadow"), progress), at, progress);
    }
    if (const std::string study = arguments.text("--next-study"); !study.empty()) {
        const std::string cohort = writeNextStudy(log, at, study, progress);
        std::cerr << "Wrote " << printable(study) << " and " << printable(cohort) << ".\n";
    }
    if (arguments.has("--json")) {
        std::cout << prettyJson(monitorJson(log, result, shadow));
    } else {
        std::cout << (result.alerts.empty() ? "No alerts.\n" : "");
        for (const Alert& alert : result.alerts) {
            std::cout << "Alert (" << kAlertNames(alert.kind) << "): " << alert.message << '\n';
        }
        std::cout << '\n';
        printSummary(std::cout, summarize(log, result, shadow));
        printSlices("Period", result.periods);
        printSlices("Group", result.groups);
        printSlices("Action", result.actions);
        printSlices("Bin", result.bins);
    }
    return arguments.has("--check") && !result.alerts.empty() ? kRefused : kDone;
}

} // namespace

Command monitorCommand() {
    return {
        "monitor",
        "Join a contract's decisions with their outcomes, and say how the policy fares",
        "  calibrant-cli monitor contract.json decisions.jsonl outcomes.csv --trust trust.json --check\n"
        "  calibrant-cli monitor contract.json decisions.jsonl outcomes.csv --trust trust.json --shadow v2.study.json",
        {{"contract", "FILE", "The contract", Occurs::Required},
         {"decisions", "FILE", "The records that decide wrote", Occurs::Required},
         {"outcomes", "FILE", "A table of ids and labels, and optionally the action really taken", Occurs::Required},
         trustOption(),
         {"--at", "TIME", "Judge as of this time, such as 2027-01-31T09:30:00Z"},
         {"--json", "", "Print JSON"},
         {"--check", "", "Exit with 1 if there is an alert"},
         {"--shadow", "CANDIDATE", "Also replay this contract or study on the logged scores"},
         {"--next-study", "STUDY", "Also write the next version's study, and its cohort beside it"},
         {"--id", "NAME", "Column of the outcomes' ids; repeat it for a key (default: as signed, or id)",
          Occurs::Repeated},
         {"--label", "NAME", "Column of the outcomes (default: as signed, or label)"},
         {"--positive", "NAME", "The label that means \"event\" (default: as signed)"},
         {"--negative", "NAME", "The label that means \"no event\"; any other is unknown (default: as signed)"},
         {"--encoding", "NAME", "Text encoding of the outcomes"},
         {"--sheet", "NAME", "Sheet of a workbook of outcomes"}},
        runMonitor};
}

} // namespace calibrant::cli
