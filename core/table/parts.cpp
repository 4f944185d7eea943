#include "table/parts.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "table/limits.h"

#include <algorithm>
#include <filesystem>

namespace calibrant {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kPartBlockBytes = std::size_t{256} << 10U;

std::string listingLine(const std::string& sha256, const std::string& name) {
    return sha256 + "  " + name + '\n';
}

std::string sha256OfFile(const std::string& path, Progress& progress) {
    FileSource file(path, true);
    for (std::string block; file.appendTo(block, kPartBlockBytes); block.clear()) {
        progress.report("Checking the file", file.fractionRead());
    }
    return file.finishSha256();
}

class JoinedParts final : public Input {
public:
    JoinedParts(std::string folder, std::vector<std::string> names, std::string encoding, bool hashed)
        : folder_(std::move(folder)), names_(std::move(names)), encoding_(std::move(encoding)), hashed_(hashed) {}

    bool appendTo(std::string& out, std::size_t size) override {
        const std::size_t start = out.size();
        while (out.size() == start && done_ < names_.size()) {
            if (!text_) {
                out += openPart();
            } else if (!text_->appendTo(out, size)) {
                out += last_ == '\n' ? "" : "\n";
                listing_.add(listingLine(file_->finishSha256(), names_[done_++]));
                text_.reset();
            }
            last_ = out.size() > start ? out.back() : last_;
        }
        return out.size() > start;
    }

    [[nodiscard]] std::string_view head() const override { return {}; }

    [[nodiscard]] double fractionRead() const override {
        return (static_cast<double>(done_) + (text_ ? file_->fractionRead() : 0)) / static_cast<double>(names_.size());
    }

    std::string finishSha256() override { return hashed_ ? toHex(listing_.finish()) : ""; }

private:
    /// Gives the start of the next part, less its header unless it is the first to have one.
    std::string openPart() {
        text_ = textOf(file_.emplace(fs::path(folder_) / names_[done_], hashed_), encoding_);
        std::string start;
        while (start.find_first_of("\r\n") == std::string::npos && start.size() < kMaxLineBytes &&
               text_->appendTo(start, kPartBlockBytes)) {
        }
        const std::string line = start.substr(0, start.find_first_of("\r\n"));
        if (trimmed(start).empty() || line.starts_with('{')) {
            return start;
        }
        if (header_.empty()) {
            header_ = line;
            return start;
        }
        require(line == header_, "The part " + inQuotes(names_[done_]) + " does not start with the header " +
                                     inQuotes(header_) + ". In Spark, write the parts with the option header=true.");
        return start.substr(std::min(start.size(), line.size() + (start.substr(line.size(), 2) == "\r\n" ? 2 : 1)));
    }

    std::string folder_;
    std::vector<std::string> names_;
    std::string encoding_;
    bool hashed_;
    std::size_t done_ = 0;
    std::optional<FileSource> file_;
    std::unique_ptr<ByteSource> text_;
    std::string header_;
    char last_ = '\n';
    Sha256 listing_;
};

} // namespace

bool isFolder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

Parts partsIn(const std::string& folder) {
    Parts parts;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename();
        // Spark's markers and checksums.
        if (name.starts_with('.') || (name.starts_with('_') && name.find('=') == std::string::npos)) {
            entry.disable_recursion_pending();
        } else if (!entry->is_directory(error) || entry->is_symlink(error)) {
            const bool isFile = entry->is_regular_file(error);
            const bool isParquet = isFile && FileSource(entry->path(), false).head().starts_with("PAR1");
            parts.areParquet = parts.names.empty() ? isParquet : parts.areParquet;
            parts.names.push_back(entry->path().lexically_relative(folder));
            // Text must be named as a part, or a folder with train.csv and test.csv would be one cohort.
            require(isParquet == parts.areParquet && (isParquet || (isFile && name.starts_with("part-"))),
                    "A folder is read as the parts of one table: all Parquet, or all text and named part-…. " +
                        inQuotes(parts.names.back()) + " does not fit. Open a file instead, or move that one out.");
        }
        require(parts.names.size() <= kMaxParts,
                "The folder has more than " + format::counted(kMaxParts, "part") + ". Write fewer.");
    }
    require(!error, "The folder cannot be read: " + error.message() + ".");
    require(!parts.names.empty(), "The folder holds no parts of a table.");
    std::ranges::sort(parts.names);
    return parts;
}

std::unique_ptr<Input> joinedParts(const std::string& folder, std::vector<std::string> names,
                                   const std::string& encoding, bool hashed) {
    return std::make_unique<JoinedParts>(folder, std::move(names), encoding, hashed);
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
