#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace calibrant {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

/// Figures this close, relatively, are equal: rounding must not decide a gate or a tie between totals.
inline constexpr double kRelativeTolerance = 1e-12;

inline bool nearlyEqual(double a, double b) {
    const double scale = std::max(std::abs(a), std::abs(b));
    return a == b || (std::isfinite(scale) && std::abs(a - b) <= kRelativeTolerance * scale);
}

inline bool exceeds(double figure, double limit) {
    return figure > limit && !nearlyEqual(figure, limit);
}

/// False for NaN.
inline bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

inline double logit(double probability) {
    return std::log(probability / (1 - probability));
}

inline double expit(double logOdds) {
    return 1 / (1 + std::exp(-logOdds));
}

/// A number whose order as an unsigned integer is that of the double, and back.
inline std::uint64_t rankOf(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    return value < 0 ? ~bits : bits | std::uint64_t{1} << 63U;
}

inline double valueOf(std::uint64_t rank) {
    return std::bit_cast<double>((rank >> 63U) != 0 ? rank << 1U >> 1U : ~rank);
}

struct Interval {
    double low = kUndefined;
    double high = kUndefined;
    bool operator==(const Interval&) const = default;
};

/// The 97.5th percentile of the standard normal distribution.
inline constexpr double kZ95 = 1.959963984540054;

/// 95%, for an estimate that is about normal, and cut to the range in which it can lie.
inline Interval normalInterval(double estimate, double variance, double least = -kInfinity, double most = kInfinity) {
    const double radius = kZ95 * std::sqrt(std::max(variance, 0.0));
    return {std::max(estimate - radius, least), std::min(estimate + radius, most)};
}

} // namespace calibrant
