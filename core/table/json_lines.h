#pragma once

#include "table/line_blocks.h"

#include <map>

namespace calibrant {

/// One JSON object on each line. The columns are the keys seen near the top; a key that a line lacks is a blank cell.
class JsonLinesTable final : public Table {
public:
    JsonLinesTable(std::unique_ptr<FileSource> file, LineBlocks blocks);

    [[noreturn]] static void failAsOtherJson();

    std::string finishSha256() override { return file_->finishSha256(); }

private:
    bool fetch(Batch& batch) override { return blocks_.fetch(batch); }
    void split(Batch& batch) const override;
    [[nodiscard]] double fractionRead() const override { return file_->fractionRead(); }

    std::unique_ptr<FileSource> file_;
    LineBlocks blocks_;
    std::map<std::string, std::size_t, std::less<>> columnOf_;
};

} // namespace calibrant
