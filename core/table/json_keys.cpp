#include "table/json_keys.h"

#include "table/json_line_parser.h"
#include "table/limits.h"
#include "table/line_table.h"

#include <algorithm>

namespace calibrant {
namespace {

/// Hands out its blocks as they are.
class UnsplitLines final : public LineTable {
public:
    UnsplitLines(std::unique_ptr<Input> file, LineBlocks text) : LineTable(std::move(file), std::move(text)) {}

private:
    void splitLines(Batch& /*batch*/) const override {}
};

/// Whether `text` ends with `key` as a whole string, less its closing quotation mark.
bool endsWithKey(std::string_view text, std::string_view key) {
    const std::size_t open = text.size() - key.size() - 1;
    return text.size() >= key.size() + 2 && text[open] == '"' && text[open - 1] != '\\' && text.ends_with(key);
}

} // namespace

JsonKeys::JsonKeys(std::string_view sample) {
    addKeysIn(sample);
}

void JsonKeys::add(std::string_view key) {
    // One more than the limit is enough for the table to be refused.
    if (inOrder_.size() <= kMaxColumns && !known_.contains(key)) {
        known_.insert(inOrder_.emplace_back(key));
    }
}

void JsonKeys::addKeysIn(std::string_view lines) {
    Batch batch;
    batch.text = lines;
    for (JsonLineParser parser(batch); parser.next();) {
        parser.read([&](std::string_view key) -> std::string_view* {
            add(key);
            return nullptr;
        });
    }
}

/// Far quicker than parsing: every key is a string before a colon. False if in any doubt, as for a nested key.
bool JsonKeys::hasEveryKeyIn(std::string_view lines) const {
    std::size_t expected = 0;
    for (std::size_t colon = lines.find(':'); colon != std::string_view::npos; colon = lines.find(':', colon + 1)) {
        std::string_view before = lines.substr(0, colon);
        while (before.ends_with(' ') || before.ends_with('\t')) {
            before.remove_suffix(1);
        }
        if (!before.ends_with('"')) {
            continue;
        }
        before.remove_suffix(1);
        // Keys nearly always come in the same order, and a line may lack some.
        std::size_t tries = std::min<std::size_t>(inOrder_.size(), 64);
        for (bool isFound = false; !isFound; --tries) {
            if (tries == 0) {
                return false;
            }
            isFound = endsWithKey(before, inOrder_[expected]);
            expected = expected + 1 == inOrder_.size() ? 0 : expected + 1;
        }
    }
    return true;
}

void JsonKeys::addAll(std::unique_ptr<Input> file, LineBlocks text, Progress& progress) {
    // A key that is written with escapes cannot be matched without parsing.
    JsonKeys atTop;
    for (const std::string& key : inOrder_) {
        if (key.find_first_of("\\\"") == std::string::npos) {
            atTop.add(key);
        }
    }
    UnsplitLines(std::move(file), std::move(text)).scan(progress, [&](const Batch& batch) {
        return [this, found = JsonKeys(atTop.hasEveryKeyIn(batch.text) ? "" : std::string_view(batch.text))] {
            std::ranges::for_each(found.inOrder_, std::bind_front(&JsonKeys::add, this));
        };
    });
}

} // namespace calibrant
