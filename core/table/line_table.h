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
    /// The batch's text is UTF-8.
    virtual void splitLines(Batch& batch) const = 0;

private:
    void split(Batch& batch) const final;
    bool fetch(Batch& batch) final { return blocks_.fetch(batch); }
    [[nodiscard]] double fractionRead() const final { return file_->fractionRead(); }

    std::unique_ptr<Input> file_;
    LineBlocks blocks_;
};

} // namespace calibrant
