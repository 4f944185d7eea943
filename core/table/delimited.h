#pragma once

#include "table/line_blocks.h"

namespace calibrant {

/// Text with commas, semicolons, tabs or bars between its fields.
class DelimitedTable final : public Table {
public:
    DelimitedTable(std::unique_ptr<FileSource> file, LineBlocks blocks, const TableOptions& options);

    std::string finishSha256() override { return file_->finishSha256(); }

private:
    bool fetch(Batch& batch) override { return blocks_.fetch(batch); }
    void split(Batch& batch) const override;
    [[nodiscard]] double fractionRead() const override { return file_->fractionRead(); }

    std::unique_ptr<FileSource> file_;
    LineBlocks blocks_;
    char separator_ = ',';
};

} // namespace calibrant
