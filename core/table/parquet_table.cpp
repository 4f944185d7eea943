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
#include <filesystem>
#include <utility>

namespace calibrant {
namespace {

namespace fs = std::filesystem;

std::string readerProgram() {
    std::error_code error;
    const fs::path folder = fs::read_symlink("/proc/self/exe", error).parent_path();
    for (const fs::path& place : {folder, folder.parent_path()}) {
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
        parts_ = hasParts ? partsIn(options.path).names : std::vector{options.path};
        folder_ = hasParts ? options.path + '/' : "";
        for (const std::string& part : parts_) {
            std::error_code ignored;
            packedBytes_ += fs::file_size(folder_ + part, ignored);
        }
        sha256_ = options.hashed ? sha256OfTable(options.path, progress) : "";
    }

    void readHeader() {
        std::vector<std::string> arguments{program_, folder_};
        arguments.insert(arguments.end(), parts_.begin(), parts_.end());
        reader_.emplace(arguments);
        Batch header;
        if (!readFrame(header.text)) {
            failAsUnreadable("");
        }
        requireUtf8(header.text, 0);
        splitAtCellEnds(header);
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
            failAsUnreadable("Its reader, calibrant-parquet, stopped.");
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
                    wanted[slotOfColumn()[column]] = std::to_string(column);
                }
            }
            reader_->send(join(wanted, " "));
        }
        hasEnded_ = hasEnded_ || !readFrame(batch.text);
        batch.firstLine = rowsRead_ + 1;
        while (!hasEnded_ && batch.lines.size() < frameRows_) {
            batch.lines.push_back(++rowsRead_);
        }
        return !hasEnded_;
    }

    void split(Batch& batch) const override {
        splitAtCellEnds(batch);
        if (batch.cells.size() != batch.rows() * batch.width) {
            failAsUnreadable("");
        }
        if (!isUtf8(batch.text)) {
            const auto cell =
                static_cast<std::size_t>(std::ranges::find_if_not(batch.cells, isUtf8) - batch.cells.begin());
            failAsUnreadable("Row " + std::to_string(batch.firstLine + cell / batch.width) +
                             " holds text that is not UTF-8.");
        }
    }

    [[nodiscard]] double fractionRead() const override {
        return static_cast<double>(rowsRead_) / std::max(1.0, totalRows_);
    }

    TableOptions options_;
    Progress& progress_;
    std::string program_;
    std::string folder_;
    std::vector<std::string> parts_;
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
