#pragma once

#include "table/line_blocks.h"

#include <bit>
#include <cstring>
#include <utility>

namespace calibrant {

/// Splits delimited text into records and fields, taking the quotation marks out in place. A quotation mark opens a
/// field only at its start, so that one in the middle, as in 5" disk, is text.
class RecordParser {
public:
    RecordParser(std::string& text, char separator, std::uint64_t firstLine)
        : buffer_(text.data()), text_(text), separator_(separator), line_(firstLine) {}

    [[nodiscard]] bool atEnd() const { return at_ >= text_.size(); }
    [[nodiscard]] std::size_t position() const { return std::min(at_, text_.size()); }
    [[nodiscard]] std::uint64_t line() const { return line_; }

    /// The text ended inside quotation marks that were opened on its last line.
    [[nodiscard]] bool isCutInQuotes() const { return isCutInQuotes_; }

    /// Calls `take(column, text)` for each field of the next record, and returns how many there were.
    template <typename Take>
    std::size_t readRecord(const Take& take) {
        // A copy, since the compiler must assume that `take` changes this parser, and would read it anew for each
        // field.
        const RecordParser fixed = *this;
        std::size_t at = at_;
        for (std::size_t column = 0;; ++column) {
            while (fixed.charAt(at) == ' ') {
                ++at;
            }
            if (fixed.charAt(at) == '"') {
                at_ = at;
                take(column, readQuotedField());
                at = at_;
            } else {
                const std::size_t start = std::exchange(at, fixed.endOfField(at));
                take(column, std::string_view(fixed.buffer_ + start, at - start));
            }
            const char terminator = fixed.charAt(at++);
            if (terminator != fixed.separator_) {
                at_ = at + (terminator == '\r' && fixed.charAt(at) == '\n' ? 1 : 0);
                ++line_;
                return column + 1;
            }
        }
    }

private:
    [[nodiscard]] char charAt(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }

    /// Looks at eight bytes at a time for the separator or a control character.
    [[nodiscard]] std::size_t endOfField(std::size_t at) const {
        constexpr std::uint64_t ones = 0x0101010101010101;
        const auto bytesBelow = [](std::uint64_t word, std::uint64_t limit) {
            return (word - ones * limit) & ~word & (ones * 0x80);
        };
        for (;; ++at) {
            for (std::uint64_t word = 0; std::endian::native == std::endian::little && at + 8 <= text_.size();
                 at += 8) {
                std::memcpy(&word, buffer_ + at, 8);
                const std::uint64_t hits =
                    bytesBelow(word ^ (ones * static_cast<std::uint8_t>(separator_)), 1) | bytesBelow(word, '\r' + 1);
                if (hits != 0) {
                    at += std::countr_zero(hits) / 8;
                    break;
                }
            }
            if (at >= text_.size() || text_[at] == separator_ || text_[at] == '\n' || text_[at] == '\r') {
                return at;
            }
        }
    }

    std::string_view readQuotedField();

    char* buffer_;
    std::string_view text_;
    char separator_;
    std::uint64_t line_;
    std::size_t at_ = 0;
    bool isCutInQuotes_ = false;
};

} // namespace calibrant
