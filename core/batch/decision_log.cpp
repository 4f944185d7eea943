#include "batch/decision_log.h"

#include "cohort/cohort.h"
#include "table/limits.h"
#include "table/record_parser.h"

#include <QFile>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace calibrant {
namespace {

constexpr std::string_view kOtherExtensions =
    ".parquet .pq .arrow .feather .orc .avro .xlsx .xlsm .xls .ods .tsv .tab .psv .xml .html .pdf .yaml .yml .db "
    ".sqlite .duckdb .pkl .gz .gzip .tgz .bz2 .xz .zst .lz4 .zip .7z .tar";
constexpr std::string_view kJsonRecordStart = R"({"id":)";

[[noreturn]] void failToAppend(const std::string& path, const std::string& why) {
    throw inFile(path, InputError(why + " Nothing was added. Start a new log under another name."));
}

void openLog(QFile& log, const std::string& path) {
    if (!log.open(QIODevice::ReadOnly)) {
        failToAppend(path, "The log cannot be read.");
    }
}

/// What follows the last line end.
std::string unterminatedEndOf(const std::string& path) {
    QFile log(QString::fromStdString(path));
    openLog(log, path);
    for (qint64 size = 4096; size <= 4 * qint64{kMaxLineBytes}; size *= 4) {
        log.seek(std::max<qint64>(0, log.size() - size));
        const QByteArray end = log.readAll();
        if (end.contains('\n') || size >= log.size()) {
            return end.mid(end.lastIndexOf('\n') + 1).toStdString();
        }
    }
    failToAppend(path, "Its last line is too long to be a record.");
}

/// The fields up to the last that is not blank, and none if a quotation mark is left open.
std::size_t filledFieldsIn(std::string line) {
    std::size_t filled = 0;
    RecordParser parser(line, ',', 1);
    parser.readRecord(
        [&](std::size_t column, std::string_view field) { filled = field.empty() ? filled : column + 1; });
    return parser.isCutInQuotes() ? 0 : filled;
}

} // namespace

RecordFormat recordFormatFor(const std::string& path, std::optional<RecordFormat> asked) {
    const std::string extension = asciiLower(std::filesystem::path(path).extension().string());
    if (std::ranges::count(split(kOtherExtensions, ' '), extension) > 0) {
        throw inFile(path, InputError("Decisions are written as CSV or JSON Lines, and this name promises " +
                                      inQuotes(extension) + ". End it in .csv or .jsonl."));
    }
    if (extension != ".csv" && extension != ".jsonl" && extension != ".ndjson" && extension != ".json") {
        return asked.value_or(RecordFormat::JsonLines);
    }
    const RecordFormat named = extension == ".csv" ? RecordFormat::Csv : RecordFormat::JsonLines;
    if (asked && asked != named) {
        throw inFile(path, InputError("The name promises another format than " + kRecordFormatNames(*asked) + '.',
                                      "End the name in ." + kRecordFormatNames(*asked) + ", or leave out --format."));
    }
    return named;
}

DecisionLog::DecisionLog(Output output, std::string header) : output_(std::move(output)), header_(std::move(header)) {
    requireWritable(output_);
}

void DecisionLog::write(std::string_view records) {
    if (!file_) {
        open();
    }
    file_.value().write(records);
}

void DecisionLog::commit() {
    write({});
    file_.value().commit();
}

void DecisionLog::open() {
    std::error_code ignored;
    const bool isAddedTo = output_.ifExists == IfExists::Append && !isOutputStream(output_.path) &&
                           std::filesystem::is_regular_file(output_.path, ignored);
    if (isAddedTo) {
        mendLastLine();
    }
    FileWriter& file = file_.emplace(output_);
    if (!isAddedTo || std::filesystem::is_empty(output_.path, ignored)) {
        file.write(header_);
    }
}

void DecisionLog::requireSameLayout() const {
    QFile log(QString::fromStdString(output_.path));
    openLog(log, output_.path);
    const QByteArray line = log.readLine(kMaxLineBytes);
    const std::string first = line.trimmed().toStdString();
    const bool isRecord = first.starts_with('{') && line.contains(R"("score_id")");
    const bool isCut = !line.endsWith('\n');
    if (header_.empty()
            ? isRecord || (isCut && kJsonRecordStart.starts_with(first.substr(0, kJsonRecordStart.size())) &&
                           !Json::accept(first))
            : first == trimmed(header_) || (isCut && header_.starts_with(first))) {
        return;
    }
    if (!line.contains("score_id")) {
        failToAppend(output_.path, "This is not a log of decisions.");
    }
    failToAppend(output_.path, isRecord          ? "The log is JSON Lines, and these records are CSV."
                               : header_.empty() ? "The log is CSV, and these records are JSON Lines."
                                                 : "The log has other columns than these records, as it does if "
                                                   "the contract has other actions.");
}

/// A line that a killed run left half written is no record, and would spoil the log once others followed it.
void DecisionLog::mendLastLine() {
    // It holds the lock, so the line is not one that another run is still writing.
    FileWriter file(output_);
    requireSameLayout();
    const std::string last = unterminatedEndOf(output_.path);
    if (!last.empty()) {
        const bool isOnlyLine = last.size() == std::filesystem::file_size(output_.path);
        const bool isWhole =
            header_.empty() ? Json::accept(last) : !isOnlyLine && filledFieldsIn(last) == filledFieldsIn(header_);
        if (isWhole) {
            file.write("\n");
        } else {
            std::filesystem::resize_file(output_.path, std::filesystem::file_size(output_.path) - last.size());
            dropped_ = last;
        }
    }
    file.commit();
}

} // namespace calibrant
