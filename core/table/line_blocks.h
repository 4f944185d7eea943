#pragma once

#include "table/byte_source.h"
#include "table/table.h"

namespace calibrant {

/// Cuts text into blocks of whole records, so that they can be parsed at the same time.
class LineBlocks final : public ByteSource {
public:
    LineBlocks(std::unique_ptr<ByteSource> text, std::size_t blockBytes);

    /// The whole lines at the start of the text, for a reader to learn its layout from. They are not consumed.
    std::string_view sample();

    /// Consumes the first `bytes` of the sample.
    void skip(std::size_t bytes);

    /// From now on, a line break inside a quoted field does not end a record.
    void respectQuotes(char separator) { separator_ = separator; }

    bool fetch(Batch& batch);

    /// The text that is not yet consumed, wherever it may be cut.
    bool appendTo(std::string& out, std::size_t size) override;

private:
    [[nodiscard]] std::size_t endOfLastRecord(std::string_view text);
    /// Reads until `text` has `size` bytes and a whole record, and returns where its last whole record ends.
    std::size_t fill(std::string& text, std::size_t size);

    std::unique_ptr<ByteSource> source_;
    std::size_t blockBytes_;
    std::optional<char> separator_;
    std::string unread_;
    std::uint64_t line_ = 1;
    std::vector<std::pair<std::size_t, std::size_t>> quotedSpans_;
};

/// Counts LF, CR LF and CR alike.
std::uint64_t countLineBreaks(std::string_view text);

/// NUL counts as not text.
bool isUtf8(std::string_view bytes);
/// Throws an error that names the first line that is not.
void requireUtf8(std::string_view text, std::uint64_t firstLine);

/// Less its last line, if that is UTF-8 which stops in the middle of a character.
std::string_view withoutLineCutInCharacter(std::string_view text);

/// The position of the quotation mark that closes the field opened at `open`, or npos.
std::size_t closingQuote(std::string_view text, std::size_t open);

} // namespace calibrant
