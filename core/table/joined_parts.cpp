#include "table/joined_parts.h"

#include "base/error.h"
#include "base/text.h"
#include "table/limits.h"
#include "table/line_blocks.h"

#include <algorithm>

namespace calibrant {

JoinedParts::JoinedParts(std::string folder, Parts parts, std::string encoding, bool hashed)
    : folder_(std::move(folder)), parts_(std::move(parts)), encoding_(std::move(encoding)), hashed_(hashed),
      firstLines_(parts_.names.size()) {
    std::ranges::fill(firstLines_, UINT64_MAX);
}

bool JoinedParts::appendTo(std::string& out, std::size_t size) {
    const std::size_t start = out.size();
    while (out.size() == start && done_ < parts_.names.size()) {
        if (!text_) {
            firstLines_[done_] = line_;
            out += openPart();
        } else if (!text_->appendTo(out, size)) {
            listing_.add(listingLine(file_->finishSha256(), parts_.names[done_++]));
            out += last_ == '\n' || done_ == parts_.names.size() ? "" : "\n";
            text_.reset();
        }
    }
    countLines(std::string_view(out).substr(start));
    return out.size() > start;
}

void JoinedParts::countLines(std::string_view added) {
    if (!added.empty()) {
        line_ += countLineBreaks(added) - (last_ == '\r' && added[0] == '\n' ? 1 : 0);
        last_ = added.back();
    }
}

double JoinedParts::fractionRead() const {
    return (static_cast<double>(done_) + (text_ ? file_->fractionRead() : 0)) /
           static_cast<double>(parts_.names.size());
}

std::size_t JoinedParts::partAt(std::uint64_t line) const {
    return std::ranges::partition_point(firstLines_, [&](const auto& first) { return first <= line; }) -
           firstLines_.begin() - 1;
}

std::string JoinedParts::openPart() {
    const std::string& name = parts_.names[done_];
    text_ = textOf(file_.emplace(folder_ + '/' + name, hashed_), encoding_);
    std::string start;
    while (start.find_first_of("\r\n") == std::string::npos && start.size() < kMaxLineBytes &&
           text_->appendTo(start, TableOptions().blockBytes)) {
    }
    const std::string line = start.substr(0, start.find_first_of("\r\n"));
    if (trimmed(start).empty() || line.starts_with('{')) {
        return start;
    }
    if (header_.empty()) {
        header_ = line;
        return start;
    }
    require(line == header_,
            "The part " + inQuotes(name) + " does not start with the header " + inQuotes(header_) +
                ". Each part needs the same names in the same order. Spark writes them with the option header=true.");
    return start.substr(std::min(start.size(), line.size() + (start.substr(line.size(), 2) == "\r\n" ? 2 : 1)));
}

} // namespace calibrant
