#include "base/format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace calibrant::format {
namespace {

template <typename... Style>
std::string digitsOf(double value, Style... style) {
    if (!std::isfinite(value)) {
        return std::isnan(value) ? "–" : (value > 0 ? "∞" : "-∞");
    }
    std::array<char, 400> buffer;
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, style...).ptr};
}

std::string withThousands(std::string text) {
    const std::size_t firstDigit = text.starts_with('-') ? 1 : 0;
    for (std::size_t at = std::min(text.find('.'), text.size()); at > firstDigit + 3; at -= 3) {
        text.insert(at - 3, 1, ',');
    }
    return text;
}

int leadingZeros(double fraction) {
    return fraction > 0 && fraction < 1 ? static_cast<int>(std::ceil(-std::log10(fraction) - 1e-9)) - 1 : 0;
}

} // namespace

std::string exact(double value) {
    if (value == 0) {
        return "0";
    }
    if (within(std::abs(value), 1e-6, 1e14)) {
        return digitsOf(value, std::chars_format::fixed);
    }
    std::string scientific = digitsOf(value, std::chars_format::scientific);
    const std::size_t mark = scientific.find('e');
    if (mark == std::string::npos) {
        return scientific;
    }
    const int exponent = std::stoi(scientific.substr(mark + 1));
    std::string mantissa = scientific.substr(0, mark);
    if (exponent < -6 || exponent > 20) {
        return mantissa + (exponent > 0 ? "e+" : "e") + std::to_string(exponent);
    }
    if (exponent < 15) {
        return digitsOf(value, std::chars_format::fixed);
    }
    // Fixed notation would spell out every digit of a large whole number, not the shortest ones.
    std::erase(mantissa, '.');
    const std::size_t wholeDigits = static_cast<std::size_t>(exponent) + (value < 0 ? 2 : 1);
    return mantissa.size() > wholeDigits ? mantissa.insert(wholeDigits, ".")
                                         : mantissa.append(wholeDigits - mantissa.size(), '0');
}

std::string fixed(double value, int decimals) {
    const std::string text = digitsOf(value, std::chars_format::fixed, decimals);
    return text.find_first_not_of("-0.") == std::string::npos && text.starts_with('-') ? text.substr(1) : text;
}

double significant(double value, int digits) {
    if (std::isfinite(value)) {
        const std::string text = digitsOf(value, std::chars_format::scientific, digits - 1);
        std::from_chars(text.data(), text.data() + text.size(), value);
    }
    return value;
}

double roundestBetween(double low, double high) {
    for (int digits = 1; digits < 17; ++digits) {
        if (const double round = significant((low + high) / 2, digits); round > low && round <= high) {
            return round;
        }
    }
    return high;
}

double hundredthOf(double value) {
    const std::string text = digitsOf(value, std::chars_format::scientific);
    const std::size_t mark = text.find('e');
    if (mark == std::string::npos) {
        return value;
    }
    const std::string moved = text.substr(0, mark + 1) + std::to_string(std::stoi(text.substr(mark + 1)) - 2);
    double hundredth = 0;
    std::from_chars(moved.data(), moved.data() + moved.size(), hundredth);
    return hundredth + 0.0;
}

std::string amount(double value) {
    const double size = std::abs(value);
    if (!std::isfinite(value) || size < 1 || size >= 1e15) {
        return exact(significant(value, 3));
    }
    return withThousands(fixed(value, size >= 1000 || std::abs(value - std::round(value)) < 0.005 ? 0 : 2));
}

std::string counted(double count, std::string_view noun) {
    return amount(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

std::string probability(double value) {
    if (value > 0 && value < 1e-6) {
        return exact(significant(value, 2));
    }
    const int zeros = std::max(leadingZeros(value), leadingZeros(1 - value));
    return fixed(value, std::max(3, zeros + 2));
}

std::string edge(double value) {
    return exact(significant(value, 4 + std::max(0, leadingZeros(1 - value) - 1)));
}

std::string metric(double value) {
    return std::abs(value) < 1e-7 ? fixed(value, 4)
                                  : fixed(value, std::max(std::min(leadingZeros(std::abs(value)) + 4, 6),
                                                          leadingZeros(std::abs(value)) + 2));
}

std::string percent(double share) {
    if (std::isnan(share)) {
        return exact(share);
    }
    return fixed(100 * share, std::clamp(std::max(leadingZeros(share), leadingZeros(1 - share)), 1, 8)) + '%';
}

std::string interval(const Interval& range, std::string (*spell)(double)) {
    return std::isnan(range.low) ? spell(range.low) : spell(range.low) + " to " + spell(range.high);
}

} // namespace calibrant::format
