#include "table/line_blocks.h"

#include "base/error.h"
#include "table/limits.h"

#include <QByteArrayView>

#include <algorithm>
#include <utility>

namespace calibrant {
namespace {

constexpr std::size_t kSampleBytes = std::size_t{128} << 10U;
constexpr std::size_t npos = std::string_view::npos;

/// In runs of fixed length, which compilers turn into vector code.
std::uint64_t countByte(std::string_view text, char byte) {
    constexpr std::size_t run = 128;
    std::uint64_t total = 0;
    for (; text.size() >= run; text.remove_prefix(run)) {
        std::uint8_t count = 0;
        for (std::size_t i = 0; i < run; ++i) {
            count = static_cast<std::uint8_t>(count + (text[i] == byte ? 1 : 0));
        }
        total += count;
    }
    return total + std::ranges::count(text, byte);
}

std::size_t afterLastBreak(std::string_view text, std::size_t before) {
    return text.substr(0, before).find_last_of("\r\n") + 1;
}

} // namespace

std::uint64_t countLineBreaks(std::string_view text) {
    std::uint64_t breaks = countByte(text, '\n');
    for (std::size_t at = text.find('\r'); at != npos; at = text.find('\r', at + 1)) {
        breaks += at + 1 == text.size() || text[at + 1] != '\n' ? 1 : 0;
    }
    return breaks;
}

bool isUtf8(std::string_view bytes) {
    return bytes.find('\0') == npos && QByteArrayView(bytes.data(), std::ssize(bytes)).isValidUtf8();
}

void requireUtf8(std::string_view text, std::uint64_t firstLine) {
    if (isUtf8(text)) {
        return;
    }
    std::size_t start = 0;
    for (std::size_t end = text.find_first_of("\r\n"); end != npos && isUtf8(text.substr(start, end - start));
         end = text.find_first_of("\r\n", start)) {
        start = end + 1;
    }
    const std::string line = "Line " + std::to_string(firstLine + countLineBreaks(text.substr(0, start)));
    if (text.find('\0', start) < text.find_first_of("\r\n", start)) {
        throw InputError(
            line + " holds a NUL byte, so it is not UTF-8 text. The file may be UTF-16, damaged, or no table at all.",
            "For UTF-16 without a byte-order mark, give --encoding UTF-16LE.");
    }
    throw InputError(line + " holds bytes that are not UTF-8 text. Save the file as UTF-8, or name its encoding.",
                     "For a file from Excel on Windows, try --encoding windows-1252.");
}

std::string_view withoutLineCutInCharacter(std::string_view text) {
    const std::size_t start = afterLastBreak(text, text.size());
    const std::string_view line = text.substr(start);
    for (const char* rest : {"\x80", "\x80\x80", "\xa0\x80", "\x80\x80\x80", "\x90\x80\x80"}) {
        if (isUtf8(std::string(line) + rest)) {
            return text.substr(0, start);
        }
    }
    return text;
}

std::size_t closingQuote(std::string_view text, std::size_t open) {
    std::size_t at = text.find('"', open + 1);
    while (at != npos && at + 1 < text.size() && text[at + 1] == '"') {
        at = text.find('"', at + 2);
    }
    return at;
}

LineBlocks::LineBlocks(std::unique_ptr<ByteSource> text, std::size_t blockBytes)
    : source_(std::move(text)), blockBytes_(blockBytes) {}

std::string_view LineBlocks::sample() {
    // A wide table needs more bytes to show a few rows.
    std::size_t end = 0;
    for (std::size_t size = kSampleBytes; size <= kMaxLineBytes; size *= 4) {
        end = fill(unread_, size);
        if (unread_.size() < size || countLineBreaks(unread_) > 20) {
            break;
        }
    }
    const std::string_view lines = withoutLineCutInCharacter(std::string_view(unread_).substr(0, end));
    requireUtf8(lines, line_);
    return lines;
}

void LineBlocks::skip(std::size_t bytes) {
    line_ += countLineBreaks(std::string_view(unread_).substr(0, bytes));
    unread_.erase(0, bytes);
}

std::size_t LineBlocks::endOfLastRecord(std::string_view text) {
    // A final CR may be the first half of CR LF.
    std::size_t end = afterLastBreak(text, text.size() - (text.ends_with('\r') ? 1 : 0));
    quotedSpans_.clear();
    for (std::size_t at = separator_ ? text.find('"') : npos; at < end; at = text.find('"', at + 1)) {
        std::size_t before = at;
        while (before > 0 && text[before - 1] == ' ') {
            --before;
        }
        const char previous = before == 0 ? '\n' : text[before - 1];
        if (previous == separator_ || previous == '\n' || previous == '\r') {
            const std::size_t close = std::min(closingQuote(text, at), text.size());
            quotedSpans_.emplace_back(at, close);
            at = close;
        }
    }
    for (auto span = quotedSpans_.rbegin(); span != quotedSpans_.rend() && span->second >= end; ++span) {
        if (span->first < end) {
            end = afterLastBreak(text, span->first);
        }
    }
    return end;
}

std::size_t LineBlocks::fill(std::string& text, std::size_t size) {
    for (;; size = std::min(2 * text.size(), kMaxLineBytes + 1)) {
        while (text.size() < size) {
            if (!source_->appendTo(text, size - text.size())) {
                return text.size();
            }
        }
        if (const std::size_t end = endOfLastRecord(text); end > 0) {
            return end;
        }
        if (text.size() > kMaxLineBytes) {
            throw InputError("Line " + std::to_string(line_) + " is longer than the limit of " +
                             std::to_string(kMaxLineBytes >> 20U) +
                             " MiB, or opens a quotation mark that is never closed.");
        }
    }
}

bool LineBlocks::appendTo(std::string& out, std::size_t size) {
    const bool hadText = !unread_.empty();
    out += std::exchange(unread_, {});
    return hadText || source_->appendTo(out, size);
}

bool LineBlocks::fetch(Batch& batch) {
    batch.text.assign(unread_);
    const std::size_t end = fill(batch.text, blockBytes_);
    unread_.assign(batch.text, end);
    batch.text.resize(end);
    batch.firstLine = line_;
    line_ += countLineBreaks(batch.text);
    return end > 0;
}

} // namespace calibrant
