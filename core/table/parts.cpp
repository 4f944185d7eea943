#include "table/parts.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "table/byte_source.h"
#include "table/delta_log.h"
#include "table/limits.h"

#include <algorithm>
#include <filesystem>

namespace calibrant {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kPartBlockBytes = std::size_t{256} << 10U;

std::string sha256OfFile(const std::string& path, Progress& progress) {
    FileSource file(path, true);
    for (std::string block; file.appendTo(block, kPartBlockBytes); block.clear()) {
        progress.report("Checking the file", file.fractionRead());
    }
    return file.finishSha256();
}

bool holdsIcebergMetadata(const fs::path& folder) {
    std::error_code error;
    for (fs::directory_iterator entry(folder / "metadata", error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry->path().filename().string().find(".metadata.json") != std::string::npos) {
            return true;
        }
    }
    return false;
}

/// Such a table keeps files that are no longer part of it, and only its log says which.
void refuseManagedTable(const fs::path& folder) {
    const std::string stale = " table, whose files may hold rows that were deleted or replaced.";
    std::error_code ignored;
    if (fs::exists(folder / ".hoodie", ignored) || fs::exists(folder / ".hoodie_partition_metadata", ignored) ||
        fs::exists(folder / ".hoodie_partition_metadata.parquet", ignored)) {
        failAsManagedTable("This folder has parts of an Apache Hudi" + stale, "hudi");
    }
    if (holdsIcebergMetadata(folder)) {
        failAsManagedTable("This folder has parts of an Apache Iceberg" + stale, "iceberg");
    }
    if (isFolder(folder / kDeltaLog)) {
        throw InputError("This folder has parts of a Delta Lake" + stale + " Open the table's own folder, " +
                         printable(folder.string()) + ", and filter its rows if need be.");
    }
}

/// The folder may be a table's, or one of its partitions, or the `data` of an Iceberg table.
void refuseManagedTableAround(const std::string& folder) {
    std::error_code error;
    for (fs::path place = fs::canonical(folder, error); !error; place = place.parent_path()) {
        refuseManagedTable(place);
        if (place.filename() != "data" && place.filename().string().find('=') == std::string::npos) {
            return;
        }
    }
}

void requireFewParts(std::size_t count) {
    require(count <= kMaxParts, "The folder has more than " + format::counted(kMaxParts, "part") + ". Write fewer.");
}

/// An editor's backup or a file manager's copy of a part would count its rows twice.
void refuseCopies(const std::map<std::string, PartitionCells>& files) {
    for (const auto& file : files) {
        const std::string& name = file.first;
        const std::string ending = fs::path(name).extension();
        bool isCopy = name.ends_with('~') || std::ranges::count(split(".bak .old .orig .tmp", ' '), ending) > 0;
        for (std::size_t at = name.rfind('/') + 1; at < name.size(); ++at) {
            isCopy = isCopy || (name[at] == '.' && files.contains(name.substr(0, at))) ||
                     ((name[at] == ' ' || name[at] == '(') && files.contains(name.substr(0, at) + ending));
        }
        require(!isCopy, inQuotes(name) + " looks like a copy of a part, or an unfinished one, and its rows could "
                                          "count twice. Move it out of the folder, or rename it if it is a part.");
    }
}

std::map<std::string, PartitionCells> filesIn(const std::string& folder) {
    refuseManagedTableAround(folder);
    std::map<std::string, PartitionCells> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename();
        // Spark's markers and checksums.
        if (name.starts_with('.') || (name.starts_with('_') && name.find('=') == std::string::npos)) {
            entry.disable_recursion_pending();
        } else if (entry->is_directory(error) && !entry->is_symlink(error)) {
            refuseManagedTable(entry->path());
        } else {
            const std::string part = entry->path().lexically_relative(folder);
            files[part] = partitionOf(part);
            requireFewParts(files.size());
        }
    }
    require(!error, "The folder cannot be read: " + error.message() + ".");
    refuseCopies(files);
    return files;
}

} // namespace

bool isFolder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

Parts partsIn(const std::string& folder) {
    Parts parts;
    for (const auto& [name, partition] :
         isFolder(fs::path(folder) / kDeltaLog) ? deltaPartsIn(folder) : filesIn(folder)) {
        const fs::path path = fs::path(folder) / name;
        std::error_code ignored;
        const bool isFile = fs::is_regular_file(path, ignored);
        const bool isParquet = isFile && FileSource(path, false).head().starts_with("PAR1");
        parts.areParquet = parts.names.empty() ? isParquet : parts.areParquet;
        // Text must be named or placed as a part, or a folder with train.csv and test.csv would be one cohort.
        const bool isTextPart = isFile && (path.filename().string().starts_with("part-") || !partition.empty());
        require(isParquet == parts.areParquet && (isParquet || isTextPart),
                "A folder is read as the parts of one table: all Parquet, or all text that is named part-… or is in "
                "folders named key=value. " +
                    inQuotes(name) + " does not fit. Open a file instead, or move that one out.");
        parts.names.push_back(name);
        parts.partitions.push_back(partition);
        requireFewParts(parts.names.size());
    }
    require(!parts.names.empty(), "The folder holds no parts of a table.");
    return parts;
}

std::string listingLine(const std::string& sha256, const std::string& name) {
    return sha256 + "  " + name + '\n';
}

std::string sha256OfTable(const std::string& path, Progress& progress) {
    if (!isFolder(path)) {
        return sha256OfFile(path, progress);
    }
    Sha256 listing;
    for (const std::string& name : partsIn(path).names) {
        listing.add(listingLine(sha256OfFile(fs::path(path) / name, progress), name));
    }
    return toHex(listing.finish());
}

} // namespace calibrant
