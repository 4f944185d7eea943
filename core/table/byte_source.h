#pragma once

#include "base/digest.h"
#include "table/partition_cells.h"

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace calibrant {

class ByteSource {
public:
    virtual ~ByteSource() = default;

    /// Appends about `size` bytes to `out`. False once there are no more.
    virtual bool appendTo(std::string& out, std::size_t size) = 0;
};

/// The bytes of a table as they are stored.
class Input : public ByteSource {
public:
    /// The first bytes, which are still to be read.
    [[nodiscard]] virtual std::string_view head() const = 0;
    [[nodiscard]] virtual double fractionRead() const = 0;
    /// In hex, over the very bytes that were handed out and any that remain. Empty if it is not hashed.
    virtual std::string finishSha256() = 0;

    /// One for each part, where the table has parts.
    [[nodiscard]] virtual std::span<const PartitionCells> partitions() const { return {}; }
    /// The part that has a line which was handed out. Any thread may ask.
    [[nodiscard]] virtual std::size_t partAt(std::uint64_t /*line*/) const { return 0; }
};

/// A file, or standard input for `-`. It is read in blocks and never mapped, since a mapped file can change or shrink.
class FileSource final : public Input {
public:
    FileSource(const std::string& path, bool hashed);

    bool appendTo(std::string& out, std::size_t size) override;

    [[nodiscard]] std::string_view head() const override { return head_; }
    [[nodiscard]] double fractionRead() const override;
    std::string finishSha256() override;

    /// 0 for a pipe.
    [[nodiscard]] std::uint64_t size() const { return size_; }

private:
    void readInto(std::string& out, std::size_t size);

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::optional<Sha256> hash_;
    std::string head_;
    bool headTaken_ = false;
    std::uint64_t size_ = 0;
    std::uint64_t position_ = 0;
};

/// The text of `file`, unpacked if it is gzip, as UTF-8. Without `encoding`, a byte-order mark decides.
std::unique_ptr<ByteSource> textOf(Input& file, const std::string& encoding);

/// Throws once `unpacked` is past the limit for what `packed` bytes may hold.
void checkUnpackedSize(std::uint64_t unpacked, std::uint64_t packed);

} // namespace calibrant
