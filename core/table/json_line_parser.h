#pragma once

#include "base/text.h"
#include "table/table.h"

#include <simdjson.h>

namespace calibrant {

/// Walks the objects of a block. A value that is not asked for is skipped, so the NaN that Python writes spoils only
/// a cell that is used.
class JsonLineParser {
public:
    explicit JsonLineParser(Batch& batch)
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
        simdjson::ondemand::document document;
        simdjson::ondemand::object object;
        const std::size_t room = text_.data() + text_.size() - record_.data();
        if (!record_.ends_with('}') || parser_.iterate(record_.data(), record_.size(), room).get(document) ||
            document.get_object().get(object)) {
            return false;
        }
        for (auto field : object) {
            std::string_view key;
            simdjson::ondemand::value value;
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
    bool readValue(simdjson::ondemand::value& value, std::string_view& cell) {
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
    simdjson::ondemand::parser parser_;
};

} // namespace calibrant
