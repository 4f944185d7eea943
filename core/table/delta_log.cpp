#include "table/delta_log.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "table/line_blocks.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <filesystem>

namespace calibrant {
namespace {

/// The paths of the log's commits, from the first.
std::vector<std::string> commitsIn(const std::filesystem::path& log) {
    constexpr std::size_t versionDigits = 20;
    std::map<std::uint64_t, std::string> commits;
    std::uint64_t latest = 0;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(log, error), end; !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename();
        std::uint64_t version = 0;
        if (std::from_chars(name.data(), name.data() + name.size(), version).ptr - name.data() == versionDigits) {
            latest = std::max(latest, version);
            if (name.substr(versionDigits) == ".json") {
                commits[version] = entry->path();
            }
        }
    }
    require(!error, "Its log cannot be read: " + error.message() + '.');
    require(!commits.empty() && commits.size() - 1 == latest,
            "Its log no longer has every commit, and checkpoints are not read.");
    std::vector<std::string> paths;
    std::ranges::transform(commits, std::back_inserter(paths), [](const auto& commit) { return commit.second; });
    return paths;
}

/// A table's state, as "Action Reconciliation" in the Delta Transaction Log Protocol has it.
class DeltaSnapshot {
public:
    void replay(const std::string& commit) {
        FileSource file(commit, false);
        LineBlocks blocks(textOf(file, ""), TableOptions().blockBytes);
        // A commit's actions are in no order, and it may remove a path and add it again.
        std::map<std::string, Added> added;
        for (Batch block; blocks.fetch(block);) {
            for (const std::string_view line : split(block.text, '\n')) {
                if (!trimmed(line).empty()) {
                    const Json action = parseJson(line);
                    apply({action, ""}, added);
                }
            }
        }
        for (auto& [path, part] : added) {
            parts_[path] = std::move(part);
        }
    }

    [[nodiscard]] std::map<std::string, PartitionCells> partsWithin(const std::filesystem::path& folder) const {
        require(unknownFeature_.empty(), "It needs a reader that knows " + unknownFeature_ + '.');
        require(!mapsColumns_, "It uses column mapping, so its parts do not have the columns' names.");
        std::map<std::string, PartitionCells> parts;
        for (const auto& [path, part] : parts_) {
            require(!part.hasDeletedRows, "It uses deletion vectors, so its parts hold rows that were deleted.");
            const std::filesystem::path name = std::filesystem::path(path).lexically_normal();
            std::error_code ignored;
            require(name.is_relative() && !name.string().starts_with("../") && is_regular_file(folder / name, ignored),
                    "Its log lists the part " + inQuotes(path) + ", which is not in the folder.");
            parts[name] = part.partition;
        }
        return parts;
    }

private:
    struct Added {
        PartitionCells partition;
        bool hasDeletedRows = false;
    };

    void apply(const JsonField& action, std::map<std::string, Added>& added) {
        if (const auto add = action.find("add")) {
            Added& part = added[withoutPercentEscapes(add->at("path").text())];
            part.hasDeletedRows = add->find("deletionVector").has_value();
            for (const auto& [key, value] : add->at("partitionValues").members()) {
                part.partition[key] = value.value().is_null() ? "" : value.text();
            }
        } else if (const auto remove = action.find("remove")) {
            parts_.erase(withoutPercentEscapes(remove->at("path").text()));
        } else if (const auto metadata = action.find("metaData")) {
            const auto settings = metadata->find("configuration");
            mapsColumns_ = settings && asciiLower(settings->textAt("delta.columnMapping.mode", "none")) != "none";
        } else if (const auto protocol = action.find("protocol")) {
            readProtocol(*protocol);
        }
    }

    void readProtocol(const JsonField& protocol) {
        // The first two are refused where they are used. The others change no row that is read.
        constexpr std::array<std::string_view, 6> known{"columnMapping", "deletionVectors",     "timestampNtz",
                                                        "v2Checkpoint",  "vacuumProtocolCheck", "variantType"};
        const std::int64_t version = protocol.at("minReaderVersion").whole();
        unknownFeature_ = version > 3 ? "version " + std::to_string(version) + " of the protocol" : "";
        if (const auto features = protocol.find("readerFeatures")) {
            for (const std::string& feature : features->texts()) {
                unknownFeature_ = std::ranges::count(known, feature) == 0 ? inQuotes(feature) : unknownFeature_;
            }
        }
    }

    std::map<std::string, Added> parts_;
    bool mapsColumns_ = false;
    std::string unknownFeature_;
};

} // namespace

std::map<std::string, PartitionCells> deltaPartsIn(const std::string& folder) {
    try {
        DeltaSnapshot snapshot;
        for (const std::string& commit : commitsIn(std::filesystem::path(folder) / kDeltaLog)) {
            snapshot.replay(commit);
        }
        return snapshot.partsWithin(folder);
    } catch (const InputError& error) {
        failAsManagedTable(std::string("This Delta Lake table cannot be read as it is. ") + error.what(), "delta");
    }
}

void failAsManagedTable(const std::string& cause, const std::string& format) {
    throw InputError(cause + " Export its rows and open those. In Spark: spark.read.format(\"" + format +
                     "\").load(TABLE).write.parquet(\"rows\").");
}

} // namespace calibrant
