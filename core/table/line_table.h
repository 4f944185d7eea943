#pragma once

#include "table/line_blocks.h"

namespace calibrant {

/// A table that is text, read in blocks of whole records. A format adds how to split them.
class LineTable : public Table {
public:
    std::string finishSha256() final { return file_->finishSha256(); }

protected:
    LineTable(std::unique_ptr<Input> file, LineBlocks blocks) : file_(std::move(file)), blocks_(std::move(blocks)) {}

    LineBlocks& blocks() { return blocks_; }
    /// Names the columns that the text has. Those of its folders' names follow them.
    void setTextColumns(std::vector<std::string> names);
    [[nodiscard]] std::span<const std::size_t> slotOfTextColumn() const {
        return slotOfColumn().first(std::min(textColumns_, slotOfColumn().size()));
    }

    /// The batch's text is UTF-8.
    virtual void splitLines(Batch& batch) const = 0;

private:
    void split(Batch& batch) const final;
    void fillPartitionCells(Batch& batch, std::size_t column) const;
    bool fetch(Batch& batch) final { return blocks_.fetch(batch); }
    [[nodiscard]] double fractionRead() const final { return file_->fractionRead(); }

    std::unique_ptr<Input> file_;
    LineBlocks blocks_;
    std::size_t textColumns_ = 0;
};

} // namespace calibrant
