#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>

namespace calibrant {

/// Exact where the count is small or the outcome rare, and normal beyond, where the two cannot be told apart.
/// std::binomial_distribution would call lgamma, which is not safe from several threads.
inline double binomialDraw(double trials, double chance, std::mt19937_64& random) {
    const double rarer = std::min(chance, 1 - chance);
    double count = 0;
    if (trials * rarer > 30) {
        count = std::clamp(
            std::round(trials * rarer + std::sqrt(trials * rarer * (1 - rarer)) * std::normal_distribution()(random)),
            0.0, trials);
    } else if (rarer > 0) {
        double term = std::exp(trials * std::log1p(-rarer));
        for (double left = std::uniform_real_distribution()(random) - term; left > 0 && count < trials && term > 0;
             left -= term) {
            term *= (trials - count) / (count + 1) * rarer / (1 - rarer);
            ++count;
        }
    }
    return chance <= 0.5 ? count : trials - count;
}

} // namespace calibrant
