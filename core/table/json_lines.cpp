#include "table/json_lines.h"

#include "base/error.h"
#include "base/text.h"
#include "table/header.h"
#include "table/limits.h"

#include <simdjson.h>

#include <algorithm>

namespace calibrant {
namespace {

namespace json = simdjson::ondemand;

/// Walks the objects of a block. A value that is not asked for is skipped, so the NaN that Python writes spoils only
/// a cell that is used.
class LineParser {
public:
    explicit LineParser(Batch& batch)
        : batch_(batch), text_(batch.text), size_(text_.size()), line_(batch.firstLine - 1) {
        text_.append(simdjson::SIMDJSON_PADDING, ' ');
    }

    /// Moves to the next line that is not blank.
    bool next() {
        for (record_ = {}; record_.empty() && at_ < size_; ++line_) {
            const std::string_view rest = std::string_view(text_).substr(at_, size_ - at_);
            newline_ = newline_ > at_ ? newline_ : at_ + std::min(rest.find('\n'), rest.size());
            const std::size_t length = std::min(rest.substr(0, newline_ - at_).find('\r'), newline_ - at_);
            record_ = trimmed(rest.substr(0, length));
            at_ += length + (rest.substr(length).starts_with("\r\n") ? 2 : 1);
        }
        return !record_.empty();
    }

    [[nodiscard]] std::uint64_t line() const { return line_; }
    [[nodiscard]] bool isUnterminated() const { return at_ > size_; }
    [[nodiscard]] std::string_view record() const { return record_; }

    /// `cellFor(key)` gives where the key's value goes, or null. False unless the line is one whole object.
    template <typename CellFor>
    bool read(const CellFor& cellFor) {
        json::document document;
        json::object object;
        const std::size_t room = text_.data() + text_.size() - record_.data();
        if (!record_.ends_with('}') || parser_.iterate(record_.data(), record_.size(), room).get(document) ||
            document.get_object().get(object)) {
            return false;
        }
        for (auto field : object) {
            std::string_view key;
            json::value value;
            if (field.unescaped_key().get(key) || field.value().get(value)) {
                return false;
            }
            if (std::string_view* cell = cellFor(key);
                cell != nullptr && (cell->data() != nullptr || !readValue(value, *cell))) {
                return false;
            }
        }
        return document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    }

private:
    bool readValue(json::value& value, std::string_view& cell) {
        const std::string_view token = trimmed(value.raw_json_token());
        if (!token.starts_with('"')) {
            const bool isNested = token.starts_with('{') || token.starts_with('[');
            cell = isNested ? "(nested JSON)" : (token == "null" ? "" : batch_.keepTyped(token));
            return !token.empty() && token.find_first_of(",:}]") != 0;
        }
        std::string_view unescaped;
        if (value.get_string().get(unescaped) || unescaped.find('\0') != std::string_view::npos) {
            return false;
        }
        // The parser's copy is gone with the next line, and the text is never longer than its escaped form.
        char* place = text_.data() + (token.data() - text_.data()) + 1;
        cell = trimmed({place, unescaped.copy(place, unescaped.size())});
        return true;
    }

    Batch& batch_;
    std::string& text_;
    std::size_t size_;
    std::uint64_t line_;
    std::size_t at_ = 0;
    std::size_t newline_ = 0;
    std::string_view record_;
    json::parser parser_;
};

} // namespace

JsonLinesTable::JsonLinesTable(std::unique_ptr<Input> file, LineBlocks text)
    : LineTable(std::move(file), std::move(text)) {
    Batch sample;
    sample.text = blocks().sample();
    std::vector<std::string> names;
    for (LineParser parser(sample); parser.next();) {
        parser.read([&](std::string_view key) -> std::string_view* {
            if (names.size() <= kMaxColumns && columnOf_.emplace(key, names.size()).second) {
                names.emplace_back(trimmed(key));
            }
            return nullptr;
        });
    }
    if (names.empty()) {
        failAsOtherJson();
    }
    setColumns(std::move(names));
}

void JsonLinesTable::splitLines(Batch& batch) const {
    const std::span<const std::size_t> slotOf = slotOfColumn();
    for (LineParser parser(batch); parser.next();) {
        const std::size_t start = batch.cells.size();
        batch.cells.resize(start + batch.width);
        // Keys nearly always come in the order of the columns.
        std::size_t expected = 0;
        const bool isWhole = parser.read([&](std::string_view key) -> std::string_view* {
            if (expected >= columns().size() || columns()[expected] != key) {
                const auto found = columnOf_.find(key);
                expected = found == columnOf_.end() ? columns().size() : found->second;
            }
            const std::size_t slot = expected < slotOf.size() ? slotOf[expected] : kUnselected;
            ++expected;
            return slot == kUnselected ? nullptr : &batch.cells[start + slot];
        });
        if (isWhole) {
            batch.lines.push_back(parser.line());
        } else {
            batch.cells.resize(start);
            batch.faults.push_back({parser.line(),
                                    inQuotes(parser.record()) + " is not one whole JSON object with each key once",
                                    parser.isUnterminated()});
        }
    }
}

void JsonLinesTable::failAsOtherJson() {
    throw InputError("This is JSON, but not JSON Lines, which has one whole object on each line. In pandas, use "
                     "to_json(orient=\"records\", lines=True).");
}

} // namespace calibrant
