#pragma once

#include "table/byte_source.h"
#include "table/parts.h"

#include <atomic>

namespace calibrant {

/// Text parts as one text in UTF-8, with one header.
class JoinedParts final : public Input {
public:
    JoinedParts(std::string folder, Parts parts, std::string encoding, bool hashed);

    bool appendTo(std::string& out, std::size_t size) override;
    [[nodiscard]] std::string_view head() const override { return {}; }
    [[nodiscard]] double fractionRead() const override;
    std::string finishSha256() override { return hashed_ ? toHex(listing_.finish()) : ""; }

    [[nodiscard]] std::span<const PartitionCells> partitions() const override { return parts_.partitions; }
    [[nodiscard]] std::size_t partAt(std::uint64_t line) const override;

private:
    /// Gives the start of the next part, less its header unless it is the first to have one.
    std::string openPart();
    void countLines(std::string_view added);

    std::string folder_;
    Parts parts_;
    std::string encoding_;
    bool hashed_;
    std::size_t done_ = 0;
    std::optional<FileSource> file_;
    std::unique_ptr<ByteSource> text_;
    std::string header_;
    char last_ = '\n';
    std::uint64_t line_ = 1;
    /// The line at which each part starts, or the largest number until it is reached.
    std::vector<std::atomic<std::uint64_t>> firstLines_;
    Sha256 listing_;
};

} // namespace calibrant
