#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>

namespace calibrant {

inline constexpr std::size_t kMaxFeatures = 3;
using Coefficients = std::array<double, kMaxFeatures>;
using Matrix = std::array<Coefficients, kMaxFeatures>;

/// One row of a logistic regression: the log-odds are the coefficients times `features`.
struct Observation {
    Coefficients features{};
    /// From 0 to 1.
    double target = 0;
    double weight = 1;
};

struct Likelihood {
    double value = 0;
    Coefficients gradient{};
    /// The negative of the Hessian; only its lower triangle is filled.
    Matrix information{};

    Likelihood& operator+=(const Likelihood& other);

    template <std::size_t Features>
    void add(const Observation& row, const Coefficients& at, bool withValue) {
        double logOdds = 0;
        for (std::size_t j = 0; j < Features; ++j) {
            logOdds += at[j] * row.features[j];
        }
        const double tail = std::exp(-std::abs(logOdds));
        const double likelier = 1 / (1 + tail);
        const double residual = logOdds > 0 ? row.target - 1 + tail * likelier : row.target - tail * likelier;
        const double variance = row.weight * tail * likelier * likelier;
        for (std::size_t j = 0; j < Features; ++j) {
            gradient[j] += row.weight * residual * row.features[j];
            for (std::size_t k = 0; k <= j; ++k) {
                information[j][k] += variance * row.features[j] * row.features[k];
            }
        }
        if (withValue) {
            value += row.weight * (row.target * logOdds - std::max(logOdds, 0.0) - std::log1p(tail));
        }
    }
};

/// The likelihood's value costs a logarithm a row, and is needed only to check a long step.
using LikelihoodAt = std::function<Likelihood(const Coefficients& at, bool withValue)>;

struct LogisticFit {
    Coefficients coefficients{};
    Matrix information{};
};

/// Newton's method, halving a step that does not gain. It ends after a step shorter than `tolerance`, when the error
/// is about the square of that. Nothing if there is no finite maximum.
std::optional<LogisticFit> maximize(const LikelihoodAt& likelihood, std::size_t features, Coefficients start,
                                    double tolerance);

/// Solves `information`·x = `right`. Nothing unless the matrix is positive definite.
std::optional<Coefficients> solve(Matrix information, Coefficients right, std::size_t features);

} // namespace calibrant
