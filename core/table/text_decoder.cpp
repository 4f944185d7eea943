#include "table/text_decoder.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <utility>

namespace calibrant {

TextDecoder::TextDecoder(const std::string& encoding) : decoder_(encoding.c_str()) {
    require(decoder_.isValid(),
            "The encoding " + inQuotes(encoding) + " is unknown. Usual ones are UTF-8, windows-1252 and UTF-16LE.");
    // Some, such as windows-874, have no standard name in ICU.
    name_ = decoder_.name() != nullptr ? decoder_.name() : encoding;
    isUnicode_ = name().starts_with("UTF-");
    isWindowsPage_ = name().starts_with("windows-125");
}

/// Qt reports no error for most encodings. ICU gives one of two substitutes instead, or a control character for the
/// bytes that a Windows code page leaves undefined.
bool TextDecoder::standsForBadBytes(QChar unit) const {
    return unit == QChar::ReplacementCharacter || unit == u'\x1a' ||
           (isWindowsPage_ && unit >= u'\x80' && unit <= u'\x9f');
}

std::string TextDecoder::decode(std::string_view bytes) {
    QString text = std::exchange(carried_, {}) + QString(decoder_(QByteArrayView(bytes.data(), std::ssize(bytes))));
    if (!text.isEmpty() && text.back().isHighSurrogate()) {
        carried_ = text.back();
        text.chop(1);
    }
    // One of the substitutes is also the byte with which DOS ended a file.
    auto written = std::ranges::count(bytes, '\x1a');
    for (qsizetype at = 0; at < text.size(); ++at) {
        const QChar unit = text.at(at);
        line_ += unit == u'\n' ? 1 : 0;
        if (unit.isHighSurrogate() && at + 1 < text.size() && text.at(at + 1).isLowSurrogate()) {
            ++at;
        } else if (unit.isSurrogate() ||
                   (!isUnicode_ && standsForBadBytes(unit) && (unit != u'\x1a' || --written < 0))) {
            fail();
        }
    }
    if (decoder_.hasError()) {
        fail();
    }
    return text.toStdString();
}

void TextDecoder::finish() {
    // The decoder does not tell whether it holds part of a character, but such a part would spoil the next one.
    const QByteArray lineEnd = QStringEncoder(name_.c_str())(u"\n");
    if (!carried_.isEmpty() || !decode({lineEnd.data(), static_cast<std::size_t>(lineEnd.size())}).ends_with('\n')) {
        fail();
    }
}

void TextDecoder::fail() const {
    throw InputError("Line " + std::to_string(line_) + " holds bytes that are not " + name() +
                         " text. The file has another encoding, or is cut off or damaged.",
                     "Name its encoding with --encoding.");
}

} // namespace calibrant
