#pragma once

#include "table/line_blocks.h"

#include <set>

namespace calibrant {

/// The keys of JSON Lines, in the order in which they first appear.
class JsonKeys {
public:
    /// Starts with those of `sample`.
    explicit JsonKeys(std::string_view sample);

    /// Reads the whole text, on all cores.
    void addAll(std::unique_ptr<Input> file, LineBlocks text, Progress& progress);

    [[nodiscard]] const std::vector<std::string>& inOrder() const { return inOrder_; }

private:
    JsonKeys() = default;

    void add(std::string_view key);
    void addKeysIn(std::string_view lines);
    [[nodiscard]] bool hasEveryKeyIn(std::string_view lines) const;

    std::vector<std::string> inOrder_;
    std::set<std::string, std::less<>> known_;
};

} // namespace calibrant
