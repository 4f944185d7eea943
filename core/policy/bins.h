#pragma once

#include "base/names.h"
#include "policy/sums.h"

#include <cstdint>
#include <string>
#include <vector>

namespace calibrant {

inline constexpr std::size_t kMaxBins = 1'000;

/// How to cut [0, 1] into bins. No scheme looks at outcomes.
struct BinScheme {
    enum class Kind : std::uint8_t { Uniform, Quantile, Auto, Edges };

    Kind kind = Kind::Uniform;
    std::size_t count = 10;
    std::vector<double> edges;

    /// Reads `uniform:10`, `quantile:5`, `auto` or `0,0.2,1`.
    static BinScheme parse(std::string_view text);
    static BinScheme ofEdges(std::vector<double> edges);

    [[nodiscard]] std::string text() const;
    void check() const;
    bool operator==(const BinScheme&) const = default;
};

enum class BinStatus : std::uint8_t { Held, Empty, Thin, Miscalibrated, Inconclusive, Ok, Weak };
inline constexpr Names<BinStatus, 7> kBinStatusNames{
    {"held", "empty", "thin", "miscalibrated", "inconclusive", "ok", "weak"}};

/// The 95% Wilson score interval of a rate seen in `count` trials.
Interval wilsonInterval(double rate, double count);

/// The scores in [lower, upper). The last bin also holds its upper edge.
struct Bin {
    double lower = 0;
    double upper = 1;
    bool isLast = false;
    Sums sums;
    Interval interval;
    BinStatus status = BinStatus::Empty;

    /// "[0.1, 0.2)".
    [[nodiscard]] std::string label() const;
    /// The interval follows from the rest.
    bool operator==(const Bin& other) const {
        return lower == other.lower && upper == other.upper && sums == other.sums && status == other.status;
    }
};

} // namespace calibrant
