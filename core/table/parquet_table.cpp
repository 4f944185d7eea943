#include "table/parquet_table.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "table/child_process.h"
#include "table/limits.h"
#include "table/line_blocks.h"
#include "table/parts.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <numeric>
#include <utility>

namespace calibrant {
namespace {

namespace fs = std::filesystem;

std::string readerProgram() {
    std::error_code error;
    const fs::path folder = fs::read_symlink("/proc/self/exe", error).parent_path();
    // In a build tree, from its tests, and installed.
    for (const fs::path& place : {folder, folder.parent_path(), folder.parent_path() / "lib/calibrant"}) {
        if (fs::exists(place / "calibrant-parquet", error)) {
            return place / "calibrant-parquet";
        }
    }
    throw InputError(
        "This is Parquet, and this build of Calibrant was made without Apache Arrow, which reads it. To add it, put "
        "micromamba or conda on the PATH and run packaging/run again. Or save the table as CSV.");
}

class ParquetTable final : public Table {
public:
    ParquetTable(const TableOptions& options, Progress& progress)
        : options_(options), progress_(progress), program_(readerProgram()) {
        const bool hasParts = isFolder(options.path);
        parts_ = hasParts ? partsIn(options.path) : Parts{{options.path}, {PartitionCells()}};
        folder_ = hasParts ? options.path + '/' : "";
        for (const std::string& part : parts_.names) {
            std::error_code ignored;
            packedBytes_ += fs::file_size(folder_ + part, ignored);
        }
        sha256_ = options.hashed ? sha256OfTable(options.path, progress) : "";
    }

    void readHeader() {
        std::vector<std::string> fields;
        for (std::size_t part = 0; part < parts_.names.size(); ++part) {
            fields.insert(fields.end(), {parts_.names[part], std::to_string(parts_.partitions[part].size())});
            for (const auto& [key, value] : parts_.partitions[part]) {
                fields.insert(fields.end(), {key, value});
            }
        }
        reader_.emplace(std::vector{program_, folder_, std::to_string(parts_.names.size())});
        reader_->send(join(fields, {"\0", 1}) + '\0');
        Batch header;
        if (!readFrame(header.text)) {
            failAsUnreadable("");
        }
        header.width = 1;
        header.lines.resize(frameRows_);
        split(header);
        totalRows_ = std::stod(std::string(header.cells.at(0)));
        if (totalRows_ > kMaxLines) {
            failWithTooManyRows();
        }
        setColumns({header.cells.begin() + 1, header.cells.end()});
    }

    std::string finishSha256() override {
        if (options_.hashed && sha256OfTable(options_.path, progress_) != sha256_) {
            throw InputError("It changed while it was read. Open it again once it is written.");
        }
        return sha256_;
    }

private:
    [[noreturn]] static void failAsUnreadable(const std::string& why) {
        throw InputError("The Parquet file is cut off, damaged or of a kind that cannot be read. " + printable(why));
    }

    /// False at the frame that marks the end. A reader that stops without it has failed.
    bool readFrame(std::string& text) {
        std::array<std::uint32_t, 2> head{};
        if (!reader_->read({reinterpret_cast<char*>(head.data()), sizeof head})) {
            throw InputError("The Parquet reader stopped. The file may be damaged, memory may be short, or the "
                             "processor may lack SSE4.2, which Apache Arrow needs. Save the table again, or as CSV.");
        }
        unpackedBytes_ += head[1];
        checkUnpackedSize(unpackedBytes_, packedBytes_);
        text.resize(head[1]);
        if (!reader_->read(text) || head[0] == UINT32_MAX) {
            failAsUnreadable(text);
        }
        frameRows_ = head[0];
        return frameRows_ > 0;
    }

    bool fetch(Batch& batch) override {
        if (!std::exchange(hasStarted_, true)) {
            std::vector<std::string> wanted(batch.width);
            for (std::size_t column = 0; column < slotOfColumn().size(); ++column) {
                if (slotOfColumn()[column] != kUnselected) {
                    wanted[slotOfColumn()[column]] =
                        (slotOfColumn()[column] == probabilitySlot() ? "p " : "t ") + std::to_string(column);
                }
            }
            reader_->send(join(wanted, " "));
            reader_->endInput();
        }
        hasEnded_ = hasEnded_ || !readFrame(batch.text);
        batch.firstLine = rowsRead_ + 1;
        batch.lines.resize(hasEnded_ ? 0 : frameRows_);
        std::iota(batch.lines.begin(), batch.lines.end(), batch.firstLine);
        rowsRead_ += batch.rows();
        return !hasEnded_;
    }

    static std::string_view take(std::string_view& frame, std::size_t bytes) {
        if (bytes > frame.size()) {
            failAsUnreadable("");
        }
        return std::exchange(frame, frame.substr(bytes)).substr(0, bytes);
    }

    static void takeTexts(std::string_view& frame, Batch& batch, std::size_t slot, bool areNumbers) {
        std::vector<std::uint32_t> lengths(batch.rows());
        std::memcpy(lengths.data(), take(frame, 4 * lengths.size()).data(), 4 * lengths.size());
        std::string_view text = take(frame, std::reduce(lengths.begin(), lengths.end(), std::size_t{0}));
        text = areNumbers ? batch.keepTyped(text) : text;
        const bool isText = isUtf8(text);
        for (std::size_t row = 0; row < lengths.size(); ++row) {
            const std::string_view cell(text.data(), lengths[row]);
            text.remove_prefix(cell.size());
            // Valid as a whole, the text could still have a character that is cut between two cells.
            if ((!isText || (!cell.empty() && static_cast<signed char>(cell.back()) < 0)) && !isUtf8(cell)) {
                failAsUnreadable("Row " + std::to_string(batch.firstLine + row) + " holds text that is not UTF-8.");
            }
            batch.cells[row * batch.width + slot] = trimmed(cell);
        }
    }

    void split(Batch& batch) const override {
        batch.cells.resize(batch.rows() * batch.width);
        std::string_view frame = batch.text;
        for (std::size_t slot = 0; slot < batch.width; ++slot) {
            if (const std::string_view kind = take(frame, 1); kind == "p") {
                batch.probabilities.resize(batch.rows());
                std::memcpy(batch.probabilities.data(), take(frame, 8 * batch.rows()).data(), 8 * batch.rows());
            } else {
                takeTexts(frame, batch, slot, kind == "n");
            }
        }
    }

    [[nodiscard]] double fractionRead() const override {
        return static_cast<double>(rowsRead_) / std::max(1.0, totalRows_);
    }

    TableOptions options_;
    Progress& progress_;
    std::string program_;
    std::string folder_;
    Parts parts_;
    std::string sha256_;
    std::optional<ChildProcess> reader_;
    std::uint64_t packedBytes_ = 0;
    std::uint64_t unpackedBytes_ = 0;
    double totalRows_ = 0;
    std::uint64_t rowsRead_ = 0;
    std::uint32_t frameRows_ = 0;
    bool hasStarted_ = false;
    bool hasEnded_ = false;
};

} // namespace

std::unique_ptr<Table> openParquet(const TableOptions& options, Progress& progress) {
    auto table = std::make_unique<ParquetTable>(options, progress);
    table->readHeader();
    return table;
}

} // namespace calibrant
