#include "table/cells.h"

#include "base/format.h"
#include "base/text.h"

#include <QString>
#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <functional>

namespace calibrant {
namespace {

/// Not finite if the text is anything else.
double plainValue(std::string_view text) {
    double value = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    // Adding zero turns -0 into 0.
    return error == std::errc() && end == text.data() + text.size() ? value + 0.0 : NAN;
}

[[gnu::noinline]] double plainHundredth(std::string_view text) {
    text.remove_suffix(text.ends_with('%') ? 1 : 0);
    std::array<char, 40> moved;
    const std::size_t length = text.copy(moved.data(), moved.size() - 3);
    std::memcpy(moved.data() + length, "e-2", 3);
    return length == text.size() ? plainValue({moved.data(), length + 3}) : NAN;
}

std::optional<double> plainNumber(std::string_view text) {
    const double value = plainValue(text);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Removes any sign, and says whether it was a minus.
bool takeSign(std::string_view& cell) {
    constexpr std::string_view minusSign = "−";
    const bool isNegative = cell.starts_with('-') || cell.starts_with(minusSign);
    cell.remove_prefix(cell.starts_with(minusSign) ? minusSign.size() : (isNegative || cell.starts_with('+') ? 1 : 0));
    return isNegative;
}

/// 1,234 or 12,345,678.
bool isInThousands(std::string_view digits, char mark) {
    const std::size_t first = digits.find(mark);
    if (first < 1 || first > 3 || digits[0] == '0' || (digits.size() - first) % 4 != 0) {
        return false;
    }
    for (std::size_t i = 0; i < digits.size(); ++i) {
        if (i % 4 == first % 4 ? digits[i] != mark : digits[i] < '0' || digits[i] > '9') {
            return false;
        }
    }
    return true;
}

/// 12 345,6 as French and Nordic spreadsheets write it, and 12'345.6 as Swiss ones do.
std::string withoutThousandsSpaces(std::string_view cell) {
    std::string text(cell);
    for (const std::string_view space : {" ", "'", "\u00a0", "\u202f", "\u2019"}) {
        if (cell.size() > 4 && cell.find(space[0]) != std::string_view::npos) {

            std::string marked = QByteArray::fromStdString(text).replace(QByteArrayView(space), "_").toStdString();
            if (isInThousands(std::string_view(marked).substr(0, marked.find_first_of(".,")), '_') &&
                marked.rfind('_') < marked.find_first_of(".,")) {
                std::erase(marked, '_');
                return marked;
            }
        }
    }
    return text;
}

/// ０．５ as East Asian keyboards type it. U+FF01 to U+FF3F are ASCII from ! to _ in full width.
std::string inHalfWidth(std::string_view cell) {
    std::string text;
    for (std::size_t at = 0; at < cell.size(); ++at) {
        const bool isFull = cell.substr(at).starts_with("\xEF\xBC") && at + 2 < cell.size();
        at += isFull ? 2 : 0;
        text += static_cast<char>(cell[at] - (isFull ? 0x60 : 0));
    }
    return text;
}

std::optional<double> hundredthOf(const std::string& text) {
    const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
    const double exponent = mark == text.size() ? 0 : std::strtod(text.c_str() + mark + 1, nullptr);
    return plainNumber(text.substr(0, mark) + 'e' + std::to_string(std::lround(std::clamp(exponent, -1e6, 1e6)) - 2));
}

bool isAscii(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

QString composed(std::string_view text) {
    return QString::fromUtf8(text.data(), std::ssize(text)).normalized(QString::NormalizationForm_C).trimmed();
}

std::string caseless(std::string_view text) {
    return isAscii(text) ? asciiLower(trimmed(text)) : composed(text).toCaseFolded().toStdString();
}

} // namespace

[[gnu::flatten]] double NumberReader::valueOf(std::string_view cell, bool isPercent) {
    const auto isTyped = [&] {
        return std::less_equal()(typed_.data(), cell.data()) && std::less()(cell.data(), typed_.data() + typed_.size());
    };
    if ((seen_.point && !known_.comma) || isTyped()) {
        if (const double value = isPercent || cell.ends_with('%') ? plainHundredth(cell) : plainValue(cell);
            std::isfinite(value)) {
            return value;
        }
    }
    return (isTyped() ? NumberReader({.point = true}).readSpelled(cell, isPercent) : readSpelled(cell, isPercent))
        .value_or(NAN);
}

[[gnu::noinline]] std::optional<double> NumberReader::readSpelled(std::string_view cell, bool isPercent) {
    const std::string narrowed = cell.find('\xEF') == std::string_view::npos ? "" : inHalfWidth(cell);
    cell = narrowed.empty() ? cell : narrowed;
    if (cell.ends_with('%')) {
        cell = trimmed(cell.substr(0, cell.size() - 1));
        isPercent = true;
    }
    const bool isNegative = takeSign(cell);

    const std::string unspaced = withoutThousandsSpaces(cell);
    cell = unspaced;
    std::string digits(cell);
    DecimalMarks evidence;
    if (const std::size_t last = cell.find_last_of(".,"); last != std::string_view::npos) {
        const char mark = cell[last];
        const char other = mark == '.' ? ',' : '.';
        bool isDecimal = true;
        if (!isInThousands(cell, mark)) {
            evidence = {mark == '.', mark == ','};
        } else if (cell.find(mark) != last) {
            isDecimal = false;
        } else if (known_.point != known_.comma) {
            isDecimal = known_.point == (mark == '.');
        } else if (known_.comma || mark == ',') {
            return std::nullopt;
        }
        if (!isDecimal || isInThousands(cell.substr(0, last), other)) {
            std::erase(digits, isDecimal ? other : mark);
        }
        std::ranges::replace(digits, mark, '.');
    }
    auto value = digits.starts_with('-') ? std::nullopt : plainNumber(digits);
    if (value) {
        seen_ = {seen_.point || evidence.point, seen_.comma || evidence.comma};
        value = isPercent ? hundredthOf(digits) : value;
    }
    return value && isNegative ? 0.0 - *value : value;
}

bool NumberReader::isAmbiguous(std::string_view cell) {
    return NumberReader({.point = true}).read(cell) != NumberReader({.comma = true}).read(cell);
}

bool isMissing(std::string_view cell) {
    return (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'))) ||
           std::ranges::find(kMissingSpellings, asciiLower(cell)) != kMissingSpellings.end();
}

std::string_view withoutCurrency(std::string_view cell) {
    const auto isCode = [](std::string_view text) {
        return std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
    };
    for (const std::string_view sign : {"$", "€", "£", "¥", "₹"}) {
        if (cell.starts_with(sign) || cell.ends_with(sign)) {
            return trimmed(cell.substr(cell.starts_with(sign) ? sign.size() : 0, cell.size() - sign.size()));
        }
    }
    if (cell.size() > 4 && cell[3] == ' ' && isCode(cell.substr(0, 3))) {
        return cell.substr(4);
    }
    return cell.size() > 4 && cell[cell.size() - 4] == ' ' && isCode(cell.substr(cell.size() - 3))
               ? cell.substr(0, cell.size() - 4)
               : cell;
}

std::string labelKey(std::string_view cell) {
    if (cell == "0" || cell == "1" || cell == "true" || cell == "false") {
        return std::string(cell);
    }
    const auto number = NumberReader({.point = cell.find(',') == std::string_view::npos,
                                      .comma = cell.find(',') != std::string_view::npos})
                            .read(trimmed(cell));
    return number ? format::exact(*number) : caseless(cell);
}

std::string normalizedName(std::string_view name) {
    return isAscii(name) ? std::string(trimmed(name)) : composed(name).toStdString();
}

std::string columnKey(std::string_view name) {
    std::string key = caseless(name);
    std::ranges::replace_if(key, [](char c) { return c == ' ' || c == '-' || c == '.'; }, '_');
    return key;
}

} // namespace calibrant
