#include "study/decide.h"

#include "base/format.h"
#include "cli/command.h"
#include "study/contract_files.h"
#include "study/files.h"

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
    if (summary.refusal) {
        std::cerr << (server.verification().valid() ? "The contract ended during the run. Sign a new version."
                                                    : server.verification().message())
                  << '\n';
    }
}

int runDecide(const Arguments& arguments) {
    const Server server = serverFrom(arguments);
    const DecideOptions options{
        {arguments.text("scores"), arguments.text("--encoding"), arguments.text("--sheet")},
        arguments.text("--id"),
        arguments.text("--score"),
        kRecordFormatNames.parse(arguments.has("--format") ? arguments.text("--format") : "jsonl", "--format")};
    const std::string output = arguments.text("--output");
    for (const char* input : {"contract", "scores", "--trust", "--scope"}) {
        if (isSameTable({output, {}}, {arguments.text(input), {}})) {
            throw inFile(
                output,
                InputError("This is one of the inputs, and the decisions would replace it. Choose another name."));
        }
    }
    std::optional<FileWriter> file;
    if (!output.empty() && output != "-") {
        file.emplace(Output{output, Content::Decisions, IfExists::Replace, {options.table.path}});
    }
    Progress progress;
    const DecideSummary summary = decide(
        server, options,
        [&](std::string_view text) { file ? file->write(text) : void(std::cout << text << std::flush); }, progress);
    if (file) {
        file->commit();
    }
    printCounts(summary, server);
    return summary.refusal ? kRefused : kDone;
}

} // namespace

Command decideCommand() {
    return {"decide",
            "Verify a contract, then decide or hold each row of a table of scores",
            "  calibrant-cli decide contract.json scores.csv --trust trust.json --scope scope.json -o decisions.jsonl\n"
            "  calibrant-cli decide contract.json - --trust owner.pub --scope scope.json --format csv < scores.csv",
            {{"contract", "FILE", "The contract", Occurs::Required},
             {"scores", "FILE", "A table with id and score, and the contract's group column; - is standard input",
              Occurs::Required},
             trustOption(),
             {"--scope", "SCOPE", "A JSON object that states what is being served", Occurs::Required},
             {"--format", "jsonl|csv", "The records' format (default jsonl)"},
             {"--output", "FILE", "Write the records here, all or none, rather than to standard output"},
             {"--id", "NAME", "Column of ids (default id)"},
             {"--score", "NAME", "Column of scores (default score)"},
             {"--encoding", "NAME", "Text encoding of the table"},
             {"--sheet", "NAME", "Sheet of a workbook"}},
            runDecide};
}

} // namespace calibrant::cli
