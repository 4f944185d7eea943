#include "base/logistic.h"

#include "base/numbers.h"

namespace calibrant {
namespace {

constexpr int kMaxSteps = 200;
/// A step this short is well inside the region where Newton's method converges.
constexpr double kSafeStep = 1e-2;
constexpr double kLongestStep = 20;

Coefficients moved(Coefficients from, const Coefficients& step, double share) {
    for (std::size_t j = 0; j < kMaxFeatures; ++j) {
        from[j] += share * step[j];
    }
    return from;
}

} // namespace

Likelihood& Likelihood::operator+=(const Likelihood& other) {
    value += other.value;
    gradient = moved(gradient, other.gradient, 1);
    for (std::size_t j = 0; j < kMaxFeatures; ++j) {
        information[j] = moved(information[j], other.information[j], 1);
    }
    return *this;
}

std::optional<Coefficients> solve(Matrix information, Coefficients right, std::size_t features) {
    const Matrix original = information;
    for (std::size_t j = 0; j < features; ++j) {
        if (!within(information[j][j], 1e-13 * original[j][j], kInfinity) || information[j][j] <= 0) {
            return std::nullopt;
        }
        for (std::size_t k = j + 1; k < features; ++k) {
            const double factor = information[k][j] / information[j][j];
            right[k] -= factor * right[j];
            for (std::size_t m = j + 1; m <= k; ++m) {
                information[k][m] -= factor * information[m][j];
            }
        }
    }
    for (std::size_t j = features; j-- > 0;) {
        for (std::size_t k = j + 1; k < features; ++k) {
            right[j] -= information[k][j] * right[k];
        }
        right[j] /= information[j][j];
    }
    return right;
}

std::optional<LogisticFit> maximize(const LikelihoodAt& likelihood, std::size_t features, Coefficients start,
                                    double tolerance) {
    Coefficients at = start;
    for (int steps = 0; steps < kMaxSteps; ++steps) {
        const Likelihood here = likelihood(at, false);
        const auto step = solve(here.information, here.gradient, features);
        if (!step) {
            return std::nullopt;
        }
        double length = 0;
        for (std::size_t j = 0; j < features; ++j) {
            length = std::max(length, std::abs((*step)[j]) / (1 + std::abs(at[j])));
        }
        if (length < tolerance) {
            return LogisticFit{moved(at, *step, 1), here.information};
        }
        double share = std::min(1.0, kLongestStep / length);
        if (length > kSafeStep) {
            const double value = likelihood(at, true).value;
            while (share * length > 1e-9 && !(likelihood(moved(at, *step, share), true).value >= value)) {
                share /= 2;
            }
        }
        at = moved(at, *step, share);
    }
    return std::nullopt;
}

} // namespace calibrant
