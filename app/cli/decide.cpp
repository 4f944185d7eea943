#include "batch/decide.h"

#include "base/format.h"
#include "batch/decision_log.h"
#include "cli/command.h"
#include "files/small_files.h"
#include "signing/contract_files.h"

#include <filesystem>
#include <iostream>

namespace calibrant::cli {
namespace {

Server serverFrom(const Arguments& arguments) {
    const Verification verification =
        verify(readSmallFile(arguments.text("contract")), loadTrust(arguments.text("--trust")), now());
    const std::string scope = readSmallFile(arguments.text("--scope"));
    try {
        return {verification, scope};
    } catch (const InputError& error) {
        throw inFile(arguments.text("--scope"), error);
    }
}

void printCounts(const DecideSummary& summary, const Server& server) {
    std::cerr << "Decided " << format::counted(static_cast<double>(summary.decided), "row");
    for (const auto& [reason, count] : summary.held) {
        std::cerr << "; held " << format::amount(static_cast<double>(count)) << " as " << kReasonNames(reason);
    }
    std::cerr << ".\n";
    if (summary.score != "score" || summary.id != std::vector<std::string>{"id"}) {
        std::cerr << "The scores are from " << inQuotes(summary.score) << ", and the ids from "
                  << quotedList(summary.id) << ".\n";
    }
    if (const auto& scale = summary.wrongScale) {
        std::cerr << format::amount(scale->outside()) << " of " << format::counted(scale->numbers(), "score")
                  << " are outside " << format::interval(scale->range(), format::exact)
                  << ", so the batch is on another scale than the contract's, which is "
                  << kScaleNames(server.verification().contract().value().settings.scale)
                  << ". No row is decided. Send the scores on that scale, and leave a missing one blank.\n";
    }
    if (summary.refusal) {
        std::cerr << (server.verification().valid() ? "The contract ended during the run. Sign a new version."
                                                    : server.verification().message())
                  << '\n';
    }
}

IfExists ifExistsOf(const Arguments& arguments, bool hasFile) {
    const bool appends = arguments.has("--append");
    const bool replaces = arguments.has("--replace");
    require(!appends || !replaces, "A log is either added to or replaced. Give --append or --replace, not both.");
    require(hasFile || (!appends && !replaces), "--append and --replace are about a file. Name it with -o.");
    return appends ? IfExists::Append : (replaces ? IfExists::Replace : IfExists::Refuse);
}

int runDecide(const Arguments& arguments) {
    const Server server = serverFrom(arguments);
    const std::string path = arguments.text("--output") == "-" ? "" : arguments.text("--output");
    const RecordFormat format =
        recordFormatFor(path, arguments.has("--format")
                                  ? std::optional(kRecordFormatNames.parse(arguments.text("--format"), "--format"))
                                  : std::nullopt);
    const DecideOptions options{{arguments.text("scores"), arguments.text("--encoding"), arguments.text("--sheet")},
                                arguments.all("--id"),
                                arguments.text("--score"),
                                format,
                                path.empty()};
    const FilesInUse inputs({arguments.text("contract"), arguments.text("--trust"), arguments.text("--scope")});
    const Output output{path.empty() ? "/dev/stdout" : path,
                        Content::Decisions,
                        ifExistsOf(arguments, !path.empty()),
                        {options.table.path}};
    std::optional<DecisionLog> log;
    if (std::error_code ignored; !path.empty()) {
        log.emplace(output, RecordWriter(server.verification(), format).header());
    } else if (std::filesystem::is_regular_file(output.path, ignored)) {
        // The shell may have pointed it at an input, as >> does.
        requireWritable(output);
    }
    Progress progress;
    const DecideSummary summary = decide(
        server, options, [&](std::string_view text) { log ? log->write(text) : void(std::cout << text << std::flush); },
        progress);
    if (log) {
        log->commit();
        if (!log->droppedLine().empty()) {
            std::cerr << "The log ended in a half-written line, which was taken off: " << inQuotes(log->droppedLine())
                      << ".\n";
        }
    }
    printCounts(summary, server);
    return summary.refusal || summary.wrongScale ? kRefused : kDone;
}

} // namespace

Command decideCommand() {
    return {"decide",
            "Verify a contract, then decide or hold each row of a table of scores",
            "  calibrant-cli decide contract.json scores.csv --trust trust.json --scope scope.json -o decisions.jsonl\n"
            "  calibrant-cli decide contract.json - --trust owner.pub --scope scope.json --format csv < scores.csv",
            {{"contract", "FILE", "The contract", Occurs::Required},
             {"scores", "FILE", "A table of ids and scores, and the contract's group column; - is standard input",
              Occurs::Required},
             trustOption(),
             {"--scope", "SCOPE", "A JSON object that states what is being served", Occurs::Required},
             {"--format", "jsonl|csv", "The records' format (default: by the output's name, or jsonl)"},
             {"--output", "FILE", "Write the records here, all or none, rather than to standard output"},
             {"--append", "", "Add to the output if it exists"},
             {"--replace", "", "Replace the output if it exists"},
             {"--id", "NAME", "Column of ids; repeat it for a key (default: as signed, or id)", Occurs::Repeated},
             {"--score", "NAME", "Column of scores (default: as signed, or score)"},
             {"--encoding", "NAME", "Text encoding of the table (default: UTF-8, or as signed)"},
             {"--sheet", "NAME", "Sheet of a workbook"}},
            runDecide};
}

} // namespace calibrant::cli
