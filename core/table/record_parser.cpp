#include "table/record_parser.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>

namespace calibrant {

std::string_view RecordParser::readQuotedField() {
    const std::size_t start = at_ + 1;
    const std::size_t close = std::min(closingQuote(text_, at_), text_.size());
    const std::string_view inside = text_.substr(start, close - start);
    at_ = close == text_.size() ? close : endOfField(close + 1);
    const bool isPlain = std::ranges::none_of(inside, [](char c) { return c == '"' || c == '\n' || c == '\r'; });
    if (isPlain && at_ == close + 1) {
        return inside;
    }

    // Text after a closing mark on a later line shows that the real one is missing, and that rows were swallowed.
    const std::uint64_t breaks = countLineBreaks(inside);
    if (close == text_.size() && breaks == 0) {
        isCutInQuotes_ = true;
        return inside;
    }
    if (close == text_.size() || (breaks > 0 && !trimmed(text_.substr(close + 1, at_ - close - 1)).empty())) {
        throw InputError("Line " + std::to_string(line_) + " opens a quotation mark that is never closed: " +
                         inQuotes(inside.substr(0, inside.find_first_of("\r\n"))) + ". The file may be cut off.");
    }
    line_ += breaks;
    std::size_t end = start;
    for (std::size_t from = start; from < at_; ++from) {
        if (from != close) {
            buffer_[end++] = buffer_[from];
            from += from < close && buffer_[from] == '"' ? 1 : 0;
        }
    }
    return text_.substr(start, end - start);
}

} // namespace calibrant
