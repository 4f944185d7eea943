#include "signing/contract_files.h"

#include "base/csv_writer.h"
#include "contract/server.h"
#include "contract/summary.h"
#include "files/small_files.h"
#include "policy/private_filters.h"
#include "signing/sealed_filters.h"
#include "table/rereadable.h"

#include <QDir>
#include <QLockFile>
#include <QTemporaryDir>
#include <nlohmann/json.hpp>

namespace calibrant {
namespace {

constexpr qsizetype kMostFilesInAFolder = 500;

std::string kitReadme(const Contract& contract, const std::string& id) {
    std::string text =
        "Serving kit for " + printable(contract.terms.policyName) + ", version " + std::to_string(contract.version) +
        "\n" + id +
        "\n\nIn this folder, run:\n\n"
        "  calibrant-cli decide contract.json scores.csv --trust trust.json --scope scope.json -o decisions.jsonl\n\n"
        "scores.csv     Replace it with your own table, with these columns. Send the model's own scores.\n"
        "scope.json     What you say that you serve. Check each value against production: if one differs, do\n"
        "               not edit it to fit, but ask for a new contract.\n"
        "trust.json     Whose signatures count. Confirm its keys with their owners, and keep it where whoever\n"
        "               can replace the contract cannot change it.\n\n"
        "A record whose action is \"hold\" has no decision: send that case to a person or a fallback. Exit status 1\n"
        "means that rows were held because the contract does not verify or has ended, or because the scores are on\n"
        "another scale. To add a later batch to the same log, give --append.\n";
    if (contract.terms.capacity) {
        text += "One call is one batch, and gets the whole capacity.\n";
    }
    if (contract.terms.auditShare > 0) {
        text += "Where a record has \"audit\": true, collect the outcome whatever the action.\n";
    }
    for (const SummaryLine& line : summarize(contract)) {
        text += '\n' + line.heading + ": " + printable(line.text);
    }
    return text + '\n';
}

std::string exampleScores(const Contract& contract) {
    const ResolvedPolicy& policy = contract.terms;
    CsvWriter csv;
    csv.plain("id");
    csv.plain("score");
    if (policy.hasGroups()) {
        csv.plain(policy.groupColumn);
    }
    csv.endRow();
    csv.plain("example-1");
    csv.plain("0.5");
    if (policy.hasGroups()) {
        csv.plain(policy.members[0].group);
    }
    csv.endRow();
    return csv.take();
}

} // namespace

Trust loadTrust(const std::string& path) {
    const std::string text = readSmallFile(path);
    try {
        return Trust::parse(text);
    } catch (const InputError& error) {
        throw inFile(path, error);
    }
}

void requireApprovable(const Contract& contract, Instant now) {
    if (const auto fault = faultAt(contract, std::max(now, contract.notBefore))) {
        throw Refusal("This contract cannot be approved. " + fault->second);
    }
}

void approveContract(const std::string& path, const std::string& contractId, const PrivateKey& key) {
    QLockFile lock(QString::fromStdString(path + ".lock"));
    if (!lock.tryLock(5'000)) {
        throw inFile(path, InputError("It cannot be changed now: someone else is approving it, or its folder is "
                                      "read-only. Try again, or approve a copy."));
    }
    Envelope envelope = Envelope::parse(readSmallFile(path));
    if (envelope.contractId() != contractId) {
        throw Refusal(
            "The file no longer holds the contract that was shown. Open it again, and read it before you approve.");
    }
    if (envelope.isSignedBy(key.publicKey())) {
        throw Refusal("This key has already signed this contract, and a second signature would count for nothing.");
    }
    envelope.sign(key);
    replaceFile(path, envelope.text(), Content::Contract);
}

CohortPtr readEvidenceOf(const Contract& contract, const std::string& path, Progress& progress) {
    // The evidence may come in another format, and another file's sheet and encoding are its own affair.
    ImportSettings settings = contract.settings;
    if (fileNameOf(path) != contract.cohortName) {
        settings.sheet = settings.encoding = "";
    }
    const std::string remedy = "The contract rests on a query's result. Give that result, or run the query again.";
    CohortPtr cohort;
    try {
        // Opening a sealed filter takes a reading of its own.
        const bool isReadTwice = std::ranges::any_of(
            settings.where, [](const std::string& filter) { return sealedPartOf(filter).has_value(); });
        const auto copy = isReadTwice ? std::make_unique<Rereadable>(path, progress) : nullptr;
        CohortSource source{copy ? copy->path() : path, settings};
        source.settings.where = unsealedFiltersOf(source, progress);
        cohort = std::make_shared<Cohort>(readCohort(source, progress));
        // Version 0.1.0 signed 26/01/15 as having its year last, without asking.
        if (const auto& seen = cohort->findings.dates;
            settings.dateOrder == DateOrder::Unstated && seen.leavesYearInDoubt()) {
            source.settings.dateOrder = seen.monthFirst ? DateOrder::MonthFirst : DateOrder::DayFirst;
            cohort = std::make_shared<Cohort>(readCohort(source, progress));
        }
    } catch (const InputError& error) {
        throw settings.scoreDigits > 0 ? InputError(error.what() + ('\n' + remedy), error.optionHint()) : error;
    }
    if (settings.scoreDigits > 0 && !cohort->queryResult) {
        throw inFile(path, InputError(remedy));
    }
    return cohort;
}

void verifyEvidence(Verification& verification, const std::string& path, Progress& progress) {
    const auto& contract = verification.contract();
    if (!contract) {
        return;
    }
    const CohortPtr cohort = readEvidenceOf(*contract, path, progress);
    const Evidence evidence =
        contract->calibrator ? measureThrough(cohort, *contract->calibrator, progress) : measure(cohort, progress);
    Contract rebuilt = *contract;
    rebuilt.report = price(evidence, editable(contract->terms), contract->notBefore).report;
    // The evidence need not come with the cohort's other columns, so its slices are the signers' word.
    rebuilt.report.slices = contract->report.slices;
    try {
        if (evidence.id != contract->evidenceId) {
            throw InputError("Its scores, outcomes, weights or groups are not those that were signed.");
        }
        contract->requireSameFigures(rebuilt);
    } catch (const InputError& error) {
        verification.reject(Reason::InvalidContract, std::string("The evidence differs. ") + error.what());
    }
}

std::vector<ContractFile> findContracts(const std::vector<std::string>& files, Progress& progress) {
    std::vector<std::string> folders;
    std::ranges::transform(files, std::back_inserter(folders), [](const std::string& file) {
        return QFileInfo(QString::fromStdString(file)).path().toStdString();
    });
    std::vector<std::string> paths = files;
    for (const std::string& folder : std::set(folders.begin(), folders.end())) {
        for (const QFileInfo& file : QDir(QString::fromStdString(folder))
                                         .entryInfoList({"*.json"}, QDir::Files, QDir::Time)
                                         .mid(0, kMostFilesInAFolder)) {
            paths.push_back(file.filePath().toStdString());
        }
    }
    std::vector<ContractFile> found;
    for (const std::string& path : paths) {
        progress.throwIfCancelled();
        try {
            const std::string text = kindOfFile(path) == FileKind::Contract ? readSmallFile(path) : "";
            ContractFile file{path, text, UntrustedContract::parse(text)};
            const auto copy =
                std::ranges::find(found, file.claims.id, [](const ContractFile& other) { return other.claims.id; });
            if (file.claims.keyIds.empty()) {
                continue;
            }
            if (copy == found.end()) {
                found.push_back(std::move(file));
            } else if (file.claims.keyIds.size() > copy->claims.keyIds.size() &&
                       std::ranges::count(files, copy->path) == 0) {
                *copy = std::move(file);
            }
        } catch (const InputError&) {
            // A folder holds other JSON too.
            continue;
        }
    }
    std::ranges::sort(found, std::greater(), [](const ContractFile& file) {
        return std::pair(file.claims.contract.version, file.claims.contract.notBefore);
    });
    return found;
}

void writeServingKit(const std::string& folder, const std::string& contractText, const Trust& trust, Instant now) {
    const Verification verification = verify(contractText, trust, now);
    const auto& contract = verification.contract();
    if (!verification.valid() || !contract) {
        throw Refusal("A service would hold every case. " + verification.message());
    }
    requireAbsent(folder);
    const QTemporaryDir draft(QString::fromStdString(folder + ".part-XXXXXX"));
    const auto add = [&](const char* name, const std::string& text) {
        createFile(draft.filePath(name).toStdString(), text);
    };
    if (draft.isValid()) {
        add("contract.json", contractText);
        add("trust.json", trust.forPolicy(contract->terms.policyName).text());
        add("scope.json", scopeFileText(*contract));
        add("scores.csv", exampleScores(*contract));
        add("README.txt", kitReadme(*contract, verification.contractId()));
        QFile::setPermissions(draft.path(), QFile::permissions(draft.path()) | QFile::ReadGroup | QFile::ExeGroup |
                                                QFile::ReadOther | QFile::ExeOther);
    }
    if (!draft.isValid() || !QDir().rename(draft.path(), QString::fromStdString(folder))) {
        throw inFile(folder, InputError("The folder cannot be made. Choose another place."));
    }
}

} // namespace calibrant
