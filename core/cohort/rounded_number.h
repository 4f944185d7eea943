#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

/// A number rounded down to three significant digits, in 16 bits that sort as the numbers do. Counting such codes
/// gives quantiles in one pass, with edges that people can read.
namespace calibrant::rounded_number {

inline constexpr int kZero = 32'768;
inline constexpr int kPerDecade = 900;

/// From 1e-11 to 1e24: a decade's unit is a hundredth of its lowest number.
inline constexpr auto kPowersOfTen = [] {
    std::array<double, 36> powers{1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1};
    for (std::size_t i = 12; i < powers.size(); ++i) {
        powers[i] = 10 * powers[i - 1];
    }
    return powers;
}();

/// Never 0 or 1. Sizes under 1e-9 count as zero.
inline std::uint16_t codeOf(double value) {
    const double size = std::min(std::abs(value), 9e23);
    if (size < 1e-9) {
        return kZero;
    }
    // The binary exponent gives the decade, or the one below.
    const int exponent = static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52U) - 1023;
    int decade = std::max(0, (exponent * 1233 + 9 * 4096) >> 12U);
    decade += size >= kPowersOfTen[decade + 3] ? 1 : 0;
    const double digits = size / kPowersOfTen[decade];
    const int step = decade * kPerDecade + static_cast<int>(digits + (value > 0 ? 1e-9 : 1 - 1e-9)) - 99;
    return static_cast<std::uint16_t>(value > 0 ? kZero + step : kZero - step);
}

/// To within rounding.
inline double numberOf(std::uint16_t code) {
    const int step = std::abs(code - kZero) - 1;
    return step < 0 ? 0 : std::copysign((100 + step % kPerDecade) * kPowersOfTen[step / kPerDecade], code - kZero);
}

} // namespace calibrant::rounded_number
